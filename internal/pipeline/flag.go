package pipeline

import (
	"errors"
	"maps"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
)

// A Flag is known by its address.
type Flag struct {
	Name string
	Site boot.Site // unknown for those below
}

// A Setting switches a flag on or off.
type Setting struct {
	Flag  *Flag
	On    bool
	Value any
}

// The flags that the pipeline itself reads.
var (
	Builtin        = &Flag{Name: "kick.builtin"}
	SkipMiddleware = &Flag{Name: "kick.skip-middleware"}
	IgnoreUnknown  = &Flag{Name: "kick.ignore-unknown"}
)

// Public is auth.Public, which routing.NewFlag also gives for its name.
var Public = &Flag{Name: "auth.public"}

// Setting returns the narrowest setting of flag on r, which is off if there is none.
func (r *Route) Setting(flag *Flag) Setting {
	for _, e := range slices.Backward(r.Meta.entries) {
		switch s, ok := e.Value.(Setting); {
		case !ok:
		case s.Flag == flag:
			return s
		case r.Engine != nil && flag != nil && s.Flag != nil && s.Flag.Name == flag.Name:
			r.Engine.clashes.LoadOrStore(flag.Name, [2]*Flag{flag, s.Flag})
		}
	}
	return Setting{}
}

// Has reports whether flag is on for r.
func (r *Route) Has(flag *Flag) bool { return r.Setting(flag).On }

// FlagClashes reports the names that two flags share, of those that routes have or were asked for
// so far. Setting one of such a pair would do nothing for code that looks for the other.
func (e *Engine) FlagClashes() error {
	pairs, first := map[string][2]*Flag{}, map[string]*Flag{}
	for _, r := range e.Routes() {
		for _, s := range All[Setting](r) {
			switch flag := s.Value.Flag; {
			case flag == nil:
			case first[flag.Name] == nil:
				first[flag.Name] = flag
			case first[flag.Name] != flag:
				pairs[flag.Name] = [2]*Flag{first[flag.Name], flag}
			}
		}
	}
	for name, pair := range e.clashes.Range {
		pairs[name.(string)] = pair.([2]*Flag)
	}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		faults = append(faults, clash(pairs[name][0], pairs[name][1]))
	}
	return errors.Join(faults...)
}

func clash(first, second *Flag) error {
	if second.Site.File == "" {
		first, second = second, first
	}
	other := "one of Kick's own"
	if first.Site.File != "" {
		other = "the one from " + first.Site.String()
	}
	return second.Site.Faultf("the flag %q has the name of %s, but is another flag", second.Name, other).
		Fixf("use one variable for both, or give this one another name")
}
