package routing

import (
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// An eventStream is an sse.Stream, of any type of event.
type eventStream interface {
	EventType() reflect.Type
	Encoded() Stream
}

// eventType returns the type of the events in an Out, or nil if it has none.
func eventType[Out any]() reflect.Type {
	t := reflect.TypeFor[Out]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if events, ok := reflect.Zero(t).Interface().(eventStream); ok {
		return events.EventType()
	}
	return nil
}

func sendEvents[Out any](w *echo.Response, x *pipeline.Exchange, out *Out) error {
	if w.Header().Get("Cache-Control") == "" {
		w.Header().Set("Cache-Control", "no-cache")
	}
	// A caller who has stopped reading holds a write up, and would hold up shutdown with it.
	control, hurried := http.NewResponseController(w.Writer), make(chan struct{})
	stop := context.AfterFunc(x.Route.Engine.Closing(), func() {
		defer close(hurried)
		_ = control.SetWriteDeadline(time.Now().Add(time.Second)) // in process there is none to set
	})
	defer func() {
		if !stop() {
			<-hurried
		}
	}()
	return any(*out).(eventStream).Encoded().send(w, x)
}
