package shape

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/kickgo/kickgo/internal/boot"
)

// splitTag parts a json tag. As under encoding/json, an option ends where its word does.
func splitTag(tag string) (name string, options []string) {
	name, rest, _ := strings.Cut(tag, ",")
	for option := range strings.SplitSeq(rest, ",") {
		after := strings.TrimLeftFunc(option, func(r rune) bool { return r == '_' || r == ':' || unicode.IsLetter(r) || unicode.IsNumber(r) })
		options = append(options, strings.TrimSuffix(option, after))
	}
	return name, options
}

// Embeds reports whether sf is embedded, by Go or by the json option embed.
func Embeds(sf reflect.StructField) bool {
	_, options := splitTag(sf.Tag.Get("json"))
	return sf.Anonymous || sf.IsExported() && slices.Contains(options, "embed")
}

// embeddedIn lists the embedded fields of t, at any depth.
func embeddedIn(t reflect.Type, outer []reflect.Type) (all []reflect.StructField) {
	if t.Kind() != reflect.Struct || slices.Contains(outer, t) {
		return nil
	}
	for sf := range t.Fields() {
		if Embeds(sf) {
			all = append(append(all, sf), embeddedIn(indirect(sf.Type), append(outer, t))...)
		}
	}
	return all
}

// admitsEmbed checks the option embed on c, a field of type t or *t.
func (b *builder) admitsEmbed(c candidate, t reflect.Type, field string) bool {
	var fault *boot.Fault
	switch isMap := t.Kind() == reflect.Map && t.Key().Kind() == reflect.String && !anyForm.at(t.Key()); {
	case c.tagged:
		fault = boot.Faultf(`has both a name and the json option "embed"`).Fixf("keep one")
	case anyForm.at(t):
		fault = boot.Faultf(`is a %s, whose own JSON or text form the json option "embed" would pass over`, t).
			Fixf("give it a name instead, or embed a struct or a map that has no such methods")
	case isMap && b.input():
		fault = boot.Faultf(`has the json option "embed" on a map, which Kick supports only in output`).
			Fixf("give it a name, or use routing.IgnoreUnknown and read the other members from routing.Body")
	case !isMap && t.Kind() != reflect.Struct:
		fault = boot.Faultf(`is a %s, which the json option "embed" cannot apply to`, t).Fixf("embed a struct or, in output, a map with string keys")
	default:
		return true
	}
	b.fault(field, fault)
	return false
}

// refuseUnreadTag looks for the parts of a json tag that would not work as they read.
func (b *builder) refuseUnreadTag(c candidate, field string) {
	if c.Source == Member && strings.ContainsAny(c.Name, "\\'\"`") {
		b.fault(field, boot.Faultf("has a quote or a backslash in its name, which encoding/json does not read as part of one").Fixf("write the name without it"))
	}
	for _, option := range c.options {
		switch t := indirect(c.typ); {
		case strings.HasPrefix(option, "format:"):
			b.fault(field, boot.Faultf("has the json option %q, which encoding/json does not support", option).
				Fixf("give the field a type with its own text or JSON form"))
		case option == "case:ignore" && b.input():
			b.fault(field, boot.Faultf("has the json option %q, but Kick matches names by exact case, as schemas do", option).Fixf("drop the option"))
		case option == "string" && c.Source == Member && b.input() && b.kind(t) == Custom && reflect.PointerTo(t).Implements(fromDecoder):
			b.fault(field, boot.Faultf("has the json option %q, which Kick cannot pass to its UnmarshalJSONFrom method", option).
				Fixf("drop the option, and have the method read a string"))
		}
	}
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
