package inject

import (
	"reflect"

	"github.com/kickgo/kickgo/internal/boot"
)

// Maker returns a function that runs a constructor of T which is outside the graph, such as
// that of an adapter's options.
func Maker[T any](site boot.Site, constructor any) func(*Container) (T, error) {
	provider := Construct(site, constructor, reflect.TypeFor[T]())
	return func(c *Container) (made T, err error) {
		value, err := c.Call(provider)
		if err == nil {
			made = value.Interface().(T)
		}
		return made, err
	}
}
