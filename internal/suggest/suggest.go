// Package suggest guesses which name a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"
)

// longest bounds the work that a name sent by a caller can cause.
const longest = 64

// Nearest returns the name that is closest to word, if one is close enough to be a likely slip.
func Nearest(word string, names []string) (string, bool) {
	if len(word) > longest {
		return "", false
	}
	word = fold(word)
	best, least := "", max(1, len(word)/3)+1
	for _, name := range names {
		if d := distance(word, fold(name)); d < least {
			best, least = name, d
		}
	}
	return best, best != ""
}

// Hint asks whether word was meant to be one of names. It is empty if none is close.
func Hint(word string, names []string) string {
	if name, ok := Nearest(word, names); ok {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return ""
}

var separators = strings.NewReplacer("_", "", "-", "")

func fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// distance counts the edits between a and b, where swapping two neighbours is one edit.
func distance(a, b string) int {
	older, prev, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range prev {
		prev[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := prev[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(prev[j]+1, row[j-1]+1, replace)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, prev, row = prev, row, older
	}
	return prev[len(b)]
}
