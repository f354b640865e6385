package shape

import (
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
)

// This file refuses what looks as if it had an effect, and would have none.

// refuseIdleTags looks at a struct that decodes itself, whose fields Kick never sees.
func (b *builder) refuseIdleTags(t reflect.Type, field string) {
	if !b.input() || t.Kind() != reflect.Struct {
		return
	}
	for _, sf := range reflect.VisibleFields(t) {
		for _, key := range slices.Concat([]string{"validate", "default"}, sourceTags[Path:Form]) {
			if _, ok := sf.Tag.Lookup(key); ok {
				b.fault(field, boot.Faultf("is a %s, which decodes itself, so the %s tag on its field %s has no effect", t, key, sf.Name).
					Fixf("drop its UnmarshalJSON, UnmarshalJSONFrom or UnmarshalText method (an embedded type may bring one), or drop the tag"))
				return
			}
		}
	}
}

// refuseIdleChecks looks for an embedded Check that Go would not promote, or would call on nil.
func (b *builder) refuseIdleChecks(s *Shape, prefix string) {
	for _, sf := range embeddedIn(s.Type, nil) {
		switch {
		case !sf.Anonymous && reflect.PointerTo(indirect(sf.Type)).Implements(checker):
			b.fault(prefix+sf.Name, boot.Faultf(`has a Check method, which the json option "embed" does not promote`).Fixf("embed it as Go does, with no field name"))
		case sf.Type.Kind() == reflect.Pointer && sf.Type.Implements(checker):
			b.fault(prefix+sf.Name, boot.Faultf("is an embedded pointer with a Check method, which could be called on nil").Fixf("embed it by value"))
		case !s.checks && reflect.PointerTo(sf.Type).Implements(checker):
			b.fault(prefix+sf.Name, boot.Faultf("has a Check method that would not run, since another Check is in its way").
				Fixf("give %s a Check method that calls it", s.Type))
		}
	}
}

// refuseForeignTags looks for the words of other libraries that would change a field's source.
func (b *builder) refuseForeignTags(c candidate, field string, request bool) {
	if name, ok := c.Tag.Lookup("param"); ok && request && c.Source == Member {
		b.fault(field, boot.Faultf("has echo's param tag, so the body would fill it").Fixf("write path:%q", name))
	}
}
