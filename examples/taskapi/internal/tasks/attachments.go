package tasks

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

// MaxAttachments is how many files a task can have.
const MaxAttachments = 20

// An Attachment describes a file of a task.
type Attachment struct {
	ID          int64  `json:"id"`
	Name        string `json:"name"`
	ContentType string `json:"content_type"`
	Size        int64  `json:"size" doc:"In bytes"`
}

// Attachments are all that a task has, oldest first.
type Attachments struct {
	Data []Attachment `json:"data"`
}

// Attach is a new file. It is kept in the database, so it must be small.
type Attach struct {
	ByID
	File routing.Upload `form:"file" upload:"maxsize=1MiB,types=image/* application/pdf text/plain"`
}

// ByAttachment picks one file of a task.
type ByAttachment struct {
	ByID
	Attachment int64 `path:"attachment" doc:"The attachment's id"`
}

// An AttachmentController serves the files of the caller's own tasks.
type AttachmentController struct{ store AttachmentStore }

// NewAttachmentController returns the controller.
func NewAttachmentController(store AttachmentStore) *AttachmentController {
	return &AttachmentController{store}
}

// Routes are tools too. A tool takes a file as base64, and returns one as text, an image or a blob.
func (c *AttachmentController) Routes() []routing.Route {
	read, write := auth.Scopes(access.Read), auth.Scopes(access.Write)
	missing := openapi.Problem(http.StatusNotFound, "you have no such task, or it has no such attachment")
	return []routing.Route{
		routing.Post("/", c.Add, write, routing.Status(http.StatusCreated), routing.Summary("Attach a file"), noSuchTask,
			routing.BodyLimit(1<<20+64<<10), // the file, and the form around it
			openapi.Problem(http.StatusConflict, "the task has as many attachments as it can"),
			mcp.Tool{
				Name: "attach_file", Description: "Attach an image, a PDF or a text file to a task.",
				Annotations: mcp.Annotations{DestructiveHint: new(false)},
			},
		),
		routing.Get("/", c.List, read, routing.Summary("List a task's attachments"), noSuchTask,
			mcp.Tool{Name: "list_attachments", Description: "List the files of a task."},
		),
		routing.Get("/:attachment", c.Download, read, routing.Summary("Download an attachment"), missing,
			mcp.Tool{Name: "get_attachment", Description: "Return the content of a task's file."},
		),
		routing.Delete("/:attachment", c.Delete, write, routing.Summary("Delete an attachment"), missing,
			mcp.Tool{Name: "delete_attachment", Description: "Delete one file of a task for good."},
		),
	}
}

// Add attaches a file.
func (c *AttachmentController) Add(ctx context.Context, in Attach) (Attachment, error) {
	content, err := io.ReadAll(in.File.Content)
	if err != nil {
		return Attachment{}, err
	}
	file := Attachment{Name: in.File.Name, ContentType: in.File.ContentType, Size: in.File.Size}
	if file.ID, err = c.store.Add(ctx, currentOwner.Get(ctx), in.ID, file, content); err == nil {
		routing.Header(ctx).Set("Location", fmt.Sprint(pathOf(in.ID), "/attachments/", file.ID))
	}
	return file, err
}

// List describes a task's files.
func (c *AttachmentController) List(ctx context.Context, in ByID) (Attachments, error) {
	files, err := c.store.List(ctx, currentOwner.Get(ctx), in.ID)
	return Attachments{files}, err
}

// Download sends a file to be saved. It is never inline, since a user chose what is in it.
func (c *AttachmentController) Download(ctx context.Context, in ByAttachment) (routing.File, error) {
	file, content, err := c.store.Get(ctx, currentOwner.Get(ctx), in.ID, in.Attachment)
	if err != nil {
		return routing.File{}, err
	}
	routing.SetETag(ctx, routing.ETagOf(file)) // an attachment never changes, and its id is never used again
	return routing.File{Name: file.Name, ContentType: file.ContentType, Content: bytes.NewReader(content)}, nil
}

// Delete removes a file.
func (c *AttachmentController) Delete(ctx context.Context, in ByAttachment) (routing.None, error) {
	return routing.None{}, c.store.Delete(ctx, currentOwner.Get(ctx), in.ID, in.Attachment)
}
