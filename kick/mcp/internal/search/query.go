package search

import (
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
)

// A query is what someone asks for, as ideas that a tool may have words for.
type query struct {
	ideas    [][]term
	asks     bool // it wants to be told something
	commands bool // it opens with a common action instead
}

// A term is one word for an idea, and how surely it stands for it.
type term struct {
	stem  string
	trust float64
}

// These bound the work that a caller can cause.
const (
	mostBytes = 1000
	mostIdeas = 24
)

func (r *Ranker) parse(text string) (q query) {
	const synonym = 0.7
	all := withoutPreamble(words(text[:min(len(text), mostBytes)]))
	q.asks = len(all) > 0 && slices.Contains(strings.Fields(asking), all[0])
	seen := map[string]bool{}
	for i, word := range all {
		s := stem(word)
		var idea []term
		if !english.IsStopWord(word) {
			idea = append(idea, term{s, 1})
		}
		others := r.verbs[s]
		for _, particle := range all[i+1:] { // as in "turn the alarm off"
			if phrasal := r.verbs[s+" "+stem(particle)]; phrasal != nil {
				others = phrasal
				break
			}
		}
		q.commands = q.commands || i == 0 && !q.asks && others != nil
		for _, other := range others {
			if other != s {
				idea = append(idea, term{other, synonym})
			}
		}
		if idea != nil && !seen[s] && len(q.ideas) < mostIdeas {
			q.ideas, seen[s] = append(q.ideas, idea), true
		}
	}
	return q
}

// withoutPreamble drops the words that only lead up to a request.
func withoutPreamble(all []string) []string {
	for preamble := range strings.SplitSeq(preambles, ", ") {
		if lead := strings.Fields(preamble); len(all) > len(lead) && slices.Equal(all[:len(lead)], lead) {
			return withoutPreamble(all[len(lead):])
		}
	}
	return all
}
