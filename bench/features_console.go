package main

import (
	"net/http"
	"os"

	"github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/mcp"
)

// consoleCases are the cost of kick/console, which records calls only in development.
func consoleCases() []benchCase {
	on := func(name, mode string, r request) benchCase {
		build := func() (http.Handler, error) {
			const variable = "KICK_ENV" // read at boot
			defer os.Setenv(variable, os.Getenv(variable))
			if err := os.Setenv(variable, mode); err != nil {
				return nil, err
			}
			return boot(moduleOf(featureRoutes()...), console.Adapter(console.Options{}), mcp.Adapter(mcp.Options{Name: "bench", Path: endpoint}))
		}
		return benchCase{name: "console in " + mode + ", " + name, contenders: []contender{inProcess(kickName, build, r)}}
	}
	small, text := call("create_task", encode(newTask), returns(create(newTask))), note{string(make([]byte, 100_000))}
	return []benchCase{
		on("small call", "production", small),
		on("small call", "development", small),
		on("call with 600 KB of arguments", "development", call("note", encode(text), returns(Count{len(text.Text)}))),
	}
}
