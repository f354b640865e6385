// Package shape works out, once at boot, how a Go type looks on the wire and which rules
// its fields carry. Decoding, validation, tool arguments and JSON Schema all read that one
// description, so they cannot disagree.
package shape

import (
	"reflect"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/rules"
)

// Kind is a type's form on the wire.
type Kind uint8

// The kinds.
const (
	Any Kind = iota // any JSON value
	Bool
	Int
	Uint
	Float
	Duration // an integer of nanoseconds
	Number   // json.Number
	String
	Bytes    // base64 text
	Time     // RFC 3339 text
	Text     // a type with its own text form
	Custom   // a type with its own JSON form
	Quoted   // Elem, inside a string: the ",string" option
	Upload   // a file of a form
	Pointer  // Elem; null is absent
	Nullable // Elem, or null as a value of its own
	List
	Map
	Struct
)

// A Shape describes one type, in one direction. Shapes of recursive types form cycles.
type Shape struct {
	Type   reflect.Type
	Kind   Kind
	Elem   *Shape     // of Quoted, Pointer, Nullable, List and Map
	Key    *Shape     // of Map
	Fields []*Field   // of Struct
	Wire   jsonx.Kind // of Custom: what its zero value is written as, or 0 if that says nothing

	members  map[string]*Field // the Fields that are members of the JSON object
	checks   bool              // has a Check method
	hidden   bool              // is a secret setting, whose rules check what it reveals
	embedded uintptr           // bytes behind its embedded pointers
}

// Source is the part of a request that fills a field.
type Source uint8

// The sources.
const (
	Member Source = iota // a member of the JSON body
	Path
	Query
	Header
	Cookie
	Form
	Body // the whole body
)

var sourceTags = [...]string{Member: "json", Path: "path", Query: "query", Header: "header", Cookie: "cookie", Form: "form", Body: "body"}

func (s Source) String() string { return sourceTags[s] }

// A Field is one field of a struct, or of a struct embedded in it.
type Field struct {
	Name   string // as callers write it
	GoName string
	Source Source
	Shape  *Shape
	Tag    reflect.StructTag
	Pos    int // in its struct's Fields

	// Required says that input without the field fails, or that output always has it.
	Required bool
	// OmitsNil says that output leaves the field out rather than write a nil as null.
	OmitsNil bool
	Rules    *Rules // nil if it has none
	Default  []byte // as JSON
	Example  []byte // as JSON
	// Files is set on a form field that takes one file or several.
	Files *FileLimits

	label     string // Go names from the outermost struct, for boot errors
	index     []int
	relations []relation
	fallback  reflect.Value // Default, decoded, where one value can serve every request
	inner     bool          // when absent, the fields inside it take their defaults
}

// Rules are the rules on a value, and on its elements and keys.
type Rules struct {
	*rules.Set
	Each, Keys *Rules
}

// Inner returns the rules on elements, or nil.
func (r *Rules) Inner() *Rules {
	if r == nil {
		return nil
	}
	return r.Each
}

// Value returns the shape that s holds, past pointers and Nullable.
func (s *Shape) Value() *Shape {
	for s.Kind == Pointer || s.Kind == Nullable {
		s = s.Elem
	}
	return s
}

// FixedLen returns the length of a List that is a Go array.
func (s *Shape) FixedLen() (n int, fixed bool) {
	if s.Type.Kind() != reflect.Array {
		return 0, false
	}
	return s.Type.Len(), true
}

// Member returns the field that fills the named member of a JSON object, or nil.
func (s *Shape) Member(name []byte) *Field { return s.members[string(name)] }

// memberNames lists the members of a JSON object, in the order of their fields.
func (s *Shape) memberNames() []string {
	var names []string
	for _, f := range s.Fields {
		if f.Source == Member {
			names = append(names, f.Name)
		}
	}
	return names
}

// MayBeString reports whether a JSON string can be a value of s.
func (s *Shape) MayBeString() bool {
	switch s = s.Value(); s.Kind {
	case Any, String, Bytes, Time, Text, Quoted, Upload:
		return true
	case Custom:
		return s.Wire == 0 || s.Wire == jsonx.String
	default:
		return false
	}
}

func (s *Shape) numeric() bool { return s.Kind >= Int && s.Kind <= Number }

// TakesEmpty reports whether "" can be a value of s. Where it cannot, "" in a query, a
// form or a tool's arguments is how callers leave something out.
func (s *Shape) TakesEmpty() bool {
	kind := s.Value().Kind
	return kind == String || kind == Bytes || kind == Any
}

// In returns f within v, a value of its struct, making embedded pointers on the way.
func (f *Field) In(v reflect.Value) reflect.Value {
	for _, i := range f.index {
		v = settle(v).Field(i)
	}
	return v
}

// settle follows v if it is a pointer, giving it something to point to if it has nothing.
func settle(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	if v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return v.Elem()
}

// NullableMark marks routing.Nullable, by being the type of its first field.
// The fields after it are at these positions.
type NullableMark struct{}

const (
	nullableValue = iota + 1
	nullableSent
	nullableNull
)
