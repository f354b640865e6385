package routing_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

type lineItem struct {
	Name string `json:"name" validate:"required"`
}

func TestInputBodyFaultsHaveTheirOwnStatuses(t *testing.T) {
	t.Parallel()
	const good, sendJSON = `{"items":[{"name":"é"}]}`, "; send it with the header Content-Type: application/json"
	runInputCases(t, routing.Post("/x", echoInput[struct {
		Items []lineItem `json:"items"`
	}]), []inputCase{
		{"a BOM and CRLF", "POST /x", "", "\ufeff" + good + "\r\n", good},
		{"a media type in capitals", "POST /x", "Content-Type: Application/JSON; charset=UTF-8", good, good},
		{"a JSON suffix", "POST /x", "Content-Type: application/merge-patch+json", good, good},
		{"cut short", "POST /x", "", `{"items":`, "400 the body is not valid JSON: it ends too early (line 1, column 10)"},
		{"trailing data", "POST /x", "", `{}x`, "400 the body is not valid JSON: unexpected text after the value (line 1, column 3)"},
		{"too many bytes", "POST /x", "", strings.Repeat(" ", 1<<20) + "{}", "413 the body is larger than the limit of 1048576 bytes"},
		{"too many values", "POST /x", "", `{"items":[` + strings.Repeat("{},", 1<<17) + "{}]}", "413 the body holds more than 131072 JSON values"},
		{"curl -d", "POST /x", "Content-Type: application/x-www-form-urlencoded", good, "415 the body came as application/x-www-form-urlencoded" + sendJSON},
		{"no media type", "POST /x", "Content-Type: ", good, "415 the body came with no media type" + sendJSON},
		{"UTF-16", "POST /x", "", "\xff\xfe{\x00}\x00", "415 the body is not in UTF-8, which JSON must be; save or send it as UTF-8"},
		{"compressed", "POST /x", "Content-Encoding: gzip", "\x1f\x8b\x08", "415 the body is compressed; send it without Content-Encoding"},
		{"a nested rule", "POST /x", "", `{"items":[{}]}`, "422 items[0].name is required"},
		{"not an object", "POST /x", "", `null`, "422 body must be an object, not null"},
	})
}

func TestInputCanBeTheWholeBody(t *testing.T) {
	t.Parallel()
	runInputCases(t, routing.Post("/:id", echoInput[struct {
		ID    int        `path:"id"`
		Items []lineItem `body:"" validate:"min=1"`
	}]), []inputCase{
		{"an array", "POST /1", "", `[{"name":"a"}]`, `{"ID":1,"Items":[{"name":"a"}]}`},
		{"a rule on an item", "POST /1", "", `[{}]`, "422 [0].name is required"},
		{"a rule on the body", "POST /1", "", `[]`, "422 body must have at least 1 item"},
	})
	runInputCases(t, routing.Post("/x", echoInput[[]int]), []inputCase{
		{"an input that is no struct", "POST /x", "", `[1]`, `[1]`},
		{"which is required", "POST /x", "", nil, "422 body is required"},
	})
	runInputCases(t, routing.Post("/x", echoInput[[]byte]), []inputCase{{"raw bytes", "POST /x", "Content-Type: image/png", "\x89PNG", `"iVBORw=="`}})
}

func TestInputCanBeAForm(t *testing.T) {
	t.Parallel()
	const form, multipart = "Content-Type: application/x-www-form-urlencoded", "Content-Type: multipart/form-data; boundary=b"
	part := func(disposition string) string {
		return "--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\nAda\r\n--b--\r\n"
	}
	runInputCases(t, routing.Post("/x", echoInput[struct {
		Name string `form:"name" validate:"max=5"`
		Age  int    `form:"age" default:"1"`
	}]), []inputCase{
		{"unknown and empty fields", "POST /x?age=9", form, "name=A+b&age=&csrf=t", `{"Name":"A b","Age":1}`},
		{"a BOM", "POST /x", form, "\ufeffname=Ada", `{"Name":"Ada","Age":1}`},
		{"rules", "POST /x", form, "name=Adelaide&age=x", "422 age must be an integer | name must have at most 5 characters"},
		{"multipart", "POST /x", multipart, part(`name="name"`), `{"Name":"Ada","Age":1}`},
		{"a file for a text field", "POST /x", multipart, part(`name="name"; filename="a.txt"`), "422 name must be text, not a file"},
		{"JSON sent as a form", "POST /x", form, "{\n \"name\": \"Ada\"}", "415 the body is JSON, but this route takes a form: name=value&name=value"},
		{"JSON", "POST /x", "", `{}`, "415 the body came as application/json; send it with the header " + form},
	})
}

func TestInputLimitHoldsWithoutADeclaredLength(t *testing.T) {
	t.Parallel()
	app := kicktest.NewWith(t, quiet, withEvenRule(routing.Post("/x", echoInput[[]byte], routing.BodyLimit(2000))))
	for size, want := range map[int]int{2000: http.StatusOK, 2001: http.StatusRequestEntityTooLarge} {
		w := httptest.NewRecorder()
		app.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/x", io.MultiReader(strings.NewReader(strings.Repeat("x", size)))))
		if w.Code != want {
			t.Errorf("%d bytes: got %d, want %d", size, w.Code, want)
		}
	}
}

func TestInputBindingLeavesTheExactBytesReadable(t *testing.T) {
	t.Parallel()
	const body = "{ \"name\" : \"\\u0061\" }\r\n"
	runInputCases(t, routing.Post("/x", func(ctx context.Context, _ lineItem) (string, error) {
		var all []byte
		for range 2 {
			if _, err := routing.Body(ctx); err != nil {
				return "", err
			}
			data, err := io.ReadAll(routing.Request(ctx).Body)
			if all = append(all, data...); err != nil {
				return "", err
			}
		}
		return string(all), nil
	}), []inputCase{{"twice", "POST /x", "", body, body + body}})
}

func TestInputFromTheQueryLeavesAnUploadUnread(t *testing.T) {
	t.Parallel()
	type input struct {
		Name string `query:"name"`
	}
	upload := strings.NewReader(strings.Repeat("x", 100<<10))
	app := kicktest.NewWith(t, quiet, withEvenRule(routing.Post("/x", func(context.Context, input) (int, error) { return upload.Len(), nil })))
	w := httptest.NewRecorder()
	app.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/x?name=a", upload))
	if w.Body.String() != "102400" {
		t.Errorf("bytes still unread when the handler ran: %s", w.Body)
	}
}
