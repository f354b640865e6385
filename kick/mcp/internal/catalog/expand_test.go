package catalog

import (
	"strings"
	"testing"

	"github.com/yosida95/uritemplate/v3"
)

func TestExpandWritesASCIIAsUritemplateDoes(t *testing.T) {
	t.Parallel()
	values := uritemplate.Values{"x": uritemplate.String(`a b+/\[%~`), "none": uritemplate.String(""), "list": uritemplate.List("a,", "b")}
	for op := range strings.SplitSeq(" + # . / ; ? &", " ") {
		for list := range strings.FieldsSeq("x x:2 none absent list list* absent,x,none,list*") {
			template := uritemplate.MustNew("s://{" + op + list + "}/end")
			if want, _ := template.Expand(values); expand(template.Raw(), values) != want {
				t.Errorf("%s gives %s, want %s", template.Raw(), expand(template.Raw(), values), want)
			}
		}
	}
}
