package routing_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

var quiet = kick.Config{Logger: slog.New(slog.DiscardHandler)}

func withEvenRule(routes ...routing.Route) []kick.Module {
	return []kick.Module{{
		Name:        "input",
		Controllers: table(routes).AtRoot(),
		Rules:       []validate.Rule{validate.NewRule("even", "must be even", func(n int) bool { return n%2 == 0 })},
	}}
}

// echoInput answers with its input as JSON.
func echoInput[In any](_ context.Context, in In) (json.RawMessage, error) { return json.Marshal(in) }

// An inputCase is a request, and the input that the handler sees or the status and faults.
type inputCase struct {
	name, request string
	header        string // name: value
	body          any
	want          string
}

func runInputCases(t *testing.T, route routing.Route, cases []inputCase) {
	t.Helper()
	app := kicktest.NewWith(t, quiet, withEvenRule(route))
	for _, tt := range cases {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			caller := app.In(t)
			if name, value, ok := strings.Cut(tt.header, ": "); ok {
				caller = caller.WithHeader(name, value)
			}
			method, path, _ := strings.Cut(tt.request, " ")
			res := caller.Do(method, path, tt.body)
			got := res.Body
			if res.Status >= 400 {
				p := res.Problem(res.Status)
				var faults []string
				for _, f := range p.Errors {
					faults = append(faults, f.Field+" "+f.Message)
				}
				if faults == nil {
					faults = []string{p.Detail}
				}
				got = fmt.Sprint(res.Status, " ", strings.Join(faults, " | "))
			}
			if got != tt.want {
				t.Errorf("\n got %.500s\nwant %s", got, tt.want)
			}
		})
	}
}

func TestInputFieldsHaveOneSourceEach(t *testing.T) {
	t.Parallel()
	type input struct {
		ID     int64  `path:"id" json:"id"`
		DryRun bool   `query:"dry_run" json:",omitzero"`
		Key    string `header:"x-key" json:",omitzero"`
		Theme  string `cookie:"theme" json:",omitzero"`
		Title  string `json:"title,omitzero" validate:"max=3"`
		Pairs  int    `json:"pairs,omitzero" validate:"even"`
	}
	runInputCases(t, routing.Put("/:id", echoInput[input]), []inputCase{
		{"a path keeps its digits", "PUT /9007199254740993", "", nil, `{"id":9007199254740993}`},
		{"a query beside a body", "PUT /1?dry_run=true", "", `{"title":"a"}`, `{"id":1,"DryRun":true,"title":"a"}`},
		{"a header in any case", "PUT /1", "X-KEY: k", nil, `{"id":1,"Key":"k"}`},
		{"a cookie", "PUT /1", "Cookie: a=b; theme=dark", nil, `{"id":1,"Theme":"dark"}`},
		{"the query fills no other source", "PUT /1?id=2&title=a&theme=b", "", nil, `{"id":1}`},
		{"the body fills no other source", "PUT /1", "", `{"id":2,"dry_run":true}`,
			"422 id belongs in the path, not in the body | dry_run belongs in the query, not in the body"},
		{"faults from every source at once", "PUT /x?dry_run=maybe", "", `{"title":"long","pairs":1,"titel":1}`,
			`422 id must be an integer | dry_run must be true or false | titel is not a known field; did you mean "title"? | ` +
				"title must have at most 3 characters | pairs must be even"},
	})
	runInputCases(t, routing.Put("/:id", echoInput[*input], routing.IgnoreUnknown), []inputCase{
		{"IgnoreUnknown skips, and still fills nothing", "PUT /1", "", `{"id":2,"titel":"a"}`, `{"id":1}`},
	})
	runInputCases(t, routing.Post("/x", echoInput[struct {
		DryRun bool `query:"dry_run"`
	}]), []inputCase{
		{"a query field in an unread body", "POST /x", "", `{"dry_run":true}`, "422 dry_run belongs in the query, not in the body"},
		{"any other unread body", "POST /x?dry_run=1", "", `not JSON`, `{"DryRun":true}`},
	})
}

func TestInputFromTheQueryIsReadAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	type input struct {
		Size   *int           `query:"page[size]" json:",omitzero" validate:"min=1"`
		Open   bool           `query:"open" json:",omitzero"`
		Ratio  float64        `query:"ratio" json:",omitzero"`
		Tags   []string       `query:"tag" json:",omitzero"`
		Ns     []int          `query:"n" json:",omitzero" validate:"dive,min=1"`
		Since  time.Time      `query:"since" json:",omitzero"`
		Wait   time.Duration  `query:"wait" json:",omitzero"`
		Filter map[string]int `query:"filter" json:",omitzero"`
	}
	runInputCases(t, routing.Get("/x", echoInput[input]), []inputCase{
		{"brackets in a name", "GET /x?page%5Bsize%5D=5", "", nil, `{"Size":5}`},
		{"a sent zero is checked", "GET /x?page[size]=0", "", nil, "422 page[size] must be at least 1"},
		{"an empty number is absent", "GET /x?page[size]=&n=&since=", "", nil, `{}`},
		{"a checkbox", "GET /x?open=On", "", nil, `{"Open":true}`},
		{"a bare fraction", "GET /x?ratio=.5", "", nil, `{"Ratio":0.5}`},
		{"NaN", "GET /x?ratio=NaN", "", nil, "422 ratio must be a number"},
		{"a comma does not split text", "GET /x?tag=a,b&tag=c", "", nil, `{"Tags":["a,b","c"]}`},
		{"numbers joined by commas", "GET /x?n=1,2", "", nil, "422 n must be repeated for each item, not joined by commas"},
		{"an item at fault", "GET /x?n=1&n=0&n=x", "", nil, "422 n[1] must be at least 1 | n[2] must be an integer"},
		{"two values for one", "GET /x?open=1&open=0", "", nil, "422 open is given more than once, with different values"},
		{"an unescaped offset", "GET /x?since=2027-01-31T15:04:05+01:00", "", nil, `{"Since":"2027-01-31T15:04:05+01:00"}`},
		{"an ambiguous date", "GET /x?since=02/01/2027", "", nil, "422 since must be an RFC 3339 time such as 2027-01-31T15:04:05Z"},
		{"a duration", "GET /x?wait=1ms", "", nil, `{"Wait":1000000}`},
		{"an object", `GET /x?filter={"a":1}`, "", nil, `{"Filter":{"a":1}}`},
		{"another encoding", "GET /x?tag=%E9", "", nil, "422 tag[0] must be UTF-8 text"},
		{"a bad escape", "GET /x?tag=50%", "", nil, `400 the query string is not valid: invalid URL escape "%"`},
	})
}

func TestInputTellsAbsentFromZero(t *testing.T) {
	t.Parallel()
	type input struct {
		Limit  int  `query:"limit" default:"20"`
		Agreed bool `json:"agreed" validate:"required"`
		Notify bool `json:"notify" default:"true"`
	}
	runInputCases(t, routing.Post("/x", echoInput[input]), []inputCase{
		{"zeros are kept", "POST /x?limit=0", "", `{"agreed":false,"notify":false}`, `{"Limit":0,"agreed":false,"notify":false}`},
		{"defaults fill the rest", "POST /x", "", `{"agreed":true}`, `{"Limit":20,"agreed":true,"notify":true}`},
		{"a required bool is left out", "POST /x", "", `{}`, "422 agreed is required"},
		{"no body has no members", "POST /x", "", nil, "422 agreed is required"},
	})
}

func TestInputMistakesStopBootAndNameTheRouteAndField(t *testing.T) {
	t.Parallel()
	type deep struct {
		A struct {
			B struct {
				C struct {
					D struct {
						E *struct {
							Far int `default:"1"`
						}
					}
				}
			}
		}
	}
	for want, route := range map[string]routing.Route{
		`POST /x: field Title has the unknown rule "requird"`: routing.Post("/x", echoInput[struct {
			Title string `validate:"requird"`
		}]),
		`GET /:id: field ID takes the path parameter "ID", which the pattern lacks` + "\n  did you mean \"id\"?": routing.Get("/:id", echoInput[struct {
			ID int `path:"ID"`
		}]),
		`GET /x: field N has the default "0", but it must be at least 1`: routing.Get("/x", echoInput[struct {
			N int `query:"n" default:"0" validate:"min=1"`
		}]),
		"field ID has a default, but a path parameter is never absent": routing.Get("/:id", echoInput[struct {
			ID int `path:"id" default:"1"`
		}]),
		"field Far has a default, which would overwrite the stored value": routing.Patch("/x", echoInput[deep]),
		"field Q is part of the body, which a GET does not have":          routing.Get("/x", echoInput[struct{ Q string }]),
		"field N has both a query and a header tag": routing.Get("/x", echoInput[struct {
			N int `query:"n" header:"N"`
		}]),
		`field B has the query name "n", as field A does`: routing.Get("/x", echoInput[struct {
			A, B int `query:"n"`
		}]),
		"field A (form) and field B (json) cannot share the body": routing.Post("/x", echoInput[struct {
			A int `form:"a"`
			B int `json:"b"`
		}]),
		"field ID has echo's param tag": routing.Put("/:id", echoInput[struct {
			ID int `param:"id" json:"id"`
		}]),
		"field Host takes the Host header": routing.Get("/x", echoInput[struct {
			Host string `header:"host"`
		}]),
		"so the path tag on its field ID has no effect": routing.Put("/:id", echoInput[struct {
			time.Time
			ID int `path:"id"`
		}]),
	} {
		_, err := quiet.Bootstrap(withEvenRule(route))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "input_test.go:") {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}
