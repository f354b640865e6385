// Package search ranks tools for a query in plain English. It is BM25F over names, titles,
// descriptions, tags and arguments, with Snowball's stemmer and a table of common verbs.
package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A Ranker is safe for concurrent use.
type Ranker struct {
	verbs map[string][]string // from the stems of a way to ask, to those that tools use
}

// New returns a ranker.
func New() *Ranker {
	r := &Ranker{verbs: map[string][]string{}}
	for line := range strings.Lines(strings.TrimSpace(verbs)) {
		used, asked, _ := strings.Cut(line, ":")
		for _, phrase := range append(strings.Fields(used), strings.Split(asked, ",")...) {
			parts := words(phrase)
			for i := range parts {
				parts[i] = stem(parts[i])
			}
			key := strings.Join(parts, " ")
			r.verbs[key] = append(r.verbs[key], stems(used)...)
		}
	}
	return r
}

// Rank returns the positions of the documents that match text, best first. Only the given
// documents count towards how rare a word is, so the order tells nothing of any other.
func (r *Ranker) Rank(text string, documents []*Document) []int {
	q := r.parse(text)
	scores, matches := make([]float64, len(documents)), make([]float64, len(documents))
	known := map[string]float64{}
	for _, idea := range q.ideas {
		if len(idea) == 1 {
			idea = append(idea, r.kin(idea[0].stem, documents)...)
		}
		clear(matches)
		rarity := match(idea, documents, matches)
		for i, m := range matches {
			scores[i] += rarity * m
		}
		for _, t := range idea {
			known[t.stem] = max(known[t.stem], t.trust)
		}
	}
	var found []int
	for i, d := range documents {
		if strings.EqualFold(strings.TrimSpace(text), d.name) {
			scores[i] = math.Inf(1)
		}
		if scores[i] > 0 {
			scores[i], found = scores[i]*r.fit(d, q, known), append(found, i)
		}
	}
	slices.SortFunc(found, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return found
}

// match sets how well each document matches an idea, from 0 to 1, and returns how rare it is.
// The words for an idea share one rarity, or an unusual word for a common action would win.
func match(idea []term, documents []*Document, matches []float64) (rarity float64) {
	const k1 = 1.2
	var hits float64
	for i, d := range documents {
		var trust float64
		for _, t := range idea {
			if weight := d.weights[t.stem]; weight > 0 {
				matches[i], trust = max(matches[i], t.trust*weight/(k1+weight)), max(trust, t.trust)
			}
		}
		hits += trust
	}
	return math.Log(1 + (float64(len(documents))-hits+0.5)/(hits+0.5))
}

// kin learns the API's own name for a word, from the names of the tools that mention it. If
// most that mention "staff" are named for employees, all that are so named may be meant.
func (r *Ranker) kin(stem string, documents []*Document) (terms []term) {
	named, mentions := map[string]float64{}, 0.0
	for _, d := range documents {
		if d.weights[stem] > 0 {
			mentions++
			for _, s := range d.named {
				named[s]++
			}
		}
	}
	for s, n := range named {
		if share := n / mentions; s != stem && n > 1 && share >= 0.5 && r.verbs[s] == nil && named[stem] < n {
			terms = append(terms, term{s, 0.5 * share})
		}
	}
	return terms
}

// fit favours a tool whose name has nothing that was not asked for, and a read for a question.
// It marks down one that is named for a common action, if the query commands another.
func (r *Ranker) fit(d *Document, q query, known map[string]float64) float64 {
	fit, acts, agrees := 1.0, false, false
	for _, s := range d.named {
		fit += 0.5 * known[s] / float64(len(d.named))
		if r.verbs[s] != nil {
			acts, agrees = true, agrees || known[s] > 0
		}
	}
	if q.asks && d.readOnly {
		fit *= 1.3
	}
	if q.commands && acts && !agrees {
		fit *= 0.7
	}
	return fit
}
