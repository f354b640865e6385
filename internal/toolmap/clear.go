package toolmap

import (
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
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

// clearName is the argument that sets Nullable fields to null.
const clearName = "clear"

// clearable lists the Nullable fields at and below name, as dotted paths.
func clearable(name string, s *shape.Shape, within []*shape.Shape) (paths []string) {
	const deepest = 3
	if s.Kind == shape.Nullable {
		paths = append(paths, name)
	}
	if s = s.Value(); len(within) < deepest && !slices.Contains(within, s) {
		for _, f := range s.Fields {
			paths = append(paths, clearable(name+"."+f.Name, f.Shape, append(within, s))...)
		}
	}
	return paths
}

// below parts paths into those inside name, made relative to it, and the others.
func below(paths []string, name string) (inner, others []string) {
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, name+"."); ok {
			inner = append(inner, rest)
		} else {
			others = append(others, path)
		}
	}
	return inner, others
}

// appendNulls appends the members that set each path to null.
func appendNulls(dst []byte, paths []string) []byte {
	for len(paths) > 0 {
		name, _, _ := strings.Cut(paths[0], ".")
		dst, paths = appendCleared(dst, name, name, paths)
	}
	return dst
}

// appendCleared appends the member wire, as the paths at or inside name ask, and returns
// the other paths.
func appendCleared(dst []byte, name, wire string, paths []string) ([]byte, []string) {
	inner, others := below(paths, name)
	switch at := slices.Index(others, name); {
	case at >= 0:
		return append(member(dst, wire), "null"...), slices.Delete(others, at, at+1)
	case len(inner) > 0:
		return append(appendNulls(append(member(dst, wire), '{'), inner), '}'), others
	}
	return dst, others
}
