package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

// A project is what kick new makes, with more resources generated into it. Each has five tools.
type project struct {
	*yard
	resources int
}

// commands times the CLI as a user waits for it, with the go command's caches warm.
func commands(y *yard) []benchCase {
	row := func(name string, start func(project) (*runner, error)) benchCase {
		c := benchCase{name: name}
		for _, p := range []project{{y, 1}, {y, 40}} {
			c.contenders = append(c.contenders, contender{named("# tools", p.tools()), func() (*runner, error) {
				if err := p.make(); err != nil {
					return nil, err
				}
				return start(p)
			}})
		}
		return c
	}
	printing := func(command string, want func(project) check) benchCase {
		return row("kick "+command, func(p project) (*runner, error) {
			return &runner{stop: func() {}, run: elsewhere(func() error { return p.run(want(p), command) })}, nil
		})
	}
	perResource := func(text string) func(project) check {
		return func(p project) check { return counts(p.resources, text) }
	}
	creating := row("kick new", project.creating)
	creating.contenders = creating.contenders[:1]
	return []benchCase{
		creating,
		row("kick generate resource", project.generating),
		printing("routes", perResource("delete_")),
		printing("graph", func(p project) check { return both(contains("module notes"), counts(p.resources-1, "module kind")) }),
		printing("openapi", perResource(`"delete":`)),
		printing("mcp list", perResource("delete_")),
		printing("mcp check", perResource("delete_")),
		printing("mcp call list_notes", func(project) check { return contains(`"total": 0`) }),
		row("kick dev, from a change until it serves", project.reloading),
	}
}

const resourceFields = " title:string total:float due:date state:enum=draft,sent contact:email:optional"

func (p project) tools() int { return 5 * p.resources }

func (p project) folder() string { return fmt.Sprint("shop", p.resources) }

// run runs a command line in the project, and checks what it prints.
func (p project) run(want check, line string) error {
	printed, err := output(p.kick(p.folder(), strings.Fields(line)...))
	if err != nil {
		return err
	}
	return (&checker{check: want}).verify(0, printed)
}

// make writes the project, unless an earlier case has.
func (p project) make() error {
	if err := p.build("cmd/kick"); err != nil {
		return err
	}
	if _, err := os.Stat(p.path(p.folder())); err == nil {
		return nil
	}
	_, err := output(p.kick("", "new", p.folder()))
	for i := 1; i < p.resources && err == nil; i++ {
		err = p.run(contains("module.go"), fmt.Sprint("generate resource kind", i, resourceFields))
	}
	return err
}

func (p project) creating() (*runner, error) {
	made := 0
	return &runner{stop: func() {}, run: elsewhere(func() error {
		made++
		printed, err := output(p.kick("", "new", fmt.Sprint("new", made)))
		return errors.Join(err, contains("main.go")(printed))
	})}, nil
}

// generating adds one resource in each turn, to a new copy of the project.
func (p project) generating() (*runner, error) {
	copied := p.folder() + "-copy"
	generate := elsewhere(func() error {
		printed, err := output(p.kick(copied, strings.Fields("generate resource invoice"+resourceFields)...))
		return errors.Join(err, contains("invoices/controller.go")(printed))
	})
	return &runner{stop: func() {}, run: func(time.Duration) (sample, error) {
		if err := errors.Join(os.RemoveAll(p.path(copied)), os.CopyFS(p.path(copied), os.DirFS(p.path(p.folder())))); err != nil {
			return sample{}, err
		}
		return generate(0)
	}}, nil
}

// reloading changes what a package prints as it starts, and waits for that and for the banner.
func (p project) reloading() (*runner, error) {
	dev := p.kick(p.folder(), "dev")
	pipe, err := dev.StderrPipe()
	if err == nil {
		err = dev.Start()
	}
	if err != nil {
		return nil, err
	}
	log, changed, edits := bufio.NewScanner(pipe), p.path(p.folder(), "internal", "notes", "edit.go"), 0
	stop := func() {
		_ = dev.Process.Signal(os.Interrupt)
		_, _ = io.Copy(io.Discard, pipe)
		_, _ = dev.Wait(), os.Remove(changed)
	}
	if err := awaitLine(log, "is ready"); err != nil {
		stop()
		return nil, err
	}
	return &runner{stop: stop, run: elsewhere(func() error {
		edits++
		mark := fmt.Sprintf("edit %d in %s", edits, p.dir) // new to the build cache
		if err := os.WriteFile(changed, fmt.Appendf(nil, "package notes\n\nfunc init() { println(%q) }\n", mark), 0o600); err != nil {
			return err
		}
		return errors.Join(awaitLine(log, mark), awaitLine(log, "is ready"))
	})}, nil
}

// awaitLine reads the log of kick dev up to a line that has want, or to one that tells of a failure.
func awaitLine(log *bufio.Scanner, want string) error {
	for log.Scan() {
		switch line := log.Text(); {
		case strings.Contains(line, want):
			return nil
		case strings.Contains(line, "waiting for a change"), strings.Contains(line, "still serving"):
			return errors.New(line)
		}
	}
	return errors.New("kick dev ended")
}
