package gate

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// Sessions is the table of the sessions of 2025 clients.
type Sessions struct {
	Slots *Slots        // for sessions, and handshakes under way
	Idle  time.Duration // none if not positive

	mu     sync.RWMutex
	byID   map[string]*Session
	closed bool
}

// A Session belongs to the caller who opened it, on the host where they did.
type Session struct {
	// Withdrawals counts the withdrawn questions that its client has yet to be told of.
	Withdrawals atomic.Int32

	table *Sessions
	owner catalog.Identity
	host  string
	free  func() // its slot

	mu       sync.Mutex
	id       string // empty until the handshake succeeds
	greeted  bool
	onClose  func()
	can      ask.Abilities
	logLevel string
	uses     []*Use
	lastUsed time.Time
	timer    *time.Timer
	closed   bool
}

// A Use is a request that is running in a session.
type Use struct {
	session *Session
	id      string // of its JSON-RPC request, as JSON
	cancel  context.CancelFunc
}

// NewSession returns a session that is in no table, for stdio.
func NewSession() *Session { return &Session{logLevel: "info"} }

// Reserve takes a slot for a handshake. Close the session unless it gets opened.
func (t *Sessions) Reserve(caller *catalog.Caller) (*Session, *catalog.Error) {
	if t.Idle > 0 && t.Slots.usedUpBy(caller) {
		t.evict(caller)
	}
	t.mu.RLock()
	defer t.mu.RUnlock()
	if t.closed {
		return nil, t.Slots.full()
	}
	free, refusal := t.Slots.Take(caller)
	if refusal != nil {
		return nil, refusal
	}
	s := NewSession()
	s.table, s.owner, s.host, s.free = t, caller.Identity(), caller.Client.Hostname(), free
	return s, nil
}

// ErrNoSession answers for a session that is over, and for one that is another caller's.
var ErrNoSession = catalog.Refusal(http.StatusNotFound, catalog.CodeRefused, "session not found; send initialize to begin a new one")

// ErrIDInUse refuses a request that a cancel could not tell from an earlier one.
var ErrIDInUse = catalog.Refusal(http.StatusBadRequest, catalog.CodeInvalidRequest, "a request with this id is still running")

// Find returns a caller's session, or nil.
func (t *Sessions) Find(id string, caller *catalog.Caller) *Session {
	t.mu.RLock()
	s := t.byID[id]
	t.mu.RUnlock()
	if s == nil || s.host != caller.Client.Hostname() || s.owner != caller.Identity() {
		return nil
	}
	return s
}

// Close ends every session, and lets no more begin.
func (t *Sessions) Close() {
	t.mu.Lock()
	t.closed = true
	all := slices.Collect(maps.Values(t.byID))
	t.mu.Unlock()
	for _, s := range all {
		s.Close()
	}
}

// Open records a handshake that has succeeded. It reports false if s was closed meanwhile.
func (s *Session) Open(id string, can ask.Abilities, onClose func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.table
	if s.can, s.greeted = can, true; t == nil || s.closed {
		return !s.closed
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return false
	}
	if t.byID == nil {
		t.byID = map[string]*Session{}
	}
	s.id, s.onClose, s.lastUsed, t.byID[id] = id, onClose, time.Now(), s
	if t.Idle > 0 {
		s.timer = time.AfterFunc(t.Idle, s.expire)
	}
	return true
}

// Greeted reports whether the client has introduced itself.
func (s *Session) Greeted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.greeted
}

// Opened reports whether the handshake has put s in its table.
func (s *Session) Opened() bool { return s.ID() != "" }

// ID returns the id that the handshake gave s, if it has.
func (s *Session) ID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.id
}

// expire closes s if it has been idle for long enough, and otherwise looks again later.
// That spares each request the cost of resetting a timer.
func (s *Session) expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch left := s.table.Idle - s.idleFor(); {
	case s.closed:
	case left > 0:
		s.timer.Reset(left)
	default:
		s.close()
	}
}

// Close cancels what is running in s, and frees its slot.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.close()
	}
}

func (s *Session) close() {
	s.closed = true
	for _, use := range s.uses {
		use.cancel()
	}
	s.table.mu.Lock()
	delete(s.table.byID, s.id)
	s.table.mu.Unlock()
	s.free()
	if s.timer != nil {
		s.timer.Stop()
	}
	if s.onClose != nil {
		s.onClose()
	}
}

// Begin counts a request in until use.End, so that a cancel or a close reaches it and the
// session is not idle. ID is that of its JSON-RPC request, if it is one.
func (s *Session) Begin(use *Use, id string, cancel context.CancelFunc) *catalog.Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return ErrNoSession
	case id != "" && slices.ContainsFunc(s.uses, func(other *Use) bool { return other.id == id }):
		return ErrIDInUse
	}
	*use = Use{s, id, cancel}
	s.uses = append(s.uses, use)
	return nil
}

// Answered frees the request's id. Call it before the answer goes out, since a client may
// then use the id again at once. Outside a session it does nothing.
func (u *Use) Answered() {
	if u != nil && u.session != nil {
		u.session.mu.Lock()
		defer u.session.mu.Unlock()
		u.id = ""
	}
}

// End counts the request out.
func (u *Use) End() {
	s := u.session
	s.mu.Lock()
	defer s.mu.Unlock()
	at, last := slices.Index(s.uses, u), len(s.uses)-1
	s.uses[at], s.uses[last] = s.uses[last], nil
	s.uses, s.lastUsed = s.uses[:last], time.Now()
}

// Cancel cancels the running request that has the given JSON-RPC id.
func (s *Session) Cancel(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, use := range s.uses {
		if use.id == id && id != "" {
			use.cancel()
		}
	}
}

// Describe tells r what its client has said earlier in the session.
func (s *Session) Describe(r *catalog.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.Can, r.LogLevel = s.can, s.logLevel
}

// SetLogLevel records the least level of log message that the client wants.
func (s *Session) SetLogLevel(level string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logLevel = level
}
