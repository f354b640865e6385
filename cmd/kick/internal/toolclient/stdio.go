package toolclient

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/cmd/kick/internal/child"
	"github.com/kickgo/kickgo/cmd/kick/internal/program"
)

// Start builds the local app, starts it with its services, and connects over stdio.
func Start(ctx context.Context, source program.Source, token string) (_ *Client, err error) {
	build, err := source.Build(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			build.Remove()
		}
	}()
	cmd, err := build.Stdio(ctx, "KICK_MCP_TOKEN="+token)
	if err != nil {
		return nil, err
	}
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdout = stdout
	process, err := child.Start(cmd)
	if err = errors.Join(err, stdout.Close()); err != nil {
		return nil, err
	}
	explain := func(err error) error {
		switch {
		case !errors.Is(err, sdk.ErrConnectionClosed) && !errors.Is(err, io.EOF) && !errors.Is(err, syscall.EPIPE):
			return err
		case token == "":
			return errors.New("the app ended before it answered; if it needs a token, pass --token or set KICK_MCP_TOKEN")
		}
		return errors.New("the app ended before it answered")
	}
	return connect(ctx, &sdk.IOTransport{Reader: replies, Writer: requests}, explain, func() {
		process.Stop(10 * time.Second)
		build.Remove()
	})
}
