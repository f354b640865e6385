package toolmap

import (
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// readClear takes the argument that lists the fields to set to null. Null itself cannot
// say that, since some clients send it for every argument that the model left out.
func (b *builder) readClear(root jsonx.Node) {
	n, ok := Find(root, clearName)
	if !ok || isBlank(n) {
		return
	}
	var paths []string
	if err := jsonx.Unmarshal(n.Text(), &paths); err != nil {
		paths = []string{string(n.Text())} // one name, or something to refuse below
	}
	slices.Sort(paths)
	b.clear = slices.Compact(paths)
	for _, path := range b.clear {
		if !slices.Contains(b.clearable, path) {
			b.faults.Fail(clearName, "can only name "+strings.Join(b.clearable, ", "))
			b.clear = nil
			return
		}
		if hasValue(root, path) {
			b.faults.Fail(path, "is both given a value and listed in clear")
		}
	}
}

// hasValue reports whether n has a value at a dotted path, even if n came inside a string.
func hasValue(n jsonx.Node, path string) bool {
	if n.Kind() == jsonx.String {
		tree := unwrap(n, false)
		if tree == nil {
			return false
		}
		defer tree.Release()
		n = tree.Root()
	}
	if value, sent := Find(n, path); sent {
		return !isBlank(value)
	}
	name, rest, nested := strings.Cut(path, ".")
	inner, sent := Find(n, name)
	return nested && sent && hasValue(inner, rest)
}

func isBlank(n jsonx.Node) bool { return n.Kind() == jsonx.Null || len(n.Text()) == 0 }

// Find returns the value at a path of member names.
func Find(n jsonx.Node, path ...string) (jsonx.Node, bool) {
	if len(path) == 0 {
		return n, true
	}
	if n.Kind() == jsonx.Object {
		for _, member := range n.Children() {
			if string(member.Name()) == path[0] {
				return Find(member, path[1:]...)
			}
		}
	}
	return n, false
}
