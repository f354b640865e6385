package validate_test

import (
	"context"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"uuid"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/config"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

// This file takes the types of encoding/json/v2 and of uuid through each way into and out of an app.

// A card shows only the end of its number.
type card struct{ Number string }

func (c card) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteToken(jsontext.String("*" + c.Number[max(0, len(c.Number)-2):]))
}

func (c *card) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if err := jsonv2.UnmarshalDecode(dec, &c.Number); err != nil || len(c.Number) == 6 {
		return err
	}
	return errors.New("a card has six digits")
}

// A pin hides itself by a method on its pointer.
type pin struct{ Digits string }

func (*pin) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteToken(jsontext.String("hidden"))
}

// serve boots an app whose one route, POST at path, is also the tool "run".
func serve[In, Out any](t *testing.T, path string, handle func(In) Out) *kicktest.App {
	t.Helper()
	route := routing.Post(path, func(_ context.Context, in In) (Out, error) { return handle(in), nil }, mcp.Tool{Name: "run", Description: "Runs."})
	return kicktest.New(t, testapp.Modules(route), mcp.Adapter(mcp.Options{Name: "test"}), openapi.Adapter(openapi.Options{}))
}

// schemasOf returns the input and the output schema of an app's one tool.
func schemasOf(t *testing.T, app *kicktest.App) (in, out string) {
	t.Helper()
	tool := expect.Must(app.MCP(kicktest.Modern).SDK.ListTools(t.Context(), nil)).Tools[0]
	return string(expect.Must(json.Marshal(tool.InputSchema))), string(expect.Must(json.Marshal(tool.OutputSchema)))
}

func documentOf(app *kicktest.App) string {
	return string(expect.Must(json.Marshal(app.Get[any]("/openapi.json"))))
}

func refusals(app *kicktest.App, path, body string) string {
	var all []string
	for _, fault := range app.Do(http.MethodPost, path, body).Problem(http.StatusUnprocessableEntity).Errors {
		all = append(all, fault.Field+" "+fault.Message)
	}
	return strings.Join(all, "\n")
}

func bootFault[In, Out any]() error {
	_, err := kick.Bootstrap(testapp.Modules(routing.Post("/x", func(context.Context, In) (out Out, err error) { return out, nil })))
	return err
}

func TestMarshalJSONToWritesItsValueWhereverThatIs(t *testing.T) {
	t.Parallel()
	type wallet struct {
		Card     card
		Pointer  *card
		Promoted struct{ card }
		Nullable routing.Nullable[card]
		List     []card
		Pins     map[string]pin
		Any      any
	}
	c := card{"123456"}
	app := serve(t, "/x", func(routing.None) wallet {
		return wallet{c, &c, struct{ card }{c}, routing.Nullable[card]{Value: c, Sent: true}, []card{c},
			map[string]pin{"a": {"1234"}}, map[string]any{"in": []any{c, pin{"1234"}}}}
	})
	const want = `{"Card":"*56","Pointer":"*56","Promoted":"*56","Nullable":"*56","List":["*56"],"Pins":{"a":"hidden"},"Any":{"in":["*56","hidden"]}}`
	expect.Equal(t, app.Do(http.MethodPost, "/x", nil).Body, want)
	expect.Equal(t, app.MCP(kicktest.Modern).Do("run", "{}").Text, want)
	_, out := schemasOf(t, app)
	expect.NoError(t, validator(expect.Must(schemaFrom(out)))([]byte(want)))
	expect.Lacks(t, out+documentOf(app), `"Number"`, `"Digits"`)

	p := problem.New(http.StatusConflict, "taken")
	p.Extensions = map[string]any{"card": c}
	expect.Contains(t, string(expect.Must(p.MarshalJSON())), `"card":"*56"`)
}

// A grade is a byte that is written as a letter.
type grade uint8

func (g grade) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteToken(jsontext.String(string(rune('A' + g))))
}

func TestASliceOfBytesThatHaveMarshalJSONToIsAList(t *testing.T) {
	t.Parallel()
	type report struct {
		Grades []grade
		Scan   []byte
		Pins   map[string]pin
	}
	app := serve(t, "/x", func(routing.None) report { return report{[]grade{0, 2}, []byte("hi"), map[string]pin{"a": {"1234"}}} })
	const want = `{"Grades":["A","C"],"Scan":"aGk=","Pins":{"a":"hidden"}}`
	expect.Equal(t, app.Do(http.MethodPost, "/x", nil).Body, want)
	_, out := schemasOf(t, app)
	expect.NoError(t, validator(expect.Must(schemaFrom(out)))([]byte(want)))
}

