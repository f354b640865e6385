package shape

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/suggest"
)

// FileLimits are what a field's upload tag asks of its files.
type FileLimits struct {
	Size     int64    // of each file in bytes, or 0 if only the body's limit holds
	SizeText string   // Size as it was written
	Count    int      // 1 unless the field is a slice
	Types    []string // such as image/png and image/*, or nil for any
}

const defaultFileCount = 100

// files reads the upload tag of a field, and refuses a file where none can arrive.
func (b *builder) files(f *Field, name string) {
	tag, tagged := f.Tag.Lookup("upload")
	item, many := f.Shape, f.Shape.Type.Kind() == reflect.Slice && f.Shape.Kind == List
	if many {
		item = item.Elem
	}
	if item != nil && item.Kind == Pointer {
		item = item.Elem
	}
	switch {
	case item == nil || item.Kind != Upload:
		if tagged {
			b.fault(name, boot.Faultf("has an upload tag, but is not a routing.Upload"))
		}
		b.refuseFiles(f.Shape, name)
		return
	case f.Source != Form:
		b.fault(name, boot.Faultf("is a file, which only a form can carry").Fixf(`put it in the input struct with a tag such as form:"file"`))
		return
	}
	f.Files = &FileLimits{Count: 1}
	if many {
		f.Files.Count = defaultFileCount
	}
	for part := range strings.SplitSeq(tag, ",") {
		if key, value, _ := strings.Cut(part, "="); strings.TrimSpace(part) != "" {
			b.fault(name, f.Files.set(strings.TrimSpace(key), strings.TrimSpace(value), many))
		}
	}
}

// refuseFiles looks for a file in a container that a form cannot fill.
func (b *builder) refuseFiles(s *Shape, name string) {
	if s.hasFile() {
		b.fault(name, boot.Faultf("holds files in a %s", s.Type).Fixf("use a form field that is a routing.Upload, a pointer to one, or a slice of them"))
	}
}

// hasFile reports whether s is a file, or a container of files other than a struct.
func (s *Shape) hasFile() bool {
	for seen := map[*Shape]bool{}; s != nil && !seen[s]; s = s.Elem {
		if seen[s] = true; s.Kind == Upload {
			return true
		}
	}
	return false
}

var (
	sizeForm  = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([a-z]*)$`)
	sizeUnits = map[string]float64{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}
	families  = []string{"image/*", "audio/*", "video/*", "text/*", "font/*"}
)

func (l *FileLimits) set(key, value string, many bool) error {
	switch key {
	case "maxsize":
		var size float64
		if parts := sizeForm.FindStringSubmatch(strings.ToLower(value)); parts != nil {
			size, _ = strconv.ParseFloat(parts[1], 64) // the pattern has checked it
			size *= sizeUnits[parts[2]]
		}
		if size < 1 || size > math.MaxInt64/2 {
			return boot.Faultf("has the maxsize %q, which is not a size", value).Fixf("write bytes, or a number with KB, MB, GB, KiB, MiB or GiB")
		}
		l.Size, l.SizeText = int64(size), value
	case "maxcount":
		count, err := strconv.ParseInt(value, 10, 32)
		if !many {
			return boot.Faultf("has a maxcount, but takes one file").Fixf("make it a []routing.Upload")
		} else if err != nil || count < 1 {
			return boot.Faultf("has the maxcount %q, which is not a number above 0", value)
		}
		l.Count = int(count)
	case "types":
		if l.Types = strings.Fields(strings.ToLower(value)); len(l.Types) == 0 {
			return boot.Faultf("lists no types").Fixf("write them with spaces between: types=image/png image/jpeg")
		}
		for _, t := range l.Types {
			if !slices.Contains(families, t) && mimetype.Lookup(t) == nil {
				return boot.Faultf("takes the type %q, which cannot be told from a file's content", t).
					Fixf("name a media type such as image/png, application/pdf or text/plain, or one of %s", strings.Join(families, " "))
			}
		}
	default:
		fault := boot.Faultf("has the unknown upload limit %q", key)
		if fault.Fix = suggest.Hint(key, []string{"maxsize", "maxcount", "types"}); fault.Fix == "" {
			fault.Fix = `write upload:"maxsize=5MiB,maxcount=3,types=image/png image/jpeg"`
		}
		return fault
	}
	return nil
}

// scriptable are the types in which a browser runs scripts.
var scriptable = []string{"text/html", "application/xhtml+xml", "image/svg+xml", "text/xml", "application/xml"}

// Admits reports whether a file of the sniffed type may come. A type covers its own special
// cases, as text/plain does CSV, but one that can carry a script has to be named.
func (l *FileLimits) Admits(sniffed *mimetype.MIME) bool {
	for m := sniffed; m != nil; m = m.Parent() {
		family, _, _ := strings.Cut(m.String(), "/")
		switch {
		case l.Types == nil, slices.ContainsFunc(l.Types, m.Is):
			return true
		case slices.ContainsFunc(scriptable, m.Is):
			return false
		case slices.Contains(l.Types, family+"/*"):
			return true
		}
	}
	return false
}

// SizeMessage words the limit on size. It is empty if there is none.
func (l *FileLimits) SizeMessage() string {
	if l.Size == 0 {
		return ""
	}
	if l.SizeText == strconv.FormatInt(l.Size, 10) {
		return "must be at most " + l.SizeText + " bytes"
	}
	return "must be at most " + l.SizeText
}

// TypeMessage words the limit on types. It is empty if there is none.
func (l *FileLimits) TypeMessage() string {
	if l.Types == nil {
		return ""
	}
	return "must be of type " + strings.Join(l.Types, " or ")
}
