package routing_test

import (
	"context"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/labstack/echo/v4"
	echomiddleware "github.com/labstack/echo/v4/middleware"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/routing"
)

func chat(c echo.Context) error {
	ctx := c.Request().Context()
	caller := auth.Caller.Get(ctx)
	conn, err := websocket.Accept(c.Response(), c.Request(), nil)
	if err != nil {
		return nil // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // it may be closed already

	// Shutdown ends ctx. A read under ctx would then drop the connection with no goodbye.
	defer context.AfterFunc(ctx, func() { _ = conn.Close(websocket.StatusGoingAway, "shutting down") })()
	open := context.WithoutCancel(ctx)
	for err == nil {
		var message []byte
		if _, message, err = conn.Read(open); err == nil {
			err = conn.Write(open, websocket.MessageText, []byte(caller.Subject+": "+string(message)))
		}
	}
	return nil
}

func TestAWebSocketIsGuardedAndClosedOnShutdown(t *testing.T) {
	t.Parallel()
	for name, around := range map[string]kick.Adapter{
		"alone":              kick.Hooks{},
		"behind echo's gzip": kick.Use(kick.AfterGlobal, routing.Use(echomiddleware.Gzip())),
		"behind middleware":  middleware.Adapter(middleware.Options{Compression: &middleware.Compress{}, Timeout: time.Minute}),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chatUntilShutdown(t, around)
		})
	}
}

func chatUntilShutdown(t *testing.T, around kick.Adapter) {
	route := routing.Handle(http.MethodGet, "/chat", chat)
	listening := make(chan string, 1)
	config := kick.Config{Addr: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)}
	app, err := config.Bootstrap([]kick.Module{{
		Providers:   []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{"secret": {Subject: "ada"}}))},
		Global:      []routing.Option{auth.Guard()},
		Controllers: table{route}.AtRoot(),
	}}, around, kick.Hooks{AfterStart: func(_ context.Context, app *kick.App) error {
		listening <- "ws://" + app.Addr().String() + "/chat"
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	running, stop := context.WithCancel(t.Context())
	defer stop()
	stopped := make(chan error, 1)
	go func() { stopped <- app.Run(running) }()
	url, client := <-listening, &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second) // a 101 that is held back would hang the test
	defer cancel()
	dial := func(header http.Header, want int) *websocket.Conn {
		conn, res, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: client, HTTPHeader: header}) //nolint:bodyclose // Dial does
		if res == nil || res.StatusCode != want {
			t.Fatalf("want %d, got %v", want, err)
		}
		return conn
	}

	dial(nil, http.StatusUnauthorized)
	dial(http.Header{"Authorization": {"Bearer secret"}, "Origin": {"https://other.example"}}, http.StatusForbidden)
	conn := dial(http.Header{"Authorization": {"Bearer secret"}}, http.StatusSwitchingProtocols)
	expect.Equal(t, conn.Write(ctx, websocket.MessageText, []byte("hello")), nil)
	_, message, err := conn.Read(ctx)
	expect.Equal(t, err, nil)
	expect.Equal(t, string(message), "ada: hello")

	stop()
	_, _, err = conn.Read(ctx)
	expect.Equal(t, websocket.CloseStatus(err), websocket.StatusGoingAway)
	expect.Equal(t, <-stopped, nil)
}
