package app_test

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
)

const attachments = tasks.Path + "/1/attachments"

func upload(a *kicktest.App, name, content string) *kicktest.Response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", name)
	_, _ = file.Write([]byte(content))
	_ = form.Close()
	return a.WithHeader("Content-Type", form.FormDataContentType()).Do(http.MethodPost, attachments, body.Bytes())
}

func TestAnAttachmentIsUploadedDownloadedAndDeleted(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		vars := db.vars(t)
		ada := startWith(t, vars).As("ada-token")
		task := create(ada, fields{"title": "Tea"})
		path := upload(ada, "../list.txt", "green, black").Header.Get("Location")
		equal(t, ada.Get[tasks.Attachments](attachments).Data[0].Size, 12)

		file := ada.Do(http.MethodGet, path, nil)
		equal(t, file.Body, "green, black")
		equal(t, strings.ReplaceAll(file.Header.Get("Content-Disposition"), `"`, ""), "attachment; filename=list.txt")
		equal(t, ada.WithHeader("Range", "bytes=0-4").Do(http.MethodGet, path, nil).Body, "green")
		equal(t, ada.WithHeader("If-None-Match", file.Header.Get("ETag")).Do(http.MethodGet, path, nil).Status, http.StatusNotModified)

		ada.Delete(path)
		ada.Do(http.MethodGet, path, nil).Problem(404)
		ada.Do(http.MethodDelete, path, nil).Problem(404)

		equal(t, upload(ada, "empty.txt", "").Status, http.StatusCreated)
		ada.Delete(pathOf(task))
		equal(t, execute(t, vars, `DELETE FROM attachments`), 0) // they went with their task
	})
}

func TestAttachmentsAreLimitedInTypeSizeAndNumber(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		create(ada, fields{"title": "Tea"})
		upload(ada, "page.txt", "<html><body>Tea</body></html>").Problem(415)
		upload(ada, "big.txt", strings.Repeat("x", 1<<20+1)).Problem(413)
		equal(t, upload(ada, "big.txt", strings.Repeat("x", 1<<20)).Status, http.StatusCreated)
		for range tasks.MaxAttachments - 1 {
			equal(t, upload(ada, "note.txt", "x").Status, http.StatusCreated)
		}
		upload(ada, "note.txt", "x").Problem(409)
	})
}

func TestToOthersAnAttachmentDoesNotExist(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		create(ada, fields{"title": "Tea"})
		path := upload(ada, "note.txt", "private").Header.Get("Location")
		for _, other := range []*kicktest.App{ada.As("bob-token"), ada.WithHost("acme.test")} {
			viaOwnTask := pathOf(create(other, fields{"title": "Mine"})) + "/attachments/1"
			upload(other, "note.txt", "x").Problem(404)
			for _, request := range [][2]string{{"GET", attachments}, {"GET", path}, {"DELETE", path}, {"GET", viaOwnTask}, {"DELETE", viaOwnTask}} {
				other.Do(request[0], request[1], nil).Problem(404)
			}
		}
		upload(ada.As("ada-reads"), "note.txt", "x").Problem(403)
		ada.As("ada-reads").Do(http.MethodDelete, path, nil).Problem(403)
		equal(t, ada.Get[string](path), "private")
	})
}

func TestToolsKeepTheSameAttachmentsAsTheRoutes(t *testing.T) {
	t.Parallel()
	eachStoreAndEra(t, func(t *testing.T, db store, era kicktest.Era) {
		ada := db.start(t)
		create(ada, fields{"title": "Tea"})
		session, first := ada.MCP(era), fields{"id": 1, "attachment": 1}
		file := session.Call[tasks.Attachment]("attach_file", fields{"id": 1, "file": []byte("green")})
		equal(t, session.Call[tasks.Attachments]("list_attachments", fields{"id": 1}).Data, []tasks.Attachment{file})
		equal(t, ada.Get[string](attachments+"/1"), "green")
		equal(t, session.Do("get_attachment", first).Text, "green")
		fails(t, ada.As("bob-token").MCP(era).Do("get_attachment", first), "404")
		equal(t, session.Do("delete_attachment", first).IsError, false)
		fails(t, session.Do("get_attachment", first), "404")
		equal(t, session.Call[tasks.Attachment]("attach_file", fields{"id": 1, "file": bytes.Repeat([]byte("x"), 1<<20)}).Size, 1<<20)
	})
}
