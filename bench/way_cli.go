package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os/exec"
)

// throughCLI runs kick mcp call against the app on a loopback port. Each run starts a process,
// connects, lists the tools and makes the call.
func (y *yard) throughCLI(w work) (*runner, error) {
	const longestArgument = 128 << 10 // on Linux
	_, call := w.message()
	var arguments map[string]json.RawMessage
	if err := json.Unmarshal([]byte(encode(call["arguments"])), &arguments); err != nil {
		return nil, err
	}
	args := []string{"mcp", "call", call["name"].(string), "--json", "--token", w.token()}
	for name, value := range arguments {
		if len(value) >= longestArgument {
			return nil, fmt.Errorf("%w: %s is too long for a command line", errUnfit, name)
		}
		args = append(args, name+":="+string(value))
	}
	if err := y.build("cmd/kick"); err != nil {
		return nil, err
	}
	app, err := w.boot()
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(app)
	c := checker{check: func(printed []byte) error {
		var r result
		return errors.Join(json.Unmarshal(printed, &r), w.result(r))
	}}
	return &runner{
		stop: func() { shutDown(app); server.Close() },
		run: elsewhere(func() error {
			printed, err := output(y.kick("", append(args, "--url", server.URL+endpoint)...))
			if _, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || w.failure == 0) {
				return err
			}
			return c.verify(0, printed)
		}),
	}, nil
}