func TestAnUntypedResultFollowsTheMethodsAndTagsOfWhatItHolds(t *testing.T) {
	t.Parallel()
	type open struct {
		ID   int            `json:"id"`
		Rest jsontext.Value `json:",embed"`
	}
	for want, held := range map[string]any{
		`{"id":1,"a":2}`: open{1, jsontext.Value(`{"a":2}`)},
		`["B"]`:          []grade{1},
		`"*56"`:          card{"123456"},
		`"hidden"`:       pin{"1234"},
		`null`:           (*any)(nil),
	} {
		list := []any{1, held}
		for want, app := range map[string]*kicktest.App{
			want:                        serve(t, "/x", func(routing.None) any { return held }),
			`[1,` + want + `]`:          serve(t, "/x", func(routing.None) []any { return list }),
			`{"in":[1,` + want + `]}`:   serve(t, "/x", func(routing.None) map[string]any { return map[string]any{"in": list} }),
			`{"Data":` + want + `}`:     serve(t, "/x", func(routing.None) struct{ Data any } { return struct{ Data any }{held} }),
			`[{"in":[1,` + want + `]}]`: serve(t, "/x", func(routing.None) []map[string]any { return []map[string]any{{"in": list}} }),
		} {
			expect.Equal(t, app.Do(http.MethodPost, "/x", nil).Body, want)
		}
	}
}

func TestAResultThatHoldsItselfFailsTheRequest(t *testing.T) {
	t.Parallel()
	loop := map[string]any{}
	loop["left"], loop["right"] = loop, []any{loop, loop}
	serve(t, "/x", func(routing.None) map[string]any { return loop }).Do(http.MethodPost, "/x", nil).Problem(http.StatusInternalServerError)
}

func schemaFrom(text string) (s *validate.Schema, err error) {
	return s, json.Unmarshal([]byte(text), &s)
}

type unwritable struct{ Secret string }

func (unwritable) MarshalJSONTo(*jsontext.Encoder) error { return errors.New("no") }

func TestAMarshalJSONToThatFailsFailsTheRequest(t *testing.T) {
	t.Parallel()
	app := serve(t, "/x", func(routing.None) []unwritable { return []unwritable{{"hunter2"}} })
	response := app.Do(http.MethodPost, "/x", nil)
	response.Problem(http.StatusInternalServerError)
	expect.Lacks(t, response.Body, "hunter2")
}

func TestUnmarshalJSONFromReadsItsValueFromEverySource(t *testing.T) {
	t.Parallel()
	type input struct {
		Query card   `query:"query"`
		Body  *card  `json:"body"`
		List  []card `json:"list"`
		Spare card   `json:"spare" default:"000000"`
	}
	app := serve(t, "/x", func(in input) []string {
		return []string{in.Query.Number, in.Body.Number, in.List[0].Number, in.Spare.Number}
	})
	const want = `["111111","222222","333333","000000"]`
	expect.Equal(t, app.Do(http.MethodPost, "/x?query=111111", `{"body":"222222","list":["333333"]}`).Body, want)
	expect.Contains(t, app.MCP(kicktest.Modern).Do("run", `{"query":"111111","body":"222222","list":["333333"]}`).Text, want)
	expect.Equal(t, refusals(app, "/x?query=1", `{"body":{"Number":"1"}}`),
		"query is not valid: a card has six digits\nbody is not valid: a JSON object does not fit there")
	in, _ := schemasOf(t, app)
	expect.Contains(t, in, `"body":{"type":"string"}`, `"query":{"type":"string"}`)
	expect.Lacks(t, documentOf(app), `"Number"`)

	type settings struct {
		Card card `env:"CARD"`
	}
	expect.Equal(t, expect.Must(config.Load[settings](config.Options{Vars: map[string]string{"CARD": "444444"}})).Card.Number, "444444")
	_, err := config.Load[settings](config.Options{Vars: map[string]string{"CARD": "hunter2"}})
	expect.Error(t, err, "CARD is not a valid validate_test.card")
}

