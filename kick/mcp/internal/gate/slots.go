package gate

import (
	"net/http"
	"sync"

	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// Slots caps how many of one thing are open at once: in all, and for each authenticated caller.
// Other callers have only the first cap, since many people may be behind one address.
type Slots struct {
	Of             string // the thing, for refusals
	Max, PerCaller int

	mu    sync.Mutex
	taken int
	held  map[catalog.Identity]int
}

// Take takes a slot. Free gives it back, and must be called once.
func (s *Slots) Take(caller *catalog.Caller) (free func(), refusal *catalog.Error) {
	holder := caller.Identity()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.taken >= s.Max:
		return nil, s.full()
	case s.atLimit(caller):
		return nil, catalog.Refusal(http.StatusTooManyRequests, catalog.CodeRefused,
			"this caller has reached the limit of %d open %ss; end one, or try again later", s.PerCaller, s.Of)
	}
	if s.held == nil {
		s.held = map[catalog.Identity]int{}
	}
	s.taken++
	s.held[holder]++
	return func() { s.free(holder) }, nil
}

// usedUpBy reports whether the caller has as many slots as one may have.
func (s *Slots) usedUpBy(caller *catalog.Caller) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.atLimit(caller)
}

func (s *Slots) atLimit(caller *catalog.Caller) bool {
	return caller.Principal != nil && s.held[caller.Identity()] >= s.PerCaller
}

func (s *Slots) free(holder catalog.Identity) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.taken--
	if s.held[holder]--; s.held[holder] == 0 {
		delete(s.held, holder)
	}
}

func (s *Slots) full() *catalog.Error {
	return catalog.Refusal(http.StatusServiceUnavailable, catalog.CodeRefused, "the server has no room for another %s; try again later", s.Of)
}
