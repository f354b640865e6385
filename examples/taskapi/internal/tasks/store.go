package tasks

import (
	"context"
	"errors"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
)

// The errors of a store. What an owner does not have, someone else may.
var (
	ErrNotFound     = errors.New("no such task")
	ErrNoAttachment = errors.New("no such attachment")
	ErrFull         = errors.New("too many attachments")
	// ErrUnavailable says that nothing was changed, and that a later try may work.
	ErrUnavailable = errors.New("the database is unavailable")
	// ErrOutcomeUnknown says that a write may or may not have been stored.
	ErrOutcomeUnknown = errors.New("the database did not confirm a commit")
)

// A Store keeps tasks. Each method is atomic, and sees only the tasks of its owner or tenant.
// A write that returns no error is durable.
type Store interface {
	// Create gives task an id that no task has had before.
	Create(ctx context.Context, owner Owner, task Task) (Task, error)
	Get(ctx context.Context, owner Owner, id int64) (Task, error)
	List(ctx context.Context, owner Owner, query ListTasks) (Page, error)
	// Update stores what change makes of a task, unless it fails, with no other write in between.
	Update(ctx context.Context, owner Owner, id int64, change func(*Task) error) (Task, error)
	// Delete removes a task and its attachments, unless check fails.
	Delete(ctx context.Context, owner Owner, id int64, check func(Task) error) error
	// DeleteDone deletes those of ids that are still done, and returns them in order.
	DeleteDone(ctx context.Context, owner Owner, ids []int64) ([]int64, error)
	// Usage counts the tasks of each user who has any, by name.
	Usage(ctx context.Context, id tenant.ID) ([]Usage, error)
}

// An AttachmentStore keeps the files of tasks. Each method is atomic, and sees only its owner's tasks.
type AttachmentStore interface {
	// Add returns the file's id, or ErrFull if the task has MaxAttachments already.
	Add(ctx context.Context, owner Owner, task int64, file Attachment, content []byte) (int64, error)
	List(ctx context.Context, owner Owner, task int64) ([]Attachment, error)
	Get(ctx context.Context, owner Owner, task, id int64) (Attachment, []byte, error)
	Delete(ctx context.Context, owner Owner, task, id int64) error
}

// Usage is how many tasks a user has.
type Usage struct {
	User  string `json:"user"`
	Tasks int    `json:"tasks"`
	Done  int    `json:"done"`
}
