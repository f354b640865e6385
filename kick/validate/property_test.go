package validate_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// parse decodes JSON without rounding its numbers.
func parse(data []byte) (doc any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	expect.Must(0, decoder.Decode(&doc))
	return doc
}

// validator checks documents against s as a client would see it: written out and read back.
func validator(s *validate.Schema) func([]byte) error {
	var published jsonschema.Schema
	expect.Must(0, json.Unmarshal(expect.Must(json.Marshal(s)), &published))
	resolved := expect.Must(published.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true}))
	return func(data []byte) error {
		var doc any
		expect.Must(0, json.Unmarshal(bytes.ReplaceAll(data, []byte("1e400"), []byte("1e40")), &doc))
		return resolved.Validate(doc)
	}
}

func TestEncodingAgreesWithEncodingJSON(t *testing.T) {
	t.Parallel()
	g := newGenerator(1) // makes no nil slices or maps, which Kick writes as [] and {}
	for range 3000 {
		both, written := generate[everything](g), generate[onlyWritten](g)
		value := pick[any](g, &both, both.Tree, written, []any{both.Point, both.Number, both.ByLevel, &written})
		var want bytes.Buffer
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		expect.Must(0, encoder.Encode(value))
		if got := string(expect.Must(jsonx.Marshal(value))); got+"\n" != want.String() {
			t.Fatalf("got  %s\nwant %s", got, &want)
		}
	}
}

func TestDecodingAgreesWithEncodingJSON(t *testing.T) {
	t.Parallel()
	g, plan := newGenerator(2), expect.Must(validate.For[everything]())
	for range 1500 {
		value := generate[everything](g)
		data := expect.Must(json.MarshalIndent(&value, "", pick(g, "", "\t", "\r ")))
		sent := bytes.Clone(data)
		var want everything
		expect.Must(0, json.Unmarshal(data, &want))
		if got, err := plan.Decode(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngot  %+v, %v\nwant %+v", data, got, err, want)
		}
		if !bytes.Equal(data, sent) {
			t.Fatalf("Decode changed its input to %s", data)
		}
	}
}

