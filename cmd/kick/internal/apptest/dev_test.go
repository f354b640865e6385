//go:build unix

package apptest_test

import (
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const greeter = `package main

import (
	"context"
	"embed"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

//go:embed names/*.txt
var names embed.FS

type Greeter struct{}

func (Greeter) Routes() []routing.Route {
	return []routing.Route{routing.Get("/", func(context.Context, routing.None) (string, error) {
		files, _ := names.ReadDir("names")
		return fmt.Sprintln("hello", len(files), os.Getenv("KICK_ENV")), os.WriteFile("data.db", nil, 0o600)
	})}
}

func main() {
	app, err := kick.Config{Addr: "127.0.0.1:0"}.Bootstrap([]kick.Module{{Controllers: []kick.Mount{kick.Controller("/", func() Greeter { return Greeter{} })}}})
	if err != nil {
		log.Fatal(err)
	}
	worker := exec.Command("sleep", "3600") // it holds stderr open for as long as it lives
	worker.Stderr = os.Stderr
	log.Print("ended: ", worker.Start(), app.Run(context.Background()))
}
`

// project makes a module outside the checkout.
func project(t *testing.T, main string) string {
	t.Helper()
	dir := t.TempDir()
	checkout, err := filepath.Abs(root)
	must(t, err)
	const name = "github.com/kickgo/kickgo"
	write(t, dir, "go.mod", strings.Replace(read(t, root, "go.mod"), name, "greeter", 1)+"require "+name+" v0.0.0\nreplace "+name+` => "`+checkout+"\"\n")
	write(t, dir, "go.sum", read(t, root, "go.sum"))
	write(t, dir, "names/ada.txt", "")
	write(t, dir, "main.go", main)
	return dir
}

func get(t *testing.T, origin string) string {
	t.Helper()
	response, err := http.Get(origin + "/api/v1")
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}

func TestDevServesTheLastGoodBuild(t *testing.T) {
	t.Parallel()
	dir := project(t, greeter+"oops")
	r := start(t, command(t, dir, "KICK_ENV=production dev"))
	has(t, r.until("waiting for a change"), "main.go:", "syntax error")

	write(t, dir, "main.go", greeter)
	origin := address.FindString(r.until("listening"))
	has(t, get(t, origin), "hello 1 development")

	write(t, dir, "main.go", greeter+"var _ = missing")
	log := r.until("still serving")
	has(t, log, "undefined: missing")
	lacks(t, log, "data.db")
	write(t, dir, "main.go", strings.Replace(greeter, `Get("/"`, `Get("/{id}"`, 1))
	has(t, r.until("does not boot"), "cannot have the segment", "still serving")
	has(t, get(t, origin), "hello 1")

	write(t, dir, "main.go", strings.Replace(greeter, "hello", "howdy", 1))
	log = r.until("listening")
	has(t, log, "ended: <nil> <nil>")
	has(t, get(t, address.FindString(log)), "howdy 1")
	write(t, dir, "names/bob.txt", "")
	has(t, get(t, address.FindString(r.until("listening"))), "howdy 2")

	must(t, r.Process.Signal(syscall.SIGINT))
	has(t, r.rest(), "ended: <nil> <nil>")
	must(t, r.Wait())
}

func TestDevLeavesNoProcessWhenItIsKilled(t *testing.T) {
	t.Parallel()
	r := start(t, command(t, project(t, greeter), "dev"))
	r.until("listening")
	must(t, r.Process.Kill())
	r.rest()
}

func TestDevOutlivesAnAppThatEndsAndSeesNewFolders(t *testing.T) {
	t.Parallel()
	dir := project(t, "package main\n\nimport \"os\"\n\nfunc main() { os.Exit(3) }\n")
	r := start(t, command(t, dir, "dev"))
	r.until("ended with status 3")
	write(t, dir, "a/b/b.go", "package b\n")
	has(t, r.until("ended with status 3"), "a/b/b.go changed")
}
