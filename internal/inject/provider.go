package inject

import (
	"cmp"
	"fmt"
	"reflect"

	"go.uber.org/dig"

	"github.com/kickgo/kickgo/internal/boot"
)

// A Provider says how to make one value.
type Provider struct {
	site        boot.Site
	key         key
	label       string
	module      string
	constructor reflect.Value
	fault       error
	payload     any
	reports     bool // its constructor's errors are faults in their own words
	kept        bool // built even if only a replaced provider needed it
}

type key struct {
	typ  reflect.Type
	name string
}

func (k key) String() string {
	if k.name != "" {
		return fmt.Sprintf("%s named %q", k.typ, k.name)
	}
	return k.typ.String()
}

var errorType = reflect.TypeFor[error]()

// Construct returns a provider of constructor's result, as the type as unless that is nil.
func Construct(site boot.Site, constructor any, as reflect.Type) Provider {
	fn := reflect.ValueOf(constructor)
	p := Provider{site: site, constructor: fn}
	if fn.Kind() != reflect.Func || fn.IsNil() {
		p.fault = site.Faultf("a constructor must be a function, not %T", constructor).
			Fixf("pass the function without calling it, or give a finished value to di.Value")
		return p
	}
	p.label = cmp.Or(boot.FuncOf(constructor).Name, "the constructor")
	t := fn.Type()
	if n := t.NumOut(); n == 0 || n > 2 || t.Out(0) == errorType || n == 2 && t.Out(1) != errorType || dig.IsOut(t.Out(0)) {
		p.fault = site.Faultf("%s is a %s, but a constructor returns T or (T, error)", p.label, t)
		return p
	}
	if p.key.typ = cmp.Or(as, t.Out(0)); !t.Out(0).AssignableTo(p.key.typ) {
		p.fault = site.Faultf("%s returns %s, which is not a %s", p.label, t.Out(0), as).Fixf("%s", lacks(t.Out(0), as))
	}
	return p
}

func lacks(t, want reflect.Type) string {
	if want.Kind() != reflect.Interface {
		return ""
	}
	if reflect.PointerTo(t).Implements(want) {
		return fmt.Sprintf("*%s is: return a pointer", t)
	}
	for method := range want.Methods() {
		if _, ok := t.MethodByName(method.Name); !ok && method.IsExported() {
			return "it lacks the method " + method.Name
		}
	}
	return "a method has another signature"
}

// Value returns a provider of v.
func Value[T any](site boot.Site, v T) Provider {
	p := Construct(site, func() T { return v }, nil)
	p.label = "di.Value"
	return p.Kept()
}

// Reporting returns p under another label, as a provider whose constructor words its own faults.
func (p Provider) Reporting(label string) Provider {
	p.label, p.reports = label, true
	return p
}

// Kept returns p as a provider that no override drops.
func (p Provider) Kept() Provider {
	p.kept = true
	return p
}

// Carry returns a provider that only brings payload to whoever reads an app's overrides.
func Carry(site boot.Site, payload any) Provider {
	return Provider{site: site, payload: payload, fault: site.Faultf("an override belongs in Config.Overrides, not among providers")}
}

// Payload returns what was given to [Carry].
func (p Provider) Payload() any { return p.payload }

// Type returns the type that p provides, which is nil if p is faulty.
func (p Provider) Type() reflect.Type { return p.key.typ }

// Named returns p under a name.
func (p Provider) Named(name string) Provider {
	p.key.name = name
	return p
}
