// Noskip reads the output of go test -json, prints what plain go test would, and fails if a test was skipped.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

type test struct{ Package, Test string }

func main() {
	output := map[test]string{} // of the tests that have not ended
	skipped := 0
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		var event struct {
			test
			Action, Output string
		}
		if json.Unmarshal(lines.Bytes(), &event) != nil {
			fmt.Println(lines.Text())
			continue
		}
		switch {
		case event.Test == "" && event.Action == "fail": // a crash or a timeout leaves tests unended
			for unended, text := range output {
				if unended.Package == event.Package {
					fmt.Print(text)
				}
			}
		case event.Test == "":
			if event.Output != "PASS\n" {
				fmt.Print(event.Output)
			}
		case event.Action == "output" && !strings.HasPrefix(event.Output, "=== "):
			output[event.test] += event.Output
		case event.Action == "skip":
			skipped++
			fallthrough
		case event.Action == "fail":
			fmt.Print(output[event.test])
			fallthrough
		case event.Action == "pass":
			delete(output, event.test)
		}
	}
	if skipped > 0 || lines.Err() != nil {
		fmt.Printf("FAIL: every test must run here, and %d were skipped\n", skipped)
		os.Exit(1)
	}
}
