// Package expiring keeps values until they expire, in bounded memory and with no goroutine.
package expiring

import (
	"container/list"
	"iter"
	"time"
)

// A Map drops the entry that was used longest ago when it is full. It is not safe for concurrent use.
type Map[K comparable, V any] struct {
	most    int
	entries map[K]*list.Element
	byUse   list.List // of *Entry, the latest first
}

// An Entry is a value and its end.
type Entry[K comparable, V any] struct {
	Value   V
	Expires time.Time
	key     K
}

// New returns a map for at most so many entries.
func New[K comparable, V any](most int) *Map[K, V] {
	return &Map[K, V]{most: most, entries: map[K]*list.Element{}}
}

// Get returns the entry for key, or nil if there is none that is still good.
func (m *Map[K, V]) Get(key K, now time.Time) *Entry[K, V] {
	element := m.entries[key]
	if element == nil {
		return nil
	}
	entry := element.Value.(*Entry[K, V])
	if !now.Before(entry.Expires) {
		m.Delete(key)
		return nil
	}
	m.byUse.MoveToFront(element)
	return entry
}

// Put adds or replaces an entry. It also clears out a few that have expired, so that memory
// comes back after a flood.
func (m *Map[K, V]) Put(key K, value V, now, expires time.Time) *Entry[K, V] {
	m.Delete(key)
	for range min(2, len(m.entries)) {
		if oldest := m.byUse.Back().Value.(*Entry[K, V]); len(m.entries) >= m.most || !now.Before(oldest.Expires) {
			m.Delete(oldest.key)
		}
	}
	entry := &Entry[K, V]{value, expires, key}
	m.entries[key] = m.byUse.PushFront(entry)
	return entry
}

// Delete removes the entry for key.
func (m *Map[K, V]) Delete(key K) {
	if element := m.entries[key]; element != nil {
		m.byUse.Remove(element)
		delete(m.entries, key)
	}
}

// Full reports whether a new key would take the place of another.
func (m *Map[K, V]) Full() bool { return len(m.entries) >= m.most }

// All yields the entries, expired or not, from the one that was used longest ago.
func (m *Map[K, V]) All() iter.Seq2[K, *Entry[K, V]] {
	return func(yield func(K, *Entry[K, V]) bool) {
		for element := m.byUse.Back(); element != nil; element = element.Prev() {
			if entry := element.Value.(*Entry[K, V]); !yield(entry.key, entry) {
				return
			}
		}
	}
}
