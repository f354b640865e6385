package ai

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/kickgo/kickgo/internal/expiring"
)

// MemoryOptions bound the memory of [NewMemory]. A value that is not positive takes the default.
type MemoryOptions struct {
	// Conversations is how many are kept, over all users. To make room for a new one, the user
	// who has the most loses the one that they used longest ago. Default: 1000.
	Conversations int
	// Bytes is how much is kept of each, the latest first. A run that is larger by itself has
	// its longest texts cut short. Default: 256 KiB.
	Bytes int
	// TTL is how long one is kept after its last run. Default: 24 hours.
	TTL time.Duration
}

// NewMemory returns a Memory in this process, which replicas do not share and a restart empties.
func NewMemory(o MemoryOptions) Memory {
	return &localMemory{
		bytes: cmp.Or(max(o.Bytes, 0), 256<<10), ttl: cmp.Or(max(o.TTL, 0), 24*time.Hour),
		kept: expiring.New[ConversationKey, []Message](cmp.Or(max(o.Conversations, 0), 1000)),
	}
}

type localMemory struct {
	bytes int
	ttl   time.Duration

	mu   sync.Mutex
	kept *expiring.Map[ConversationKey, []Message] // whose slices never change
}

func (m *localMemory) Load(_ context.Context, key ConversationKey) ([]Message, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.load(key), nil
}

func (m *localMemory) load(key ConversationKey) []Message {
	if entry := m.kept.Get(key, time.Now()); entry != nil {
		return entry.Value
	}
	return nil
}

func (m *localMemory) Append(_ context.Context, key ConversationKey, messages []Message) error {
	if sizeOfAll(messages) > m.bytes {
		messages = abridge(messages, m.bytes/2) // the other half is for the runs before it
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	all, now := slices.Concat(m.load(key), messages), time.Now()
	n := copy(all, window(all, m.bytes, sizeOf))
	clear(all[n:]) // which lets go of the rest
	latest := all[:n:n]
	if n == 0 { // not even an outline of its last step fits
		latest = m.load(key)
	}
	if m.kept.Delete(key); m.kept.Full() {
		m.kept.Delete(m.spare(key, now))
	}
	m.kept.Put(key, latest, now, now.Add(m.ttl))
	return nil
}

// spare chooses the conversation that makes room for another. Users are counted over all hosts
// first, since a caller can make hosts up, and then on each, where namesakes are different people.
func (m *localMemory) spare(added ConversationKey, now time.Time) (chosen ConversationKey) {
	owner := func(key ConversationKey) [2]string { return [2]string{key.Host, key.User} }
	anywhere, onHost := map[string]int{added.User: 1}, map[[2]string]int{owner(added): 1}
	for key, entry := range m.kept.All() {
		if !now.Before(entry.Expires) {
			return key
		}
		anywhere[key.User]++
		onHost[owner(key)]++
	}
	var most, mostOnHost int
	for key := range m.kept.All() {
		if n, here := anywhere[key.User], onHost[owner(key)]; n > most || n == most && here > mostOnHost {
			chosen, most, mostOnHost = key, n, here
		}
	}
	return chosen
}

func (m *localMemory) Delete(_ context.Context, key ConversationKey) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kept.Delete(key)
	return nil
}
