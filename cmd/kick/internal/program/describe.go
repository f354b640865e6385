package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/kickgo/kickgo/cmd/kick/internal/child"
	"github.com/kickgo/kickgo/internal/inspect"
)

// ErrNoMCP reports an app that cannot be asked for tools.
var ErrNoMCP = errors.New(`the app has no MCP server: give mcp.Adapter(mcp.Options{Name: "…"}) to kick.Bootstrap`)

var errSlow = errors.New("the app did not finish kick.Bootstrap within a minute: main has to call it before it waits for anything")

// Describe runs p as far as its services, which it does not start. A boot error goes to the log
// as main prints it.
func (p *Program) Describe(ctx context.Context, env ...string) (app inspect.App, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errSlow)
	defer cancel()
	err = child.Run(ctx, p.Command(append(env, inspect.Variable+"="+p.path)...))
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return app, fmt.Errorf("the app does not boot (%w)", err)
	} else if err != nil {
		return app, err
	}
	data, err := os.ReadFile(inspect.FileOf(p.path))
	if err != nil {
		return app, errors.New("the app ended without a successful call to kick.Bootstrap")
	}
	return app, json.Unmarshal(data, &app)
}

// Describe builds s and describes it.
func (s Source) Describe(ctx context.Context) (inspect.App, error) {
	p, err := s.Build(ctx)
	if err != nil {
		return inspect.App{}, err
	}
	defer p.Remove()
	return p.Describe(ctx)
}

// Stdio returns the command that serves p over stdio. It first makes sure that p has an MCP
// server, since any other app would open its port and leave the client waiting.
func (p *Program) Stdio(ctx context.Context, env ...string) (*exec.Cmd, error) {
	env = append(env, "KICK_MCP_STDIO=1")
	app, err := p.Describe(ctx, env...)
	if err != nil {
		return nil, err
	}
	if app.MCP == nil {
		return nil, ErrNoMCP
	}
	return p.Command(env...), nil
}
