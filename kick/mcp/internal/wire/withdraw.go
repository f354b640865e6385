package wire

import (
	"bytes"
	"context"
	"net/http"
	"sync"
	"sync/atomic"
)

// maxWithdrawals is how many withdrawn questions may wait for a session's stream, each in a
// goroutine of go-sdk's. A client that is further behind is not told of more.
const maxWithdrawals = 100

// detaching loses its values when it ends. Go-sdk then withdraws an open question on the
// session's own stream, and not on the call's, which has closed.
type detaching struct {
	context.Context
	hasRoom func() bool
}

func detach(ctx context.Context, t *ticket) context.Context {
	return detaching{ctx, sync.OnceValue(func() bool {
		if t.use == nil { // stdio stops reading while it cannot write
			return true
		}
		if t.session.Withdrawals.Add(1) > maxWithdrawals {
			t.session.Withdrawals.Add(-1)
			return false
		}
		return true
	})}
}

func (d detaching) Value(key any) any {
	if d.Err() != nil && d.hasRoom() {
		return nil
	}
	return d.Context.Value(key)
}

// A sessionStream is the response to a session's GET. It counts withdrawals out.
type sessionStream struct {
	*stream
	withdrawals *atomic.Int32
}

func (s sessionStream) WriteHeader(status int) {
	if status == http.StatusOK {
		s.withdrawals.Store(0) // those that found no stream are gone
	}
	s.stream.WriteHeader(status)
}

func (s sessionStream) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte(`"method":"`+methodCancelled+`"`)) {
		s.withdrawals.Add(-1)
	}
	return s.stream.Write(p)
}
