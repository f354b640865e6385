package openapi

import (
	"slices"
	"strings"
)

// operationIDs names each endpoint after its route, as in TaskController_Create. Routes that
// share a name, or have none, add the words of their method and path that not all of them have.
func operationIDs(endpoints []*endpoint) []string {
	split := func(text string) []string { return strings.Fields(notInWord.ReplaceAllString(text, " ")) }
	own := make([][]string, len(endpoints))
	members, holders := map[string]int{}, map[[2]string]int{}
	for i, e := range endpoints {
		own[i] = split(strings.ToLower(e.Method()) + " " + e.Path())
		members[e.Name()]++
		for _, word := range slices.Compact(slices.Sorted(slices.Values(own[i]))) {
			holders[[2]string{e.Name(), word}]++
		}
	}
	ids, taken := make([]string, len(endpoints)), map[string]bool{}
	for i, e := range endpoints {
		name := e.Name()
		words := slices.DeleteFunc(own[i], func(word string) bool { return name != "" && holders[[2]string{name, word}] == members[name] })
		ids[i] = unused(strings.Join(append(split(name), words...), "_"), func(id string) bool { return taken[id] })
		taken[ids[i]] = true
	}
	return ids
}
