package console

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"
)

// An update is the calls that have changed since the last one.
type update struct {
	Calls  []call `json:"calls"`
	Oldest int    `json:"oldest"` // the calls before it are forgotten
}

func (h *history) since(then int) (u update, now int, changed <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	u = update{Calls: []call{}, Oldest: h.lastID - len(h.calls) + 1}
	for _, c := range h.calls {
		if c.changedAt > then {
			u.Calls = append(u.Calls, *c)
		}
	}
	return u, h.clock, h.changed
}

// follow streams updates, one a line. A slow reader gets fewer and larger ones, and holds nothing up.
func (c *console) follow(e echo.Context) error {
	w := e.Response()
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.WriteHeader(http.StatusOK)
	for seen := 0; ; {
		u, now, changed := c.history.since(seen)
		if json.NewEncoder(w).Encode(u) != nil || http.NewResponseController(w.Writer).Flush() != nil {
			return nil //nolint:nilerr // the page has gone
		}
		select {
		case <-changed:
			seen = now
		case <-e.Request().Context().Done():
			return nil
		case <-c.app.Closing():
			return nil
		}
	}
}
