package console_test

import (
	"fmt"
	"log"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/mcp"
)

// This runs with KICK_ENV=development. Without it, both answers are 404.
func Example() {
	app, err := kick.Bootstrap(nil,
		console.Adapter(console.Options{}),
		mcp.Adapter(mcp.Options{Name: "notes"}),
	)
	if err != nil {
		log.Fatal(err)
	}
	for _, url := range []string{"http://localhost/_kick", "http://notes.example/_kick"} {
		res, err := app.Client().Get(url)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(url, res.StatusCode, res.Body.Close())
	}
	// Output:
	// http://localhost/_kick 200 <nil>
	// http://notes.example/_kick 404 <nil>
}
