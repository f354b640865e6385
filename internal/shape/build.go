package shape

import (
	"encoding/json"
	"errors"
	"reflect"
	"time"
	"uuid"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/rules"
	"github.com/kickgo/kickgo/kick/problem"
)

// Input describes t as JSON that is read and checked.
func Input(t reflect.Type, engine *rules.Engine) (*Shape, error) {
	b := builder{engine: engine, shapes: map[reflect.Type]*Shape{}}
	s := b.shape(t, t.String())
	b.refuseFiles(s, t.String())
	return b.done(s)
}

// Request is like Input, but the fields of t may also come from the path, the query and
// the other parts of a request. A t that is not a struct is the whole body.
func Request(t reflect.Type, engine *rules.Engine) (*Shape, error) {
	b := builder{engine: engine, shapes: map[reflect.Type]*Shape{}}
	root := &Shape{Type: t, Kind: Struct}
	if t.Kind() == reflect.Pointer && b.kind(t.Elem()) == Struct {
		root.Type = t.Elem()
	}
	if b.kind(root.Type) == Struct {
		b.structure(root, "", true)
	} else {
		root.Fields = []*Field{{Name: "body", GoName: "body", Source: Body, Shape: b.shape(t, "body")}}
		root.Fields[0].Required = root.Fields[0].Shape.Kind != Pointer
		b.files(root.Fields[0], "body")
	}
	return b.done(root)
}

// Output describes t as JSON that is written.
func Output(t reflect.Type) (*Shape, error) {
	b := builder{shapes: map[reflect.Type]*Shape{}}
	return b.done(b.shape(t, t.String()))
}

type builder struct {
	engine *rules.Engine // nil for output
	shapes map[reflect.Type]*Shape
	later  []*Shape // structs whose tags are still to be read, which needs every shape whole
	faults []error

	settings bool // see Settings
}

func (b *builder) input() bool { return b.engine != nil }

func (b *builder) done(s *Shape) (*Shape, error) {
	for len(b.later) > 0 {
		b.constrainAll(b.later[0])
	}
	return s, errors.Join(b.faults...)
}

// fault records what is wrong with a field. The faults in err complete "field X".
func (b *builder) fault(field string, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			b.fault(field, part)
		}
	} else if f, ok := errors.AsType[*boot.Fault](err); ok {
		b.faults = append(b.faults, boot.Faultf("field %s %w", field, f.Err).Fixf("%s", f.Fix))
	}
}

func (b *builder) shape(t reflect.Type, field string) *Shape {
	if s, ok := b.shapes[t]; ok {
		return s
	}
	s := &Shape{Type: t, Kind: b.kind(t)}
	b.shapes[t] = s
	switch s.Kind {
	case Pointer, List:
		s.Elem = b.shape(t.Elem(), field)
	case Nullable:
		s.Elem = b.shape(t.Field(nullableValue).Type, field)
	case Map:
		s.Elem, s.Key = b.shape(t.Elem(), field), b.key(t.Key(), field)
	case Struct:
		b.structure(s, field+".", false)
	case Custom:
		s.Wire = zeroKind(t)
		b.refuseIdleTags(t, field)
	case Text:
		s.hidden = b.settings && t.Implements(reflect.TypeFor[revealer]())
		b.refuseIdleTags(t, field)
	case Upload:
		if !b.input() {
			b.fault(field, boot.Faultf("holds a routing.Upload, which has no JSON form").Fixf("to send a file, return a routing.File"))
		}
	case Any:
		if t.Kind() != reflect.Interface && !b.marshalsByPointer(t) || b.input() && t.NumMethod() > 0 {
			b.fault(field, boot.Faultf("holds a %s, which has no JSON form", t).Fixf(`change its type, or leave it out with json:"-"`))
		}
	}
	return s
}

var checker = reflect.TypeFor[selfChecker]()

type selfChecker interface{ Check() []problem.FieldError }

var uuidType = reflect.TypeFor[uuid.UUID]()

var knownKinds = map[reflect.Type]Kind{
	reflect.TypeFor[time.Time]():     Time,
	reflect.TypeFor[time.Duration](): Duration,
	reflect.TypeFor[json.Number]():   Number,
}

func (b *builder) kind(t reflect.Type) Kind {
	if kind, ok := knownKinds[t]; ok {
		return kind
	}
	switch {
	case t.Kind() == reflect.Pointer:
		return Pointer
	case t.Kind() == reflect.Interface:
		return Any
	case t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[NullableMark]():
		return Nullable
	case t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[UploadMark]():
		return Upload
	case b.input() && readsJSON.at(t), !b.input() && writesJSON.of(t):
		return Custom
	case b.marshalsByPointer(t):
		return Any // its method runs only where the value has an address
	case b.input() && readsText.at(t), !b.input() && writesText.of(t):
		return Text
	}
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return Int
	case zero.CanUint():
		return Uint
	case zero.CanFloat():
		return Float
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && b.kind(t.Elem()) == Uint:
		return Bytes
	}
	return plainKinds[t.Kind()]
}

var plainKinds = map[reflect.Kind]Kind{
	reflect.Bool: Bool, reflect.String: String, reflect.Slice: List, reflect.Array: List, reflect.Map: Map, reflect.Struct: Struct,
}

func (b *builder) marshalsByPointer(t reflect.Type) bool {
	return !b.input() && (writesJSON.at(t) && !writesJSON.of(t) || writesText.at(t) && !writesText.of(t))
}

// key describes a map's key, for which encoding/json looks only at a text form.
func (b *builder) key(t reflect.Type, field string) *Shape {
	switch zero := reflect.Zero(t); {
	case b.input() && readsText.at(t), !b.input() && writesText.of(t):
		return &Shape{Type: t, Kind: Text}
	case zero.CanInt():
		return &Shape{Type: t, Kind: Int}
	case zero.CanUint():
		return &Shape{Type: t, Kind: Uint}
	case t.Kind() != reflect.String:
		b.fault(field, boot.Faultf("is a map with %s keys, which JSON cannot name", t).Fixf("use strings or integers as keys"))
	}
	return &Shape{Type: t, Kind: String}
}
