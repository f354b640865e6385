package tasks

import (
	"strings"
	"unicode"

	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

// Each struct here is a route's binding, its validation and its tool's schema.

// ByID picks one task.
type ByID struct {
	ID int64 `path:"id" doc:"The task's id"`
}

// IfUnchanged picks one task to write to. A caller who names the version that they read
// cannot undo a change that they have not seen.
type IfUnchanged struct {
	ByID
	IfMatch routing.IfMatch `header:"If-Match" tool:"etag" doc:"The task's etag as you read it, to fail if it has changed since. Default: any version"`
}

func (in IfUnchanged) check(task Task) error { return in.IfMatch.Check(task.withETag().ETag) }

// CreateTask is a new task.
type CreateTask struct {
	Title    string   `json:"title" validate:"required,max=200,visible,storable" doc:"What needs doing"`
	Priority int      `json:"priority" default:"3" validate:"min=0,max=5" doc:"From 0, the lowest, to 5"`
	Tags     []string `json:"tags" validate:"max=20,unique,dive,required,max=50,visible,storable" doc:"Labels to find it by"`
	Due      *string  `json:"due" validate:"datetime=2006-01-02" doc:"The day that it is due, as YYYY-MM-DD"`
	Done     bool     `json:"done" doc:"Whether it is finished already"`
}

// UpdateTask changes the fields that are sent. Only the due date can be cleared with null.
type UpdateTask struct {
	IfUnchanged
	Title    *string                  `json:"title" validate:"min=1,max=200,visible,storable" doc:"What needs doing"`
	Priority *int                     `json:"priority" validate:"min=0,max=5" doc:"From 0, the lowest, to 5"`
	Tags     []string                 `json:"tags" validate:"max=20,unique,dive,required,max=50,visible,storable" doc:"Replaces all its tags"`
	Due      routing.Nullable[string] `json:"due" validate:"datetime=2006-01-02" doc:"The day that it is due, as YYYY-MM-DD"`
	Done     *bool                    `json:"done" doc:"Whether it is finished"`
}

func (in UpdateTask) apply(task *Task) error {
	if err := in.check(*task); err != nil {
		return err
	}
	set(&task.Title, in.Title)
	set(&task.Priority, in.Priority)
	set(&task.Done, in.Done)
	in.Due.Apply(&task.Due)
	if in.Tags != nil {
		task.Tags = in.Tags
	}
	return nil
}

func set[T any](stored, sent *T) {
	if sent != nil {
		*stored = *sent
	}
}

// ListTasks picks a page of tasks. A tag is no column, so the store applies that filter itself.
type ListTasks struct {
	paging.ByPage[Task]
	Sort        paging.Sort[Task] `query:"sort" default:"id" doc:"The field to sort by, with - before it for descending order"`
	Search      string            `query:"q" search:"folded_title" doc:"Only tasks with all these words in their title"`
	Done        *bool             `query:"done" filter:"done" doc:"Only finished tasks, or only open ones"`
	Tag         string            `query:"tag" filter:"-" validate:"storable" doc:"Only tasks with this tag"`
	DueBy       string            `query:"due_by" filter:"due <=" validate:"omitempty,datetime=2006-01-02" doc:"Only tasks due on or before this day, as YYYY-MM-DD"`
	MinPriority *int              `query:"min_priority" filter:"priority >=" validate:"min=0,max=5" doc:"Only tasks with at least this priority"`
}

var visible = validate.NewRule("visible", "must not be blank", func(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) })
})

var storable = validate.NewRule("storable", "must not hold a NUL character", isStorable)
