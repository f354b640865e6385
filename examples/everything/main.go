// Everything shows each feature of the Model Context Protocol through Kick's public API.
// Its tools, resources and prompts have the names that the official conformance suite calls.
package main

import (
	"cmp"
	"context"
	"errors"
	"log"
	"os"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
)

func main() {
	app, err := kick.Bootstrap(modules, adapters(cmp.Or(os.Getenv("PORT"), "3000"))...)
	if err == nil {
		err = app.Run(context.Background())
	}
	if err != nil {
		log.Fatal(err)
	}
}

var modules = []kick.Module{{Name: "everything", Controllers: []kick.Mount{
	kick.Controller("/content", func() Content { return Content{} }),
	kick.Controller("/records", func() Records { return Records{} }),
	kick.Controller("/changes", NewChanges),
}}}

func adapters(port string) []kick.Adapter {
	server := mcp.Adapter(mcp.Options{
		Name: "everything", Version: "1.0.0", Path: "/mcp",
		Instructions: "Each tool, resource and prompt here shows one feature of the protocol.",
		// There is no auth, so a web page must not get in by pointing its own name at this machine.
		AllowedHosts:   []string{"localhost", "127.0.0.1", "::1"},
		AllowedOrigins: []string{"http://localhost:" + port, "http://127.0.0.1:" + port, "http://[::1]:" + port},
	})
	return []kick.Adapter{server, kick.Hooks{Name: "providers", BeforeStart: func(*kick.Host) error {
		return errors.Join(
			server.RegisterProvider(progress), server.RegisterProvider(arguments),
			server.RegisterProvider(questions), server.RegisterProvider(inputs),
			server.RegisterResourceProvider(resources), server.RegisterPromptProvider(prompts),
		)
	}}}
}
