package gate

import (
	"time"

	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// abandonedAfter is how long a session must have been idle to give way to its owner's next.
const abandonedAfter = time.Minute

// evict closes the caller's session that has been idle for longest, if that is long enough.
// Many clients never end theirs, and would otherwise lock their own user out. It keeps to the
// caller's host, since on another the same subject may be someone else.
func (t *Sessions) evict(caller *catalog.Caller) {
	owner, host := caller.Identity(), caller.Client.Hostname()
	var owned []*Session
	t.mu.RLock()
	for _, s := range t.byID {
		if s.owner == owner && s.host == host {
			owned = append(owned, s)
		}
	}
	t.mu.RUnlock()

	var oldest *Session
	var longest time.Duration
	for _, s := range owned {
		s.mu.Lock()
		if idle := s.idleFor(); idle > longest {
			oldest, longest = s, idle
		}
		s.mu.Unlock()
	}
	if oldest == nil {
		return
	}
	oldest.mu.Lock()
	defer oldest.mu.Unlock()
	if oldest.idleFor() >= abandonedAfter {
		oldest.close()
	}
}

// idleFor is zero for a session that is in use or closed. It needs the lock.
func (s *Session) idleFor() time.Duration {
	if s.closed || len(s.uses) > 0 {
		return 0
	}
	return time.Since(s.lastUsed)
}
