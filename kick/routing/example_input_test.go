package routing_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// answerTo boots an app with one route, and returns its answer to a request.
func answerTo(route routing.Route, target, body string) string {
	app, err := quiet.Bootstrap(withEvenRule(route))
	if err != nil {
		log.Fatal(err)
	}
	r, w := httptest.NewRequest(route.Method(), target, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "application/json")
	app.ServeHTTP(w, r)
	if err := app.Shutdown(context.Background()); err != nil {
		log.Fatal(err)
	}
	return w.Body.String()
}

func Example_input() {
	type CreateTask struct {
		Project  string `path:"project"`
		DryRun   bool   `query:"dry_run"`
		Title    string `json:"title" validate:"required,max=200" doc:"What needs doing"`
		Priority int    `json:"priority" default:"3" validate:"min=0,max=5"`
	}
	route := routing.Post("/:project", func(_ context.Context, in CreateTask) (string, error) {
		return fmt.Sprintf("%+v", in), nil
	})

	fmt.Println(answerTo(route, "/home?dry_run=true", `{"title":"Sweep"}`))
	fmt.Println(answerTo(route, "/home", `{"title":""}`))
	// Output:
	// {Project:home DryRun:true Title:Sweep Priority:3}
	// {"title":"Unprocessable Entity","status":422,"detail":"title must not be empty","errors":[{"field":"title","message":"must not be empty"}]}
}

func Example_wholeBody() {
	type SetTags struct {
		ID   int      `path:"id"`
		Tags []string `body:"" validate:"max=10,dive,required"`
	}
	route := routing.Put("/:id/tags", func(_ context.Context, in SetTags) (string, error) {
		return fmt.Sprint(in.ID, in.Tags), nil
	})

	fmt.Println(answerTo(route, "/7/tags", `["home","urgent"]`))
	// Output: 7 [home urgent]
}

func ExampleNullable() {
	type Task struct {
		Assignee *string `json:"assignee"`
	}
	type UpdateTask struct {
		Assignee routing.Nullable[string] `json:"assignee" validate:"min=1"`
	}
	task := Task{Assignee: new("ada")}
	route := routing.Patch("/task", func(_ context.Context, in UpdateTask) (Task, error) {
		in.Assignee.Apply(&task.Assignee)
		return task, nil
	})

	fmt.Println(answerTo(route, "/task", `{}`))
	fmt.Println(answerTo(route, "/task", `{"assignee":"bo"}`))
	fmt.Println(answerTo(route, "/task", `{"assignee":null}`))
	// Output:
	// {"assignee":"ada"}
	// {"assignee":"bo"}
	// {"assignee":null}
}

func Example_ownErrors() {
	notFound := routing.MapError(func(err error) *problem.Problem {
		if errors.Is(err, fs.ErrNotExist) {
			return problem.New(http.StatusNotFound, "there is no such report")
		}
		return nil
	})
	route := routing.Get("/report", func(context.Context, routing.None) (string, error) {
		return "", fmt.Errorf("opening reports/7.txt: %w", fs.ErrNotExist)
	}, notFound)

	fmt.Println(answerTo(route, "/report", ""))
	// Output: {"title":"Not Found","status":404,"detail":"there is no such report"}
}
