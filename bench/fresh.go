package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// A source makes up data. One that has the same seed makes the same.
type source struct{ *rand.Rand }

func fresh(seed int) source {
	return source{rand.New(rand.NewPCG(2027, uint64(seed)))} //nolint:gosec // it must be repeatable
}

// words has other scripts, and characters that JSON escapes, in about one of every three.
var words = strings.Split("walnut,desk,lamp,linen,spare,cable,with,for,the,and,large,matte,oak,set,of,two,kettle,wool,grey,shelf,"+
	`crème,Größe,żółty,чайник,緑茶,هدية,🎁,27",R&D,<new>,C:\docs,end.`+"\n", ",")

func (s source) pick(from ...string) string { return from[s.IntN(len(from))] }

// text returns size bytes of words.
func (s source) text(size int) string {
	var text strings.Builder
	for word := s.pick(words...); text.Len()+len(word) < size; word = s.pick(words...) {
		text.WriteString(word + " ")
	}
	return text.String() + strings.Repeat(".", size-text.Len())
}

func (s source) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", s.Uint32(), s.IntN(1<<16), s.IntN(1<<12), s.IntN(1<<12), s.Int64N(1<<48))
}

func (s source) time() time.Time {
	return time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(s.Int64N(3e10)) * time.Millisecond)
}

// png returns size bytes that begin as a picture does, and compress as badly.
func (s source) png(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(s.UintN(256)) //nolint:gosec // it fits
	}
	copy(data, "\x89PNG\r\n\x1a\n")
	return data
}

func (s source) order(lines int) Order {
	return Order{
		ID: s.uuid(), Currency: s.pick("EUR", "GBP", "JPY", "USD"), Placed: s.time(),
		Customer: Customer{s.pick("Zoë O'Neill", "山田 花子", "Ngozi Okafor"), fmt.Sprintf("buyer+%d@mail.example.com", s.IntN(1e6))},
		Lines:    many(lines, s.line),
	}
}

func (s source) line() Line {
	line := Line{
		Product: s.uuid(), Title: s.text(20 + s.IntN(40)), Quantity: 1 + s.IntN(12),
		Price: float64(1+s.IntN(50_000)) / 100, Shipping: s.pick("post", "courier", "pickup"),
	}
	if s.IntN(2) == 0 {
		line.Deliver = new(s.time())
	}
	if s.IntN(3) == 0 {
		line.Options = map[string]string{"colour": s.pick("blue", "écru"), "engraving": s.text(16)}
	}
	return line
}

func many[T any](n int, one func() T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = one()
	}
	return all
}
