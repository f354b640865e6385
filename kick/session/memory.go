package session

import (
	"sync"
	"time"

	"github.com/kickgo/kickgo/internal/expiring"
)

// memoryStore is bounded, which the one in scs is not.
type memoryStore struct {
	mu       sync.Mutex
	sessions *expiring.Map[string, []byte]
}

func (s *memoryStore) Find(token string) ([]byte, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry := s.sessions.Get(token, time.Now()); entry != nil {
		return entry.Value, true, nil
	}
	return nil, false, nil
}

func (s *memoryStore) Commit(token string, data []byte, expires time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions.Put(token, data, time.Now(), expires)
	return nil
}

func (s *memoryStore) Delete(token string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions.Delete(token)
	return nil
}
