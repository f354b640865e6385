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
	// Add adds one to the count of key in one atomic step, and returns the sum and the time left
	// until it is forgotten. A count lasts for window from when it was begun.
	// An error answers the request with 503.
	Add(ctx context.Context, key string, window time.Duration) (count int, left time.Duration, err error)
}

const defaultKeys = 100_000

// MemoryStore returns a store for one process. When it holds the counts of so many keys, it
// forgets the one that was used longest ago.
func MemoryStore(keys int) Store { return newMemoryStore(keys) }

type memoryStore struct {
	seed   maphash.Seed // keys are hashed, so that a long one takes no more room
	mu     sync.Mutex
	counts *expiring.Map[uint64, int]
}

func newMemoryStore(keys int) *memoryStore {
	return &memoryStore{seed: maphash.MakeSeed(), counts: expiring.New[uint64, int](max(keys, 1))}
}

func (s *memoryStore) Add(_ context.Context, key string, window time.Duration) (int, time.Duration, error) {
	count, left := s.add(key, 1, 0, window)
	return count, left, nil
}

// add adds n, and raises the count to least. With 0 for both it only looks.
func (s *memoryStore) add(key string, n, least int, window time.Duration) (count int, left time.Duration) {
	hash := maphash.String(s.seed, key)
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	entry := s.counts.Get(hash, now)
	if entry == nil && n+least == 0 {
		return 0, window
	} else if entry == nil {
		entry = s.counts.Put(hash, 0, now, now.Add(window))
	}
	entry.Value = max(entry.Value+n, least)
	return entry.Value, entry.Expires.Sub(now)
}
