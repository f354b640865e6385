package routing_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

func ExampleUpload() {
	type Attach struct {
		Note string         `form:"note" validate:"max=200"`
		File routing.Upload `form:"file" upload:"maxsize=5MiB,types=image/png application/pdf"`
	}
	attach := func(_ context.Context, in Attach) (string, error) {
		size, err := io.Copy(io.Discard, in.File.Content) // to your storage
		return fmt.Sprint(in.File.Name, ", ", in.File.ContentType, ", ", size, " bytes"), err
	}
	route := routing.Post("/attachments", attach, routing.BodyLimit(6<<20))

	app, err := kick.Config{NoRequestLog: true}.Bootstrap(testapp.Modules(route))
	if err != nil {
		log.Fatal(err)
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", "../plan.pdf")
	fmt.Fprint(file, "%PDF-1.7")
	_ = form.Close()
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/attachments", &body)
	r.Header.Set("Content-Type", form.FormDataContentType())
	app.ServeHTTP(w, r)
	fmt.Println(w.Body)
	// Output: plan.pdf, application/pdf, 8 bytes
}

func ExampleETag() {
	type Page struct {
		Text string       `json:"text"`
		ETag routing.ETag `json:"etag"`
	}
	type EditPage struct {
		IfMatch routing.IfMatch `header:"If-Match" tool:"etag" doc:"The etag of the page as you read it"`
		Text    string          `json:"text"`
	}
	page := Page{Text: "Draft", ETag: "1"}
	edit := func(_ context.Context, in EditPage) (Page, error) {
		if err := in.IfMatch.Check(page.ETag); err != nil {
			return Page{}, err
		}
		page = Page{Text: in.Text, ETag: routing.ETagOf(in.Text)}
		return page, nil
	}

	app, err := kick.Config{NoRequestLog: true}.Bootstrap(testapp.Modules(routing.Put("/page", edit)))
	if err != nil {
		log.Fatal(err)
	}
	for _, text := range []string{"Mine", "Theirs"} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPut, "/page", strings.NewReader(`{"text":"`+text+`"}`))
		r.Header = http.Header{"Content-Type": {"application/json"}, "If-Match": {`"1"`}}
		app.ServeHTTP(w, r)
		fmt.Println(w.Code, page.Text)
	}
	// Output:
	// 200 Mine
	// 412 Mine
}
