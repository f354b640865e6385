package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/bench/internal/child"
	"github.com/kickgo/kickgo/bench/internal/rpc"
	"github.com/kickgo/kickgo/kick"
)

// spawn runs a server in a process of its own, with one core's worth of threads.
func spawn(name string, env ...string) (*child.Process, error) {
	return child.Spawn(append(env, "GOMAXPROCS=1", "BENCH_SERVE="+name)...)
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
			if _, err := c.In.Write(line); err != nil {
				return nil, err
			}
			return c.Out.ReadSlice('\n')
		}
		if _, err = ask([]byte(rpc.Handshake + "\n")); err == nil {
			_, err = io.WriteString(c.In, rpc.Initialized+"\n")
		}
		line, check := []byte(r.body+"\n"), &checker{request: r}
		return &runner{stop: c.Stop, run: elsewhere(func() error {
			answer, err := ask(line)
			if err != nil {
				return err
			}
			return check.verify(http.StatusOK, answer)
		})}, err
	}}
}
