package catalog

import "github.com/kickgo/kickgo/internal/input"

// A limit is how large a message may be.
type limit struct {
	bytes  int64
	values int
}

// MessageLimit returns the most bytes that a message may need: the largest body of any
// item, as base64 if it is raw, and room for the envelope.
func (c *Catalog) MessageLimit() int64 { return c.current().limit.bytes }

// ValueLimit returns the most JSON values that a message may need. An item that takes files or
// raw bytes does not raise it, however large they are.
func (c *Catalog) ValueLimit() int { return c.current().limit.values }

func messageLimit(all [kinds]map[string]*Item) limit {
	const least = 1 << 20 // leaves room for the client's answers, where no item takes much
	const envelope = 64 << 10
	var largest, largestJSON int64 = least, least
	for _, items := range all {
		for _, item := range items {
			if item.Action == nil { // one of search mode's, or on a boot that is failing
				continue
			}
			size := item.Action.ArgumentLimit()
			largest = max(largest, size)
			if plan := item.Action.Route.Plan; plan == nil || plan.Encoding == input.JSON {
				largestJSON = max(largestJSON, size)
			}
		}
	}
	return limit{largest + envelope, input.MaxValues(largestJSON + envelope)}
}
