package shape

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kickgo/kickgo/internal/suggest"
	"github.com/kickgo/kickgo/kick/problem"
)

// maxFaults is the most faults that one answer lists.
const maxFaults = 100

// A Decoder fills and checks one input, and gathers its faults under the names that the
// caller used. The zero value is ready.
type Decoder struct {
	// IgnoreUnknown skips members that no field takes, instead of refusing them.
	IgnoreUnknown bool

	faults []problem.FieldError
	count  int // of faults, listed or not

	largest int   // JSON value so far, in bytes
	spent   int64 // bytes allocated for lists, maps and pointers

	depth int
	near  [4]step // most paths fit here, on the stack
	far   []step
}

// A step leads from a value into an element or, if its index is negative, a member.
type step struct {
	name  string
	index int
}

func (d *Decoder) enter(name string, index int) {
	if d.depth < len(d.near) {
		d.near[d.depth] = step{name, index}
	} else {
		d.far = append(d.far[:d.depth-len(d.near)], step{name, index})
	}
	d.depth++
}

func (d *Decoder) leave() { d.depth-- }

// fail records a fault in the current value. It returns false, for its caller to pass on.
func (d *Decoder) fail(message string) bool {
	if d.count++; d.count > maxFaults {
		return false
	}
	d.faults = append(d.faults, problem.FieldError{Field: d.path(), Message: message})
	return false
}

// path names the current value. A very deep one loses its middle, so that an answer stays
// small however its request was nested.
func (d *Decoder) path() string {
	const ends = 16
	var path strings.Builder
	for i := 0; i < d.depth; i++ {
		if i == ends && d.depth > 2*ends {
			path.WriteString("…")
			i = d.depth - ends
		}
		var s step
		if i < len(d.near) {
			s = d.near[i]
		} else {
			s = d.far[i-len(d.near)]
		}
		if s.index >= 0 {
			path.WriteString("[" + strconv.Itoa(s.index) + "]")
			continue
		}
		if i > 0 {
			path.WriteByte('.')
		}
		path.WriteString(cmp.Or(Clip(s.name), `""`))
	}
	return path.String()
}

// Fail records a fault in the named field of the current value.
func (d *Decoder) Fail(field, message string) {
	if field == "" {
		d.fail(message)
		return
	}
	d.enter(field, -1)
	d.fail(message)
	d.leave()
}

// Err returns the faults as a 422, or nil.
func (d *Decoder) Err() error {
	if d.count == 0 {
		return nil
	}
	for i := range d.faults {
		if d.faults[i].Field == "" {
			d.faults[i].Field = "body"
		}
	}
	p := problem.Invalid(d.faults...)
	if d.count > maxFaults {
		p.Detail += fmt.Sprintf(" (only the first %d faults are listed)", maxFaults)
	}
	return p
}

// Full reports that further faults would not be listed.
func (d *Decoder) Full() bool { return d.count > maxFaults }

// Unknown words the fault of a name that is not one of names, where noun says what they name.
func Unknown(noun, name string, names []string) string {
	const listed = 20
	message := "is not a known " + noun
	switch hint := suggest.Hint(name, names); {
	case hint != "":
		return message + "; " + hint
	case len(names) == 0:
		return message + "; there are none"
	case len(names) <= listed:
		return message + "; the " + noun + "s are " + strings.Join(names, ", ")
	}
	return message
}

// Clip shortens a caller's text before it is quoted back.
func Clip(text string) string {
	const longest = 100
	if len(text) <= longest {
		return text
	}
	end := longest
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// noun names a value of s in a message.
func (s *Shape) noun() string {
	switch s = s.Value(); s.Kind {
	case Bool:
		return "true or false"
	case Int, Uint:
		return "an integer"
	case Duration:
		return "an integer number of nanoseconds"
	case Float, Number:
		return "a number"
	case String, Text:
		if s.Type == uuidType {
			return "a UUID such as 3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c"
		}
		return "a string"
	case Bytes:
		return "a base64 string"
	case Time:
		return "an RFC 3339 time such as 2027-01-31T15:04:05Z"
	case Quoted:
		return "a string that holds " + s.Elem.noun()
	case List:
		return "an array"
	case Map, Struct:
		return "an object"
	default:
		return "a value"
	}
}
