package shape

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// anyOf decodes n as encoding/json would, but keeps a number as json.Number where a float64
// would change its digits.
func anyOf(n jsonx.Node) any {
	switch n.Kind() {
	case jsonx.Object:
		members := make(map[string]any, n.Len())
		for _, member := range n.Children() {
			members[string(member.Name())] = anyOf(member)
		}
		return members
	case jsonx.Array:
		items := make([]any, n.Len())
		for i, item := range n.Children() {
			items[i] = anyOf(item)
		}
		return items
	case jsonx.String:
		return string(n.Text())
	case jsonx.Number:
		const exactDigits = 15
		text := string(n.Raw())
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || len(text) > exactDigits && (math.Abs(f) >= 1<<53 || strconv.FormatFloat(f, 'f', -1, 64) != text) {
			return json.Number(text)
		}
		return f
	case jsonx.Null:
		return nil
	default:
		return n.Kind() == jsonx.True
	}
}
