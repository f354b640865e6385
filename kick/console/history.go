package console

import (
	"slices"
	"sync"
	"time"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// A call is one request as the page shows it. It holds no credential, and is of bounded size.
type call struct {
	ID        int       `json:"id"`
	Parent    int       `json:"parent,omitempty"` // the call that made it
	Began     time.Time `json:"began"`
	Offset    float64   `json:"offset"` // in ms after its parent began
	Method    string    `json:"method"`
	Route     string    `json:"route"`
	Tool      string    `json:"tool,omitempty"`
	Gateway   bool      `json:"gateway,omitempty"`
	Custom    bool      `json:"custom,omitempty"` // a tool, resource or prompt that has no URL
	Status    int       `json:"status"`           // 0 while it runs
	Millis    float64   `json:"ms"`
	details             // once it has ended, when its credentials are known
	changedAt int
}

// A history holds the latest calls, and tells its followers of each change.
type history struct {
	most int

	mu      sync.Mutex
	calls   []*call // oldest first
	running map[*pipeline.Exchange]*call
	lastID  int
	clock   int           // counts changes
	changed chan struct{} // closed at the next one
}

func newHistory(most int) *history {
	return &history{most: most, running: map[*pipeline.Exchange]*call{}, changed: make(chan struct{})}
}

// begin adds the call of x, under the call that made it.
func (h *history) begin(x *pipeline.Exchange, c *call) {
	h.change(c, func() {
		h.lastID++
		c.ID, c.Began = h.lastID, time.Now()
		if parent := h.makerOf(x); parent != nil {
			c.Parent, c.Offset = parent.ID, millis(c.Began.Sub(parent.Began))
		}
		if len(h.calls) == h.most {
			h.calls = slices.Delete(h.calls, 0, 1)
		}
		h.calls, h.running[x] = append(h.calls, c), c
	})
}

func (h *history) makerOf(x *pipeline.Exchange) *call {
	if parent := h.running[x.Parent()]; parent != nil || x.Call == nil {
		return parent
	}
	// In a session a tool's context is not that of the request that brought it, but its id is.
	for other, c := range h.running {
		if c.Gateway && other.ID() == x.ID() {
			return c
		}
	}
	return nil
}

func (h *history) end(x *pipeline.Exchange, c *call, status int, took time.Duration, d details) {
	h.change(c, func() {
		c.Status, c.Millis, c.details = status, millis(took), d
		delete(h.running, x)
	})
}

func (h *history) change(c *call, edit func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	edit()
	h.clock++
	c.changedAt = h.clock
	close(h.changed)
	h.changed = make(chan struct{})
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
