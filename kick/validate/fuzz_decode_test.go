package validate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/validate"
)

// FuzzDecode holds the decoder of JSON bodies to encoding/json, but for the differences in docs/input.md.
// It reads a value as one member of an object, or with a member past the last as the whole document.
func FuzzDecode(f *testing.F) {
	plan := expect.Must(validate.For[everything]())
	var members map[string]json.RawMessage
	expect.Must(0, json.Unmarshal(expect.Must(json.Marshal(generate[everything](newGenerator(6)))), &members))
	names := sortedKeys(members)
	for i, name := range names {
		f.Add(uint(i), []byte(members[name]))
	}
	f.Add(uint(len(names)), []byte(`{"small":1.0e1, "text":"\ud83d\ude00\n", "any":[9007199254740993,{"":null}], "by_number":{"-1":""}}`))
	f.Add(uint(len(names)), []byte(`{"quoted":"5 "}`))
	lenient := regexp.MustCompile(`\d[.eE]|-0|"quoted.*:\s*".*[ \\]`) // Kick takes 1.0 for an integer, and white space under ",string"

	f.Fuzz(func(t *testing.T, member uint, data []byte) {
		if member %= uint(len(names) + 1); member < uint(len(names)) {
			data = fmt.Appendf(nil, `{%q:%s}`, names[member], data)
		}
		got, err := plan.Decode(data)
		p, refused := problem.From(err)
		text := bytes.TrimPrefix(data, []byte("\ufeff"))
		switch isJSON := json.Valid(text); {
		case err != nil && !refused, refused && p.Status >= http.StatusInternalServerError, !isJSON && (!refused || p.Status != http.StatusBadRequest):
			t.Fatalf("got %+v, %v", got, err)
		case refused:
			return
		}

		var want everything
		if err := json.Unmarshal(text, &want); err != nil && !lenient.Match(text) {
			t.Fatalf("got %+v, but encoding/json says: %v", got, err)
		} else if err == nil {
			rounded := got
			rounded.Any = nil
			if json.Unmarshal(expect.Must(json.Marshal(got.Any)), &rounded.Any) == nil && !reflect.DeepEqual(rounded, want) {
				t.Fatalf("got  %+v\nwant %+v", got, want)
			}
		}
		if got.Raw == nil { // which is written as null
			got.Raw = json.RawMessage("0")
		}
		got.Clear.Sent = true
		if written, err := json.Marshal(got); err == nil {
			if _, err := plan.Decode(written); err != nil {
				t.Fatalf("%s, as encoding/json writes it, is refused: %v", written, err)
			}
		}
	})
}