func TestDamagedTextIsBadSyntaxExactlyWhenEncodingJSONSaysSo(t *testing.T) {
	t.Parallel()
	g, plan := newGenerator(3), expect.Must(validate.For[any]())
	for range 20000 {
		data := []byte(`{"first": [1, -2.5e3, true, null, "a\n\u00e9"], "x": {"": [[], {}]}}`)
		for range 1 + g.IntN(2) {
			at := g.IntN(len(data))
			data = slices.Replace(data, at, at+g.IntN(2), []byte(pick(g, "", " ", ",", ":", `"`, `\`, "[", "]", "{", "}", "0", "-", ".", "e", "\n"))...)
		}
		if _, err := plan.Decode(data); (err == nil) != json.Valid(data) {
			t.Fatalf("%s: %v", data, err)
		}
	}
}

type ruledItem struct {
	Name  string `json:"name" validate:"required,max=3"`
	Count uint8  `json:"count" default:"1" validate:"gte=1"`
}

// ruled uses the rules that JSON Schema can state, other than formats, which it does not enforce.
type ruled struct {
	Title   string                   `json:"title" validate:"min=2,max=3"`
	Code    string                   `json:"code" validate:"omitempty,alphanum,len=2"`
	Dotted  *string                  `json:"dotted" validate:"startswith=a."`
	Digits  string                   `json:"digits" validate:"numeric"`
	Colour  string                   `json:"colour" default:"red" validate:"oneof=red ab"`
	Agreed  bool                     `json:"agreed" validate:"eq=true"`
	Flag    bool                     `json:"flag" validate:"required"`
	Small   int8                     `json:"small"`
	Rank    int                      `json:"rank" validate:"gt=0,lt=6"`
	Step    uint                     `json:"step" validate:"oneof=0 2 5"`
	Ratio   float64                  `json:"ratio" validate:"gte=0,lte=2"`
	Wait    time.Duration            `json:"wait" validate:"max=1s"`
	Tags    []string                 `json:"tags" validate:"max=2,unique,dive,gt=1"`
	Pair    [2]int                   `json:"pair" validate:"dive,min=1"`
	Items   []ruledItem              `json:"items" validate:"min=1"`
	Main    ruledItem                `json:"main"`
	Spare   *ruledItem               `json:"spare"`
	Scores  map[string]int           `json:"scores" validate:"max=2,dive,keys,max=3,endkeys,max=5"`
	ByID    map[uint]bool            `json:"by_id"`
	Cleared routing.Nullable[string] `json:"cleared" validate:"oneof=a abc"`
	Any     any                      `json:"any"`
}

func TestSchemaAndDecodeAcceptTheSameValues(t *testing.T) {
	t.Parallel()
	const good = `{"title":"ab","code":"A1","dotted":"a.b","digits":"12","colour":"ab","agreed":true,"flag":false,"small":1,"rank":1,
		"step":2,"ratio":0.5,"wait":5,"tags":["ab","cd"],"pair":[1,2],"items":[{"name":"a","count":2}],"main":{"name":"a"},
		"spare":{"name":"b"},"scores":{"a":1},"by_id":{"7":true},"cleared":null,"any":[1]}`
	g, plan := newGenerator(4), expect.Must(validate.For[ruled]())
	check, accepted := validator(plan.Schema()), 0
	const runs = 4000
	for range runs {
		// No null or "" is put in: Decode can take those as absent, and the schema does not offer that.
		data := expect.Must(json.Marshal(g.mutate(parse([]byte(good)))))
		_, err := plan.Decode(data)
		if bySchema := check(data); (err == nil) != (bySchema == nil) {
			t.Fatalf("%s\nDecode: %v\nschema: %v", data, err, bySchema)
		}
		if err == nil {
			accepted++
		}
	}
	if accepted < runs/10 || accepted > runs*9/10 {
		t.Errorf("%d of %d were accepted, so one side is hardly tested", accepted, runs)
	}
}

func admitsAllThatIsWritten[T any](t *testing.T) {
	t.Parallel()
	g := newGenerator(5)
	g.nils = true
	check := validator((&schema.Writer{Output: true}).Value(expect.Must(shape.Output(reflect.TypeFor[T]())), nil))
	var value T
	for range 400 {
		for _, data := range [][]byte{expect.Must(jsonx.Marshal(value)), expect.Must(jsonx.Marshal(&value))} {
			if err := check(data); err != nil {
				t.Fatalf("%s\n%v", data, err)
			}
		}
		value = generate[T](g)
	}
	if check([]byte(`"text"`)) == nil {
		t.Error("the schema admits anything")
	}
}

func TestOutputSchemasAdmitAllThatIsWritten(t *testing.T) {
	t.Parallel()
	t.Run("every kind", admitsAllThatIsWritten[everything])
	t.Run("a pointer", admitsAllThatIsWritten[*tree])
	t.Run("a list of pointers", admitsAllThatIsWritten[[]*Stamp])
	t.Run("forms that are only written", admitsAllThatIsWritten[struct {
		Own    byPointer
		Owns   map[string]byPointer
		Big    *big.Int
		Twice  **int      `json:",omitempty"`
		When   *time.Time `json:",omitzero"`
		Nested Stamp      `json:",omitempty"`
		Lists  map[string][]*cents
		Ruled  ruledItem
		More   onlyWritten
	}])
}

func TestEncodingDiffersFromEncodingJSONInNilsAndEscapes(t *testing.T) {
	t.Parallel()
	got := expect.Must(jsonx.Marshal([]any{[]int(nil), map[string]int(nil), []byte(nil), "<\u2028>"}))
	if want := "[[],{},\"\",\"<\u2028>\"]"; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
