package sse

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// A writer puts whole frames on one response, from any goroutine.
type writer struct {
	ctx     context.Context // ends with the stream
	cancel  context.CancelCauseFunc
	beating sync.WaitGroup

	mu sync.Mutex
	w  io.Writer // nil once the handler has returned, when the response is no longer ours
}

func open(ctx context.Context, w io.Writer, retry, heartbeat time.Duration) *writer {
	out := &writer{w: w}
	out.ctx, out.cancel = context.WithCancelCause(ctx)
	if retry > 0 {
		_ = out.write(fmt.Appendf(nil, "retry: %d\n\n", retry.Milliseconds())) // a failure ends ctx
	}
	if heartbeat > 0 {
		out.beating.Go(func() { out.beat(heartbeat) })
	}
	return out
}

func (w *writer) beat(every time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			_ = w.write([]byte(":\n\n")) // a failure ends ctx
		case <-w.ctx.Done():
			return
		}
	}
}

func (w *writer) close() {
	w.cancel(nil)
	w.beating.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.w = nil
}

func (w *writer) write(frame []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.w == nil || w.ctx.Err() != nil {
		return w.ctx.Err()
	}
	_, err := w.w.Write(frame)
	if err != nil {
		w.cancel(err)
		return w.ctx.Err()
	}
	return nil
}

// event sends one event. Data points to its payload.
func (w *writer) event(id, name string, data any) error {
	if strings.ContainsAny(id, "\r\n\x00") || strings.ContainsAny(name, "\r\n\x00") {
		return fmt.Errorf("sse: the id %.100q or the name %.100q has a line break or a NUL", id, name)
	}
	payload, frame := jsonx.NewBuffer(), jsonx.NewBuffer()
	defer payload.Release()
	defer frame.Release()
	if text, ok := data.(*string); ok {
		payload.Bytes = append(payload.Bytes, *text...)
	} else if err := jsonx.Write(payload, data); err != nil {
		return fmt.Errorf("sse: encoding an event: %w", err)
	}
	if id != "" {
		frame.Bytes = appendField(frame.Bytes, "id: ", id)
	}
	if name != "" {
		frame.Bytes = appendField(frame.Bytes, "event: ", name)
	}
	frame.Bytes = append(appendData(frame.Bytes, payload.Bytes), '\n')
	return w.write(frame.Bytes)
}

// appendData gives each line a field of its own, so that none can pass for another field.
func appendData(dst, data []byte) []byte {
	for {
		end := bytes.IndexAny(data, "\r\n")
		if end < 0 {
			return appendField(dst, "data: ", data)
		}
		dst = appendField(dst, "data: ", data[:end])
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			end++
		}
		data = data[end+1:]
	}
}

func appendField[Text string | []byte](dst []byte, label string, value Text) []byte {
	return append(append(append(dst, label...), value...), '\n')
}
