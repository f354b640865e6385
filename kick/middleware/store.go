package middleware

import (
	"context"
	"hash/maphash"
	"sync"
	"time"

	"github.com/kickgo/kickgo/internal/expiring"
)

// A Store keeps the counts of rate limits. Replicas that share one share their limits.
type Store interface {
	// Add adds n to the count of key in one atomic step, and returns the sum and the time left
	// until it is forgotten. A count lasts for window from when it was begun. N is 0 to only look.
	// An error answers the request with 503.
	Add(ctx context.Context, key string, n int, window time.Duration) (count int, left time.Duration, err error)
}

// MemoryStore returns a store for one process. When it holds the counts of so many keys, it
// forgets the one that was used longest ago.
func MemoryStore(keys int) Store {
	return &memoryStore{seed: maphash.MakeSeed(), counts: expiring.New[uint64, int](max(keys, 1))}
}

type memoryStore struct {
	seed   maphash.Seed // keys are hashed, so that a long one takes no more room
	mu     sync.Mutex
	counts *expiring.Map[uint64, int]
}

func (s *memoryStore) Add(_ context.Context, key string, n int, window time.Duration) (int, time.Duration, error) {
	hash := maphash.String(s.seed, key)
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	entry := s.counts.Get(hash, now)
	if entry == nil && n == 0 {
		return 0, window, nil
	} else if entry == nil {
		entry = s.counts.Put(hash, 0, now, now.Add(window))
	}
	entry.Value += n
	return entry.Value, entry.Expires.Sub(now), nil
}
