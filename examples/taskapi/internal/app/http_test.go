package app_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
)

func TestATaskIsCreatedReadChangedAndDeleted(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		plain := func(body string) string { return regexp.MustCompile(`,"etag":"[^"]+"|\n`).ReplaceAllString(body, "") }
		body := func(method, path string, sent any) string { return plain(ada.Do(method, path, sent).Body) }
		equal(t, body(http.MethodGet, tasks.Path, nil), `{"data":[],"meta":{"limit":20,"has_more":false,"page":1,"pages":0,"total":0}}`)

		created := ada.Do(http.MethodPost, tasks.Path, `{"title":"Tea"}`)
		equal(t, created.Status, http.StatusCreated)
		equal(t, plain(created.Body), `{"id":1,"title":"Tea","priority":3,"tags":[],"due":null,"done":false}`)
		path := created.Header.Get("Location")

		for _, step := range []struct{ patch, want string }{
			{`{"priority":0,"tags":["a,b","é"],"due":"2027-02-28","done":true}`, `{"id":1,"title":"Tea","priority":0,"tags":["a,b","é"],"due":"2027-02-28","done":true}`},
			{`{"title":"Milk"}`, `{"id":1,"title":"Milk","priority":0,"tags":["a,b","é"],"due":"2027-02-28","done":true}`},
			{`{"due":null,"tags":[],"done":false}`, `{"id":1,"title":"Milk","priority":0,"tags":[],"due":null,"done":false}`},
		} {
			equal(t, body(http.MethodPatch, path, step.patch), step.want)
			equal(t, body(http.MethodGet, path, nil), step.want)
		}

		equal(t, ada.Do(http.MethodDelete, path, nil).Status, http.StatusNoContent)
		ada.Do(http.MethodGet, path, nil).Problem(http.StatusNotFound)
		ada.Do(http.MethodDelete, path, nil).Problem(http.StatusNotFound)
		equal(t, create(ada, fields{"title": "Its id is not reused"}).ID, 2)
	})
}

func TestBadInputNamesItsField(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		task := create(ada, fields{"title": strings.Repeat("é", 200)})
		for field, bodies := range map[string][]fields{
			"title":    {{"title": ""}, {"title": " \t"}, {"title": strings.Repeat("x", 201)}},
			"priority": {{"title": "x", "priority": 6}, {"title": "x", "priority": -1}},
			"due":      {{"title": "x", "due": "02/01/2027"}, {"title": "x", "due": "2027-02-30"}, {"title": "x", "due": ""}},
			"tags[1]":  {{"title": "x", "tags": []string{"a", ""}}},
		} {
			for _, body := range bodies {
				equal(t, ada.Do(http.MethodPost, tasks.Path, body).Problem(422).Errors[0].Field, field)
				equal(t, ada.Do(http.MethodPatch, pathOf(task), body).Problem(422).Errors[0].Field, field)
			}
		}
		equal(t, ada.Get[tasks.Page](tasks.Path).Data, []tasks.Task{task})
	})
}