// A viaV2 decodes itself with encoding/json/v2, whose errors name Go types.
type viaV2 struct{ N int8 }

func (v *viaV2) UnmarshalJSON(data []byte) error { return jsonv2.Unmarshal(data, &v.N) }

func TestAnErrorOfEncodingJSONV2NamesNoGoType(t *testing.T) {
	t.Parallel()
	app := serve(t, "/x", func([]viaV2) routing.None { return routing.None{} })
	expect.Equal(t, refusals(app, "/x", `["a",300]`), "[0] is not valid: a JSON string does not fit there\n[1] is not valid: value out of range")
}

func TestRawValuesAndNumbersPassThroughWithEveryDigit(t *testing.T) {
	t.Parallel()
	type both struct {
		Raw    jsontext.Value `json:"raw"`
		Number json.Number    `json:"number"`
		Any    any            `json:"any"`
	}
	app := serve(t, "/x", func(in both) both { return in })
	const body = `{"raw":{"b":1.0,"a":[9007199254740993]},"number":1.50,"any":9007199254740993}`
	expect.Equal(t, app.Do(http.MethodPost, "/x", body).Body, body)
	expect.Equal(t, app.MCP(kicktest.Modern).Do("run", body).Text, body)
	expect.Equal(t, app.Do(http.MethodPost, "/x", `{}`).Body, `{"raw":null,"number":0,"any":null}`)
}

func TestTheEmbedOptionPromotesAStructWithItsRulesAndWritesAMapsEntries(t *testing.T) {
	t.Parallel()
	type audit struct {
		By  string `json:"by" validate:"required"`
		Dry bool   `query:"dry" json:"dry"`
	}
	type input struct {
		Audit *audit `json:",embed"`
	}
	type output struct {
		Audit audit          `json:",embed"`
		More  map[string]int `json:",embed"`
	}
	app := serve(t, "/x", func(in input) output { return output{*in.Audit, map[string]int{"n": 1}} })
	const want = `{"by":"ada","dry":true,"n":1}`
	expect.Equal(t, app.Do(http.MethodPost, "/x?dry=1", `{"by":"ada"}`).Body, want)
	expect.Equal(t, app.MCP(kicktest.Modern).Do("run", `{"by":"ada","dry":true}`).Text, want)
	expect.Equal(t, refusals(app, "/x", `{}`), "by is required")
	_, out := schemasOf(t, app)
	expect.Equal(t, out, `{"properties":{"by":{"type":"string"},"dry":{"type":"boolean"}},"required":["by","dry"],"type":"object"}`)
}

func TestAJSONTagThatWouldNotWorkAsItReadsStopsBoot(t *testing.T) {
	t.Parallel()
	type either struct {
		Raw    jsontext.Value `json:",embed"`
		Own    card           `json:",embed"`
		Count  int            `json:",embed"`
		Named  Extra          `json:"named,embed"`
		Quoted int            `json:"'a,b'"`
	}
	for _, err := range []error{bootFault[either, routing.None](), bootFault[routing.None, either]()} {
		expect.Error(t, err, `Raw is a jsontext.Value, whose own JSON or text form the json option "embed" would pass over`,
			`Own is a validate_test.card, whose own`, `Count is a int, which the json option "embed" cannot apply to`,
			`Named has both a name and the json option "embed"`, "Quoted has a quote or a backslash in its name")
	}
	type onlyWritten struct {
		Rest    map[string]any `json:",embed"`
		Checked Audited        `json:",embed"`
		Loose   int            `json:"loose,case:ignore"`
		Quoted  *card          `json:"quoted,string"` //nolint:staticcheck // its method may read the option
	}
	expect.NoError(t, bootFault[routing.None, onlyWritten]())
	expect.Error(t, bootFault[onlyWritten, routing.None](), `Rest has the json option "embed" on a map, which Kick supports only in output`,
		`Checked has a Check method, which the json option "embed" does not promote`, `Loose has the json option "case:ignore", but Kick matches names by exact case`,
		"Quoted has the json option \"string\", which Kick cannot pass to its UnmarshalJSONFrom method")
}

const (
	idA = "0198c0de-0000-7000-8000-00000000000a"
	idB = "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5b"
)

