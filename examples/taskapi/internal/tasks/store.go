package tasks

import (
	"context"
	"errors"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
)

// ErrNotFound says that an owner has no such task. Someone else may.
var ErrNotFound = errors.New("no such task")

// A Store keeps tasks. Each method is atomic, and sees only the tasks of its owner or tenant.
type Store interface {
	// Create gives task an id that no task has had before.
	Create(ctx context.Context, owner Owner, task Task) (Task, error)
	Get(ctx context.Context, owner Owner, id int64) (Task, error)
	// List returns part of the tasks that match, oldest first, and how many match in all.
	List(ctx context.Context, owner Owner, query Query) (found []Task, total int, err error)
	// Update stores what change makes of a task, with no other write in between.
	Update(ctx context.Context, owner Owner, id int64, change func(*Task)) (Task, error)
	Delete(ctx context.Context, owner Owner, id int64) error
	// DeleteDone deletes those of ids that are still done, and returns them in order.
	DeleteDone(ctx context.Context, owner Owner, ids []int64) ([]int64, error)
	// Usage counts the tasks of each user who has any, by name.
	Usage(ctx context.Context, id tenant.ID) ([]Usage, error)
}

// A Query picks tasks. A filter that is zero lets all through.
type Query struct {
	Done  *bool
	Tag   string
	DueBy string

	Offset, Limit int
}

// Usage is how many tasks a user has.
type Usage struct {
	User  string `json:"user"`
	Tasks int    `json:"tasks"`
	Done  int    `json:"done"`
}
