package names

import (
	"regexp"
	"slices"
	"strings"
)

// irregular has the singulars and plurals that the rules get wrong in either direction.
var irregular = [][2]string{
	{"person", "people"}, {"child", "children"}, {"man", "men"}, {"woman", "women"}, {"mouse", "mice"},
	{"leaf", "leaves"}, {"shelf", "shelves"}, {"life", "lives"}, {"hero", "heroes"}, {"quiz", "quizzes"},
	{"status", "statuses"}, {"bus", "buses"}, {"campus", "campuses"}, {"bonus", "bonuses"}, {"alias", "aliases"},
	{"canvas", "canvases"}, {"analysis", "analyses"}, {"criterion", "criteria"},
	{"movie", "movies"}, {"cookie", "cookies"}, {"cache", "caches"}, {"menu", "menus"}, {"sku", "skus"}, {"api", "apis"},
	{"news", "news"}, {"series", "series"}, {"species", "species"}, {"data", "data"}, {"media", "media"}, {"sheep", "sheep"},
	{"staff", "staff"}, {"equipment", "equipment"}, {"feedback", "feedback"},
}

var (
	consonantY  = regexp.MustCompile(`[^aeiou]y$`)
	sibilant    = regexp.MustCompile(`(s|x|z|ch|sh)$`)
	sibilantEs  = regexp.MustCompile(`(ss|x|zz|ch|sh)es$`)
	plainPlural = regexp.MustCompile(`.[^siu]s$`)
)

// Inflect returns the singular and the plural of an English name that is in either form.
func (n Name) Inflect() (singular, plural Name) {
	one, many := inflect(n[len(n)-1])
	head := n[:len(n)-1]
	return slices.Concat(head, Name{one}), slices.Concat(head, Name{many})
}

func inflect(word string) (singular, plural string) {
	for _, pair := range irregular {
		if word == pair[0] || word == pair[1] {
			return pair[0], pair[1]
		}
	}
	switch {
	case len(word) > 4 && strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y", word
	case sibilantEs.MatchString(word):
		return strings.TrimSuffix(word, "es"), word
	case plainPlural.MatchString(word):
		return strings.TrimSuffix(word, "s"), word
	case consonantY.MatchString(word):
		return word, strings.TrimSuffix(word, "y") + "ies"
	case sibilant.MatchString(word):
		return word, word + "es"
	}
	return word, word + "s"
}