func TestAUUIDIsTextInEverySource(t *testing.T) {
	t.Parallel()
	type input struct {
		Path    uuid.UUID         `path:"path" json:"path"`
		Query   []uuid.UUID       `query:"query" json:"query" validate:"unique"`
		Body    uuid.UUID         `json:"body" validate:"required,uuid"`
		Pointer *uuid.UUID        `json:"pointer" validate:"uuid4"`
		Keys    map[uuid.UUID]int `json:"keys"`
	}
	app := serve(t, "/x/:path", func(in input) input { return in })
	members := fmt.Sprintf(`"body":%q,"pointer":%q,"keys":{%[1]q:1}}`, idA, idB)
	whole := fmt.Sprintf(`{"path":%q,"query":[%[1]q,%q],`, idA, idB) + members
	expect.Equal(t, app.Do(http.MethodPost, "/x/"+strings.ToUpper(idA)+"?query="+idA+"&query="+idB, "{"+members).Body, whole)
	expect.Equal(t, app.MCP(kicktest.Modern).Do("run", whole).Text, whole)

	const must = " must be a UUID such as 3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c"
	expect.Equal(t, refusals(app, "/x/7?query=x", `{"body":7,"pointer":"`+idA+`","keys":{"k":1}}`),
		"path"+must+"\nquery[0]"+must+"\nbody"+must+", not a number\nkeys.k has a name that"+must+"\npointer must be a version 4 UUID")
	expect.Equal(t, refusals(app, "/x/"+idA+"?query="+idA+"&query="+idA, `{}`), "query must not hold the same item twice\nbody is required")
	expect.Contains(t, app.MCP(kicktest.Modern).Do("run", `{"path":"7","body":"`+idA+`"}`).Text, "path", must)

	const schema = `{"format":"uuid","type":"string"}`
	in, out := schemasOf(t, app)
	expect.Contains(t, in, `"path":`+schema, `"items":`+schema, `"propertyNames":`+schema, `"required":["path","body"]`)
	expect.Contains(t, out, `"body":`+schema, `"pointer":{"format":"uuid","type":["string","null"]}`)
	expect.Contains(t, documentOf(app), `"name":"path","required":true,"schema":`+schema)

	type settings struct {
		Tenant uuid.UUID `env:"TENANT"`
	}
	expect.Equal(t, expect.Must(config.Load[settings](config.Options{Vars: map[string]string{"TENANT": idA}})).Tenant.String(), idA)
	_, err := config.Load[settings](config.Options{Vars: map[string]string{"TENANT": "7"}})
	expect.Error(t, err, "TENANT"+must)
}

func TestAUUIDCanBeTheWholeBodyAndTheWholeResult(t *testing.T) {
	t.Parallel()
	app := serve(t, "/x", func(id uuid.UUID) uuid.UUID { return id })
	expect.Equal(t, app.Do(http.MethodPost, "/x", `"`+idA+`"`).Body, `"`+idA+`"`)
	expect.Contains(t, app.MCP(kicktest.Modern).Do("run", `{"body":"`+idA+`"}`).Text, idA)
	_, out := schemasOf(t, app)
	expect.Contains(t, out, `"result":{"format":"uuid","type":"string"}`)
}

func TestRulesCompareUUIDsByValueOrStopBoot(t *testing.T) {
	t.Parallel()
	type transfer struct {
		From    uuid.UUID  `json:"from"`
		To      *uuid.UUID `json:"to" validate:"nefield=From"`
		Confirm uuid.UUID  `json:"confirm" validate:"eqfield=From"`
	}
	app := serve(t, "/x", func(transfer) bool { return true })
	const body = `{"from":%q,"to":%q,"confirm":%q}`
	expect.Equal(t, app.Do(http.MethodPost, "/x", fmt.Sprintf(body, idA, idB, idA)).Body, "true")
	expect.Equal(t, refusals(app, "/x", fmt.Sprintf(body, idA, idA, idB)), "to must differ from from\nconfirm must equal from")

	expect.Error(t, faultOf[struct {
		Long  uuid.UUID `validate:"len=36"`
		Later uuid.UUID `validate:"gtfield=Long"`
	}](), `Long is a uuid.UUID, which does not fit the rule "len=36"`, `Later is a uuid.UUID, which the rule "gtfield" cannot compare`)
}
