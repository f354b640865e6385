package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// calendarDay has a JSON form of its own, and inherits a text form that differs from it.
type calendarDay struct{ time.Time }

func (d *calendarDay) UnmarshalJSON(data []byte) (err error) {
	d.Time, err = time.Parse(`"`+time.DateOnly+`"`, string(data))
	return err
}

// gridPoint is an array in JSON, and 1x2 as text.
type gridPoint [2]int

func (p *gridPoint) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*[2]int)(p)) }

func (p *gridPoint) UnmarshalText(text []byte) error {
	if _, err := fmt.Sscanf(string(text), "%dx%d", &p[0], &p[1]); err != nil {
		return errors.New("write it as 1x2")
	}
	return nil
}

func TestATypesOwnJSONFormIsTakenFromEverySource(t *testing.T) {
	t.Parallel()
	type in struct {
		Path  calendarDay `path:"path"`
		Query calendarDay `query:"query"`
		Body  calendarDay `json:"body"`
		At    gridPoint   `query:"at"`
	}
	app := serveTools(t, mcp.Options{}, routing.Post("/:path", func(_ context.Context, in in) (string, error) {
		return fmt.Sprint(in.Path.Day(), in.Query.Day(), in.Body.Day(), in.At), nil
	}, toolNamed("days")))
	const rightForm = " must be a date or time such as 2027-01-31"

	expect.Equal(t, app.Do(http.MethodPost, "/2027-01-02?query=2027-01-03&at=5x6", `{"body":"2027-01-04"}`).Body, "2 3 4 [5 6]")
	expect.Equal(t, app.Do(http.MethodPost, "/2027-02-30?query=02/01/2027&at=5y6", nil).Problem(http.StatusUnprocessableEntity).Detail,
		"path"+rightForm+"; query"+rightForm+"; at is not valid: write it as 1x2")
	eachEraClient(t, app.App, func(_ *testing.T, c toolClient) {
		c.gives("days", `{"path":"2027-01-02","query":"2027-01-03","body":"2027-01-04","at":[5,6]}`, "2 3 4 [5 6]")
		c.fails("days", `{"path":"2027-01-02","body":"02/01/2027"}`, "body"+rightForm)
	})
}

func TestToolFilesAreTheSameInAFormAndAsTheBody(t *testing.T) {
	t.Parallel()
	type form struct {
		ID     string         `path:"id"`
		DryRun bool           `query:"dry_run"`
		File   routing.Upload `form:"the file[]"`
		Pages  []int          `form:"pages"`
		Notify bool           `form:"notify" default:"true"`
	}
	app := serveTools(t, mcp.Options{},
		routing.Post("/form/:id", func(_ context.Context, in form) (string, error) {
			data, err := io.ReadAll(in.File.Content)
			return fmt.Sprintf("%x %s %t %v %t", data, in.ID, in.DryRun, in.Pages, in.Notify), err
		}, toolNamed("form")),
		routing.Post("/raw", func(_ context.Context, in []byte) (string, error) { return fmt.Sprintf("%x", in), nil }, toolNamed("raw")))
	eachEraClient(t, app.App, func(_ *testing.T, c toolClient) {
		for _, file := range []string{`"+/8="`, `"+/8"`, `"-_8="`, `"+/\r\n8=\n"`, `"data:image/png;base64,+/8="`} {
			c.gives("form", `{"id":"a/b","dry_run":true,"the_file":`+file+`,"pages":[1,2],"notify":false}`, "fbff a/b true [1 2] false")
			c.gives("raw", `{"body":`+file+`}`, "fbff")
		}
		for _, file := range []string{`"a.png"`, `1234`, `{}`} {
			c.fails("form", `{"id":"a","the_file":`+file+`}`, `"field":"the_file"`, "base64")
			c.fails("raw", `{"body":`+file+`}`, `"field":"body"`, "base64")
		}
		c.fails("form", `{"id":"a"}`, "the_file is required")
	})
}

func TestToolNumbersJoinedByCommasAreToldToBeAnArray(t *testing.T) {
	t.Parallel()
	app := serveTools(t, mcp.Options{}, routing.Post("/", echoInput[searchInput], toolNamed("body")), routing.Get("/", echoInput[queryInput], toolNamed("query")))
	eachEraClient(t, app.App, func(_ *testing.T, c toolClient) {
		c.fails("body", `{"ids":"1,2"}`, "ids must be an array, not a string")
		c.fails("query", `{"ids":"1,2"}`, "ids must be an array, not a string")
	})
}
