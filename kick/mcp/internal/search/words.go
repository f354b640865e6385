package search

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// words splits text or an identifier, such as list_APIKeys, into words in lower case.
// A script that is written without spaces gives a word for each character.
func words(text string) (all []string) {
	letters, start := []rune(text), 0
	cut := func(end, next int) {
		if end > start {
			all = append(all, strings.ToLower(string(letters[start:end])))
		}
		start = next
	}
	for i, r := range letters {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			cut(i, i)
			cut(i+1, i+1)
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			cut(i, i+1)
		case i > start && unicode.IsUpper(r) && (unicode.IsLower(letters[i-1]) || beginsWord(letters[i+1:])):
			cut(i, i)
		}
	}
	cut(len(letters), 0)
	return all
}

// beginsWord reports whether the letters after a capital make it the first of a word, as in
// APIKey, and not the last of a plural such as URLs.
func beginsWord(rest []rune) bool {
	return len(rest) > 1 && unicode.IsLower(rest[0]) && unicode.IsLower(rest[1])
}

func stem(word string) string { return english.Stem(word, true) }

// stems returns the stems of the words in text that carry meaning.
func stems(text string) (all []string) {
	for _, word := range words(text) {
		if !english.IsStopWord(word) {
			all = append(all, stem(word))
		}
	}
	return all
}
