package fromecho_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/recipes/fromecho"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

func TestRoutesAtEveryStageAreServedTogether(t *testing.T) {
	t.Parallel()
	app := kicktest.New(t, []kick.Module{fromecho.Module}, mcp.Adapter(mcp.Options{Name: "library"}))
	for request, want := range map[string]string{
		"GET /authors/1": "author 1", "DELETE /books/2": "deleted 2", "GET /shelves/3": "shelf 3", "GET /books/4": `{"id":4}`,
		"GET /nothing": `{"message":"Not Found"}`,
	} {
		method, path, _ := strings.Cut(request, " ")
		if res := app.Do(method, path, nil); strings.TrimSpace(res.Body) != want || res.Header.Get("X-Library") != "1" {
			t.Errorf("%s gave %+v", request, res)
		}
	}
	app.Do(http.MethodGet, "/books/0", nil).Problem(http.StatusUnprocessableEntity)
	if book := app.MCP(kicktest.Modern).Call[fromecho.Book]("get_book", `{"id":5}`); book.ID != 5 {
		t.Errorf("the tool gave %+v", book)
	}
}
