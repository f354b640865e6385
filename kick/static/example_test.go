package static_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"testing/fstest"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/static"
)

func Example() {
	files := fstest.MapFS{ // or an embed.FS, or os.DirFS
		"dist/index.html":        {Data: []byte("<h1>Tasks</h1>")},
		"dist/assets/app.3f9.js": {Data: []byte("start()")},
	}
	site := static.Adapter(static.Options{Files: files, Dir: "dist", SPA: true, Immutable: []string{"assets"}})

	app, err := kick.Config{NoRequestLog: true}.Bootstrap(nil, site)
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range []string{"/tasks/7", "/assets/app.3f9.js", "/assets/old.js", "/api/v1/missing"} {
		w := httptest.NewRecorder()
		app.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		fmt.Println(path, w.Code, w.Header()["Cache-Control"])
	}
	// Output:
	// /tasks/7 200 [no-cache]
	// /assets/app.3f9.js 200 [public, max-age=31536000, immutable]
	// /assets/old.js 404 []
	// /api/v1/missing 404 []
}
