package routing_test

import (
	"context"
	"encoding/json"
	"math/big"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/kickgo/kickgo/kick/routing"
)

type search struct {
	Text  *string        `query:"s"`
	Tags  []string       `query:"t[]"`
	Count *int16         `query:"n"`
	IDs   []uint64       `query:"i"`
	Ratio *float64       `query:"f"`
	Done  *bool          `query:"b"`
	Wait  *time.Duration `query:"w"`
}

// FuzzQuery holds binding to docs/input.md, as carried out with net/url, math/big and strconv.
func FuzzQuery(f *testing.F) {
	var got search
	app := appWith(f, routing.Get("/", func(_ context.Context, in search) (none, error) { got = in; return none{}, nil }))
	f.Add("s=a+b%2B&s=a%20b%2b&t[]=&t%5B%5D=x,y&other")
	f.Add("n=-32768&i=18446744073709551615&i=&i=1.0e1&f=.5")
	f.Add("b=On&w=1h30m&n=")

	f.Fuzz(func(t *testing.T, query string) {
		if decoded, _ := url.PathUnescape(query); longExponent.MatchString(query + " " + decoded) { // math/big would work out every digit
			t.Skip()
		}
		got = search{}
		r, w := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil), httptest.NewRecorder()
		r.URL.RawQuery = query
		app.ServeHTTP(w, r)
		if want, status := readSearch(query); w.Code != status || status == http.StatusNoContent && !reflect.DeepEqual(got, want) {
			t.Errorf("got %d %+v %s\nwant %d %+v", w.Code, got, w.Body, status, want)
		}
	})
}

func readSearch(query string) (s search, status int) {
	values, err := url.ParseQuery(query)
	if err != nil {
		return s, http.StatusBadRequest
	}
	good := true
	text := func(text string) (string, bool) { return text, utf8.ValidString(text) }
	filled := func(name string) []string {
		return slices.DeleteFunc(values[name], func(text string) bool { return text == "" })
	}
	if slices.Equal(values["t[]"], []string{""}) {
		values.Del("t[]")
	}
	s.Text, s.Tags = readOne(&good, values["s"], text), readAll(&good, values["t[]"], text)
	s.Count = readOne(&good, filled("n"), func(text string) (int16, bool) {
		n, err := strconv.ParseInt(wholeNumber(text), 10, 16)
		return int16(n), err == nil
	})
	s.IDs = readAll(&good, filled("i"), func(text string) (uint64, bool) {
		n, err := strconv.ParseUint(wholeNumber(text), 10, 64)
		return n, err == nil
	})
	s.Ratio = readOne(&good, filled("f"), func(text string) (float64, bool) {
		text = strings.TrimSpace(text)
		n, err := strconv.ParseFloat(text, 64)
		return n, err == nil && (plainDecimal.MatchString(text) || isJSONNumber(text))
	})
	s.Done = readOne(&good, filled("b"), func(text string) (bool, bool) {
		at := slices.Index([]string{"true", "1", "on", "yes", "false", "0", "off", "no"}, strings.ToLower(strings.TrimSpace(text)))
		return at < 4, at >= 0
	})
	s.Wait = readOne(&good, filled("w"), func(text string) (time.Duration, bool) {
		if d, err := time.ParseDuration(text); err == nil {
			return d, true
		}
		n, err := strconv.ParseInt(wholeNumber(text), 10, 64)
		return time.Duration(n), err == nil && isJSONNumber(text)
	})
	if !good {
		return s, http.StatusUnprocessableEntity
	}
	return s, http.StatusNoContent
}

var (
	plainInteger = regexp.MustCompile(`^[-+]?\d+$`)
	plainDecimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)$`)
	longExponent = regexp.MustCompile(`[eE][-+]?\d{4}`)
)

func isJSONNumber(text string) bool {
	return json.Valid([]byte(text)) && strings.Trim(text, "+-.eE0123456789") == ""
}

// wholeNumber returns the plain digits of a number that is whole, or "".
func wholeNumber(text string) string {
	if text = strings.TrimSpace(text); plainInteger.MatchString(text) || isJSONNumber(text) {
		if n, ok := new(big.Rat).SetString(text); ok && n.IsInt() {
			return n.Num().String()
		}
	}
	return ""
}

func readAll[T any](good *bool, texts []string, read func(string) (T, bool)) (all []T) {
	for _, text := range texts {
		value, ok := read(text)
		all, *good = append(all, value), *good && ok
	}
	return all
}

func readOne[T any](good *bool, texts []string, read func(string) (T, bool)) *T {
	all := readAll(good, slices.Compact(texts), read)
	if *good = *good && len(all) <= 1; all == nil {
		return nil
	}
	return &all[0]
}
