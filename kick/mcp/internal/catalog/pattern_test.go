package catalog

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yosida95/uritemplate/v3"
)

func TestAPatternReadsAURIAsUritemplateDoes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields("a b 1 abc x y x= y= x=1 y=a,b , , / / . ; ;x ;y=2 ? ?x= ?y= & &x= &y= # = %2F %2C %C3%A9 % %4 @ : é /end")
	for expressions := range strings.FieldsSeq(`{x} {x}/{y} {x,y} {x*} {x:2} {x:2}{y} {x}.{y} {+x} {+x}/end {+x,y} {+x*} {#x} {#x,y} {.x} {.x*} {.x,y}
		{/x} {/x*} {/x,y} {/x*}/end {;x} {;x,y} {;x*} {?x} {?x,y} {?x*} {?x*,y} {?x:2} {x}{?y} {+x}{?y} {?x}{&y} {x}/{x} {x}{/y*}{#z}`) {
		template := uritemplate.MustNew("s://" + expressions)
		p, err := newPattern(template.Raw())
		if err != nil {
			t.Fatal(err)
		}
		matches := 0
		for range 1000 {
			uri := "s://"
			for range random.IntN(5) {
				uri += pieces[random.IntN(len(pieces))]
			}
			got, theirs, want := p.match(uri), template.Match(uri), map[string][]string{}
			for name, value := range theirs {
				name, _, _ = strings.Cut(name, ":")
				want[name] = value.V
			}
			if (got == nil) != (theirs == nil) || !maps.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%s reads %s as %q (fits: %t), not %q (%t)", template.Raw(), uri, got, got != nil, want, theirs != nil)
				break
			}
			if len(got) > 0 {
				matches++
			}
		}
		if matches == 0 {
			t.Errorf("no URI gave %s a value", template.Raw())
		}
	}
}

func TestAPatternTakesTheLongestPrefixThatATemplateCanState(t *testing.T) {
	t.Parallel()
	p, err := newPattern("s://{x:9999}")
	if err != nil {
		t.Fatal(err)
	}
	if p.match("s://"+strings.Repeat("a", 1200)) == nil {
		t.Error("a value within the length does not fit")
	}
}
