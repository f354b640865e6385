package shape

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
)

// A candidate is a field that may yet be hidden by another of its name.
type candidate struct {
	*Field
	typ      reflect.Type
	options  []string
	tagged   bool
	indirect bool // promoted through an embedded pointer
}

// structure lists a struct's fields as encoding/json does. Only the fields of a request's
// own struct can name a source.
func (b *builder) structure(s *Shape, prefix string, request bool) {
	all := b.candidates(s.Type, prefix, nil, nil, request)
	s.members = map[string]*Field{}
	if b.input() {
		s.checks, s.embedded = reflect.PointerTo(s.Type).Implements(checker), embeddedSize(s.Type)
		b.refuseIdleChecks(s, prefix)
	}
	for _, c := range all {
		name := prefix + c.GoName
		if rival := c.hiddenBy(all); rival != nil {
			if b.input() && len(rival.index) == len(c.index) && rival.tagged == c.tagged && slices.Compare(rival.index, c.index) < 0 {
				b.fault(name, boot.Faultf("has the %s name %q, as field %s does", c.Source, c.Name, rival.GoName))
			}
			continue
		}
		b.refuseForeignTags(c, name, request)
		b.refuseUnreadTag(c, name)
		f := c.Field
		f.Pos, f.Shape, f.label = len(s.Fields), b.shape(c.typ, name), name
		if slices.Contains(c.options, "string") && f.Source == Member {
			f.Shape = quote(f.Shape)
		}
		s.Fields = append(s.Fields, f)
		if f.Source == Member {
			s.members[f.Name] = f
		}
		if b.input() {
			if source, _ := b.source(f.Tag, name); !request && source != Member && f.Tag.Get("json") == "" {
				b.fault(name, boot.Faultf("has a %s tag inside the body, where it has no effect", source).
					Fixf("move it to the input struct, or embed its struct there"))
			}
			continue
		}
		f.OmitsNil = slices.Contains(c.options, "omitempty") || slices.Contains(c.options, "omitzero")
		f.Required = !f.OmitsNil && !c.indirect
	}
	if b.input() {
		b.later = append(b.later, s)
	}
}

func (b *builder) candidates(t reflect.Type, prefix string, index []int, outer []reflect.Type, request bool) []candidate {
	var all []candidate
	for sf := range t.Fields() {
		c := candidate{Field: &Field{GoName: sf.Name, Tag: sf.Tag, index: slices.Concat(index, sf.Index)}, typ: sf.Type}
		tag := b.nameTag(sf.Tag)
		if request {
			c.Source, tag = b.source(sf.Tag, sf.Name)
		}
		name, options := splitTag(tag)
		c.Name, c.tagged, c.options = cmp.Or(name, sf.Name), name != "", options
		if c.Source == Body {
			c.Name = "body"
		}
		embedded, indirect := indirect(sf.Type), sf.Type.Kind() == reflect.Pointer
		byOption := c.Source == Member && sf.IsExported() && slices.Contains(options, "embed")
		promotes := (sf.Anonymous || byOption) && embedded.Kind() == reflect.Struct
		switch {
		case byOption && (!b.admitsEmbed(c, embedded, prefix+sf.Name) || !promotes): // a map's entries are further members, which output schemas allow
		case tag == "-" && c.Source == Member, promotes && (embedded == t || slices.Contains(outer, embedded)) && !c.tagged:
		case promotes && !c.tagged && c.Source == Member:
			if indirect && !sf.IsExported() && b.input() {
				b.fault(sf.Name, boot.Faultf("is an embedded pointer to an unexported struct, which cannot be filled").Fixf("embed it by value"))
				continue
			}
			for _, inner := range b.candidates(embedded, prefix, c.index, append(outer, t), request) {
				inner.indirect = inner.indirect || indirect
				all = append(all, inner)
			}
		case sf.IsExported() || promotes && !b.input():
			all = append(all, c)
		case b.input() && (c.tagged || c.Source != Member):
			b.fault(sf.Name, boot.Faultf("has a %s tag but is unexported, so it cannot be filled", c.Source).Fixf("start its name with a capital"))
		}
	}
	return all
}

// source returns where a field comes from, and the value of the tag that says so.
// A json tag beside another source only names the field in output.
func (b *builder) source(tag reflect.StructTag, field string) (Source, string) {
	source, value := Member, tag.Get("json")
	for other := Path; other <= Body; other++ {
		if v, ok := tag.Lookup(other.String()); ok {
			if source != Member {
				b.fault(field, boot.Faultf("has both a %s and a %s tag", source, other).Fixf("a field has one source: keep one"))
			}
			source, value = other, v
		}
	}
	return source, value
}

// hiddenBy returns a field of the same name that is shallower, or as deep and no less tagged.
func (c candidate) hiddenBy(all []candidate) *candidate {
	for i, rival := range all {
		if rival.Field == c.Field || rival.Source != c.Source || rival.Name != c.Name {
			continue
		}
		if deeper := len(c.index) - len(rival.index); deeper > 0 || deeper == 0 && (rival.tagged || !c.tagged) {
			return &all[i]
		}
	}
	return nil
}

func quote(s *Shape) *Shape {
	switch s.Kind {
	case Bool, Int, Uint, Float, Duration, Number, String:
		return &Shape{Type: s.Type, Kind: Quoted, Elem: s}
	case Pointer:
		if s.Elem != nil && s.Elem.Kind != Pointer {
			return &Shape{Type: s.Type, Kind: Pointer, Elem: quote(s.Elem)}
		}
	}
	return s
}
