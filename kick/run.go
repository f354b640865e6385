package kick

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/kickgo/kickgo/internal/boot"
)

// Run serves until SIGINT or SIGTERM, until ctx ends, or until [App.Shutdown] is called.
// Then it shuts the app down, and returns nil if that went well. A second signal ends the
// process at once. An app runs only once.
func (a *App) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The first signal is caught even if a shutdown has begun for another reason.
	signalled, stopSignals := signal.NotifyContext(context.WithoutCancel(ctx), os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	context.AfterFunc(signalled, func() {
		stopSignals()
		stop()
	})

	served, err := a.begin(ctx)
	if errors.Is(err, errUsed) {
		return err
	}
	if url := a.URL(); url != "" {
		a.Logger().Info("listening", "url", url)
	}
	for _, hooks := range a.adapters {
		if err == nil && hooks.AfterStart != nil {
			if err = boot.Try(func() error { return hooks.AfterStart(ctx, a) }); err != nil {
				err = fmt.Errorf("kick: %s: %w", hooks.label(), err)
			}
		}
	}
	if err == nil {
		select {
		case err = <-served:
		case <-ctx.Done():
		case <-a.Closing():
		}
	}
	if err != nil {
		a.delays.Store(false) // nothing is being served
	}
	stop()
	return errors.Join(err, a.shutdownInTime())
}

var errUsed = errors.New("kick: the app has already been run or shut down")

// begin starts to serve. The channel gets the result if serving ends by itself.
func (a *App) begin(ctx context.Context) (<-chan error, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.running || a.stopping {
		return nil, errUsed
	}
	a.running = true
	served, done := make(chan error, 1), make(chan struct{})
	if a.standIn != nil {
		go func() {
			defer close(done)
			closing := a.engine.Closing()
			if err := boot.Try(func() error { return a.standIn(closing) }); closing.Err() == nil {
				served <- err
			}
		}()
		a.drain = func(ctx context.Context) error {
			return boot.Await(ctx, func(context.Context) error { <-done; return nil })
		}
		return served, nil
	}

	var listen net.ListenConfig
	listen.SetMultipathTCP(false) // such a socket does not take emptyBacklog's filter
	listener, err := listen.Listen(ctx, "tcp", a.config.Addr)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("kick: %w: stop the program that has it, or set PORT to another", err)
	} else if err != nil {
		return nil, fmt.Errorf("kick: %w", err)
	}
	server := a.newServer()
	open := watchConnections(server, &a.config)
	a.addr, a.drain = listener.Addr(), func(ctx context.Context) error {
		emptyBacklog(ctx, listener.(*net.TCPListener))
		_ = listener.Close() // serve has, if it failed
		<-done               // only now is the port free, and every connection known
		open.drain(ctx)
		if err := server.Shutdown(ctx); err != nil {
			return errors.Join(err, server.Close())
		}
		return nil
	}
	go func() {
		defer close(done)
		if err := a.serve(server, listener); !errors.Is(err, net.ErrClosed) {
			served <- fmt.Errorf("kick: %w", err)
		}
	}()
	return served, nil
}

func (a *App) newServer() *http.Server {
	t := a.config.Timeouts
	server := &http.Server{
		Handler: a.engine, TLSConfig: a.config.TLS.Clone(),
		MaxHeaderBytes:    2 * a.config.HeaderLimit, // the engine refuses at the limit itself, and names it
		ReadHeaderTimeout: t.ReadHeader, ReadTimeout: t.Read, IdleTimeout: t.Idle,
		ErrorLog:    slog.NewLogLogger(a.Logger().Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return a.engine.Alive() },
	}
	if server.TLSConfig != nil && t.Write > 0 {
		server.Handler = pacingStreams(a.engine, t.Write)
	}
	return server
}

func (a *App) serve(server *http.Server, listener net.Listener) error {
	defer listener.Close() // ServeTLS leaves it open when it cannot begin
	paced := listener
	if timeout := a.config.Timeouts.Write; timeout > 0 {
		paced = pacedListener{listener, timeout}
	}
	if server.TLSConfig != nil {
		return server.ServeTLS(paced, "", "")
	}
	return server.Serve(paced)
}
