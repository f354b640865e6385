package tasks

import (
	"context"
	"fmt"
	"strings"

	"github.com/kickgo/kickgo/kick/mcp"
)

const (
	maxDeleted = 500 // in one call
	maxTitles  = 20  // in its question
)

// DeleteDone picks the finished tasks to delete.
type DeleteDone struct {
	Tag string `json:"tag" validate:"storable" doc:"Only those with this tag"`
}

// Deleted is what a bulk delete did.
type Deleted struct {
	IDs       []int64 `json:"deleted" doc:"The ids of the tasks that were deleted"`
	Remaining int     `json:"remaining" doc:"How many more match than one call deletes; call again for those"`
}

type confirmation struct {
	Confirm bool `json:"confirm" validate:"required" doc:"Delete these tasks"`
}

// DeleteDone deletes finished tasks, once the user has agreed to exactly those.
//
// It runs twice: to ask, and again with the answer. An answer counts only for the question
// that was shown, and the question names every id. So if the list has changed in between,
// the user is asked again.
func (c *Controller) DeleteDone(ctx context.Context, in DeleteDone) (Deleted, error) {
	owner := currentOwner.Get(ctx)
	page, err := c.store.List(ctx, owner, ListTasks{Done: new(true), Tag: in.Tag, Limit: maxDeleted})
	done := page.Data
	if err != nil || len(done) == 0 {
		return Deleted{}, err
	}
	answer, err := mcp.Elicit[confirmation](ctx, "confirm", question(done))
	if err != nil {
		return Deleted{}, err
	}
	if !answer.Confirm {
		return Deleted{}, mcp.ErrDeclined
	}

	confirmed := make([]int64, len(done))
	for i, task := range done {
		confirmed[i] = task.ID
	}
	deleted, err := c.store.DeleteDone(ctx, owner, confirmed)
	if err != nil {
		c.announce(ctx, err, "deleted", confirmed...) // any of which may be gone
		return Deleted{}, err
	}
	c.announce(ctx, nil, "deleted", deleted...)
	return Deleted{IDs: deleted, Remaining: int(*page.Meta.Total) - len(done)}, nil
}

func question(done []Task) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Delete these finished tasks for good? (%d in all)", len(done))
	for i, task := range done {
		switch {
		case i < maxTitles:
			fmt.Fprintf(&text, "\n#%d %q", task.ID, task.Title) // quoted, so that a title cannot pose as more lines
		case i == maxTitles:
			fmt.Fprintf(&text, "\nand #%d", task.ID)
		default:
			fmt.Fprintf(&text, ", #%d", task.ID)
		}
	}
	return text.String()
}
