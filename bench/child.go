package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"

	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick"
)

// A child is a server in a process of its own, with one core's worth of threads.
type child struct {
	in   io.WriteCloser
	out  *bufio.Reader
	stop func()
}

func spawn(name string, env ...string) (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(context.Background(), self) //nolint:gosec // it is this program
	cmd.Env, cmd.Stderr = append(append(os.Environ(), "GOMAXPROCS=1", "BENCH_SERVE="+name), env...), os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &child{in, bufio.NewReaderSize(out, 1<<20), func() { _, _ = in.Close(), cmd.Wait() }}, cmd.Start()
}

// serveIfChild does not return in a process that spawn started. That ends with its stdin.
func serveIfChild() {
	name := os.Getenv("BENCH_SERVE")
	if name == "" {
		return
	}
	stopProfile := startProfile(".server")
	if err := serve(name, os.Getenv("KICK_MCP_STDIO") != "", stopProfile); err != nil {
		log.Fatal(err)
	}
	stopProfile()
	os.Exit(0)
}

func serve(name string, stdio bool, atExit func()) error {
	ctx := context.Background()
	switch {
	case stdio && name == mcpGoName:
		return server.ServeStdio(mcpGo(shape{}))
	case stdio && name == goSDKName:
		return goSDK(shape{}).Run(ctx, &sdk.StdioTransport{})
	case !stdio:
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			atExit()
			os.Exit(0)
		}()
	}
	handler, err := servers[name](shape{})
	if err != nil {
		return err
	}
	if app, ok := handler.(*kick.App); ok {
		return app.Run(ctx) // with its own server, and so its timeouts
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Println(listener.Addr())
	return (&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}

// overStdio sends one call at a time to a server on its standard streams.
func overStdio(name string, r request) contender {
	return contender{name, func() (*runner, error) {
		c, err := spawn(name, "KICK_MCP_STDIO=1")
		if err != nil {
			return nil, err
		}
		ask := func(line []byte) ([]byte, error) {
			if _, err := c.in.Write(line); err != nil {
				return nil, err
			}
			return c.out.ReadSlice('\n')
		}
		if _, err = ask([]byte(handshake + "\n")); err == nil {
			_, err = io.WriteString(c.in, initialized+"\n")
		}
		line, check := []byte(r.body+"\n"), &checker{request: r}
		send := repeat(func() error {
			answer, err := ask(line)
			if err != nil {
				return err
			}
			return check.verify(http.StatusOK, answer)
		})
		return &runner{stop: c.stop, run: func(turn time.Duration) (sample, error) {
			s, err := send(turn)
			return sample{each: s.each}, err // the bytes would be the client's
		}}, err
	}}
}
