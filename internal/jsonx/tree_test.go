package jsonx_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// valueOf returns what encoding/json makes of n, if it keeps numbers as text.
func valueOf(n jsonx.Node) any {
	switch n.Kind() {
	case jsonx.Object:
		members := map[string]any{}
		for _, member := range n.Children() {
			members[string(member.Name())] = valueOf(member)
		}
		return members
	case jsonx.Array:
		items := make([]any, n.Len())
		for i, item := range n.Children() {
			items[i] = valueOf(item)
		}
		return items
	case jsonx.String:
		return string(n.Text())
	case jsonx.Number:
		return json.Number(n.Raw())
	case jsonx.Null:
		return nil
	}
	return n.Kind() == jsonx.True
}

func TestATreeHoldsWhatEncodingJSONReads(t *testing.T) {
	t.Parallel()
	const document = ` {"a":[1,-2.5e+3,true,null,[],{}],"b\\":{"\"c":"\b\f\n\r\t\/\\\"","d":[false ,0 ]},"\u00e9":"é\ud83d\uDE00\u0000]}"} `
	const alphabet = "{}[]\",:\\ \n\x00\xff01-eud8tn"
	random, valid := rand.New(rand.NewPCG(1, 2)), 0
	for n := range 30000 {
		data := []byte(document)
		for range n % 4 {
			at := random.IntN(len(data))
			data = slices.Replace(data, at, at+random.IntN(2), []byte{alphabet[random.IntN(len(alphabet))]}[:random.IntN(2)]...)
		}
		tree, err := jsonx.Parse(data, 100)
		if strict := jsonx.Unmarshal(data, new(jsonx.Raw)); (err == nil) != (strict == nil) {
			t.Fatalf("%q: Parse says %v, and Unmarshal %v", data, err, strict)
		} else if err != nil {
			continue
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(valueOf(tree.Root()), want) || !bytes.Equal(tree.Root().Raw(), bytes.TrimSpace(data)) {
			t.Fatalf("%q is %#v, not %#v: %v", data, valueOf(tree.Root()), want, err)
		}
		tree.Release()
		valid++
	}
	if valid < 10000 {
		t.Errorf("only %d documents were valid", valid)
	}
}
