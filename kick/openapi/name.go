package openapi

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kickgo/kickgo/kick/problem"
)

// reserved names stay with Kick's own types, whatever the app calls its own.
var reserved = map[reflect.Type]string{
	reflect.TypeFor[problemBody]():        "Problem",
	reflect.TypeFor[problem.FieldError](): "FieldError",
}

var suffixes = [...]string{output: "Output", strict: "Input", tolerant: "OpenInput"}

// componentNames names each after its type. Types of one name all take their package's too, so
// that none depends on the order of the routes, and a type's later forms take a suffix.
func componentNames(all []*component) map[*component]string {
	namesakes := map[string][]reflect.Type{}
	for _, c := range all {
		if plain := typeName(c.typ, 0); !slices.Contains(namesakes[plain], c.typ) {
			namesakes[plain] = append(namesakes[plain], c.typ)
		}
	}
	names, taken := map[*component]string{}, map[string]bool{}
	name := func(c *component, wanted string) string {
		names[c] = unused(wanted, func(name string) bool { return taken[name] })
		taken[names[c]] = true
		return names[c]
	}
	bases := map[reflect.Type]string{}
	for _, c := range all {
		if bases[c.typ] == "" {
			bases[c.typ] = name(c, typeName(c.typ, depthToTell(namesakes[typeName(c.typ, 0)])))
		}
	}
	for _, c := range all {
		if names[c] == "" {
			name(c, bases[c.typ]+suffixes[c.form])
		}
	}
	return names
}

// depthToTell returns how much of their import paths it takes to tell the most of types apart.
func depthToTell(types []reflect.Type) (best int) {
	const deepest = 8
	for depth, most := 0, 0; depth <= deepest && most < len(types); depth++ {
		names := map[string]bool{}
		for _, t := range types {
			names[typeName(t, depth)] = true
		}
		if len(names) > most {
			best, most = depth, len(names)
		}
	}
	return best
}

var (
	qualified = regexp.MustCompile(`[^\[\]*,; {}()]+\.`) // an import path, with the dot after it
	localMark = regexp.MustCompile(`·\d+`)
	notInWord = regexp.MustCompile(`[^\pL\pN]+`)
)

// typeName turns paging.Page[[]tasks.Task] into PageListTask, with the last depth elements of
// each import path kept.
func typeName(t reflect.Type, depth int) string {
	if name, ok := reserved[t]; ok {
		return name
	}
	full := qualified.ReplaceAllStringFunc(t.PkgPath()+"."+t.Name(), func(path string) string {
		elements := strings.Split(path, "/")
		return strings.Join(elements[max(0, len(elements)-depth):], " ") + " "
	})
	var name strings.Builder
	for _, word := range notInWord.Split(strings.ReplaceAll(localMark.ReplaceAllString(full, ""), "[]", " list "), -1) {
		for i, r := range word {
			switch {
			case r > unicode.MaxASCII:
				fmt.Fprintf(&name, "U%04X", r)
			case i == 0:
				name.WriteRune(unicode.ToUpper(r))
			default:
				name.WriteRune(r)
			}
		}
	}
	return name.String()
}

// unused returns name, with a number after it if that is what it takes.
func unused(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + strconv.Itoa(n)
	}
	return free
}
