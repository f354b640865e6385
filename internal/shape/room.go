package shape

import (
	"fmt"
	"reflect"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// A count of values does not bound memory, since each {} can ask for a large struct. So what one
// input is decoded into may take leastRoom bytes, or roomPerByte times its JSON if that is more.
const leastRoom, roomPerByte = 32 << 20, 32

// notice has the room follow the size of the input, which is the largest value that d is given.
func (d *Decoder) notice(n jsonx.Node) { d.largest = max(d.largest, len(n.Raw())) }

// afford takes the room for count values of size bytes each, before they are allocated.
func (d *Decoder) afford(count int, size uintptr) bool {
	need, room := int64(count)*int64(size), max(leastRoom, roomPerByte*int64(d.largest)) //nolint:gosec // no type is that large
	if d.spent+need > room {
		return d.fail(fmt.Sprintf("takes the input over the limit of %d bytes in memory; send fewer items", room))
	}
	d.spent += need
	return true
}

// admits reports whether a list or a map may have count items of size bytes each.
func (d *Decoder) admits(r *Rules, count int, size uintptr) bool {
	if r != nil {
		if message := r.TooMany(count); message != "" {
			return d.fail(message)
		}
	}
	return d.afford(count, size)
}

// embeddedSize returns how much the embedded pointers of the struct t can point to.
func embeddedSize(t reflect.Type) (size uintptr) {
	for _, sf := range embeddedIn(t, nil) {
		if name, _ := splitTag(sf.Tag.Get("json")); name == "" && sf.Type.Kind() == reflect.Pointer {
			size += sf.Type.Elem().Size()
		}
	}
	return size
}
