package console

import (
	"cmp"
	"embed"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/kick/problem"
)

//go:embed page
var page embed.FS

// mediaTypes stands in for package mime, which believes the Windows registry about scripts.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
}

func servePage(c echo.Context) error {
	name := cmp.Or(c.Param("file"), "index.html")
	data, err := page.ReadFile("page/" + name)
	if err != nil {
		return problem.New(http.StatusNotFound, "the console has no such file")
	}
	return c.Blob(http.StatusOK, mediaTypes[path.Ext(name)], data)
}

// describe answers with the app as it is now, since tools can come and go.
func (c *console) describe(e echo.Context) error {
	app := inspect.Of(c.app)
	app.OpenAPI = nil
	return e.JSON(http.StatusOK, app)
}
