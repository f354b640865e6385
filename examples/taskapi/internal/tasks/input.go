package tasks

import (
	"strings"
	"unicode"

	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

// Each struct here is a route's binding, its validation and its tool's schema.

// ByID picks one task.
type ByID struct {
	ID int64 `path:"id" doc:"The task's id"`
}

// CreateTask is a new task.
type CreateTask struct {
	Title    string   `json:"title" validate:"required,max=200,visible" doc:"What needs doing"`
	Priority int      `json:"priority" default:"3" validate:"min=0,max=5" doc:"From 0, the lowest, to 5"`
	Tags     []string `json:"tags" validate:"max=20,unique,dive,required,max=50,visible" doc:"Labels to find it by"`
	Due      *string  `json:"due" validate:"datetime=2006-01-02" doc:"The day that it is due, as YYYY-MM-DD"`
	Done     bool     `json:"done" doc:"Whether it is finished already"`
}

// UpdateTask changes the fields that are sent. Only the due date can be cleared with null.
type UpdateTask struct {
	ByID
	Title    *string                  `json:"title" validate:"min=1,max=200,visible" doc:"What needs doing"`
	Priority *int                     `json:"priority" validate:"min=0,max=5" doc:"From 0, the lowest, to 5"`
	Tags     []string                 `json:"tags" validate:"max=20,unique,dive,required,max=50,visible" doc:"Replaces all its tags"`
	Due      routing.Nullable[string] `json:"due" validate:"datetime=2006-01-02" doc:"The day that it is due, as YYYY-MM-DD"`
	Done     *bool                    `json:"done" doc:"Whether it is finished"`
}

func (in UpdateTask) apply(task *Task) {
	set(&task.Title, in.Title)
	set(&task.Priority, in.Priority)
	set(&task.Done, in.Done)
	in.Due.Apply(&task.Due)
	if in.Tags != nil {
		task.Tags = in.Tags
	}
}

func set[T any](stored, sent *T) {
	if sent != nil {
		*stored = *sent
	}
}

// ListTasks picks a page of tasks.
type ListTasks struct {
	Done  *bool  `query:"done" doc:"Only finished tasks, or only open ones"`
	Tag   string `query:"tag" doc:"Only tasks with this tag"`
	DueBy string `query:"due_by" validate:"omitempty,datetime=2006-01-02" doc:"Only tasks due on or before this day, as YYYY-MM-DD"`
	Page  int    `query:"page" default:"1" validate:"min=1,max=1000000"`
	Limit int    `query:"limit" default:"20" validate:"min=1,max=100" doc:"How many tasks make a page"`
}

var visible = validate.NewRule("visible", "must not be blank", func(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) })
})
