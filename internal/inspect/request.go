package inspect

import "os"

// Variable is the environment variable by which the kick command asks a program for its [App].
// Its value is the path that the program was started by. So a value that is left over in a
// deployment, or that another program inherits, cannot end an app that was meant to serve.
const Variable = "KICK_INSPECT"

// FileOf returns where a program writes its description.
func FileOf(program string) string { return program + ".description.json" }

// Requested returns the file that this process is to write its description to, or "".
func Requested() string {
	if program := os.Getenv(Variable); program != "" && len(os.Args) > 0 && program == os.Args[0] {
		return FileOf(program)
	}
	return ""
}
