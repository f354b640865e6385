package tasks

import (
	"errors"
	"net/http"

	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/problem"
)

const noSuchTaskText = "you have no task with this id"

// What the OpenAPI document says of storeProblem's answers.
var (
	noSuchTask = openapi.Problem(http.StatusNotFound, noSuchTaskText)
	noDatabase = openapi.Problem(http.StatusServiceUnavailable,
		"the database is away; with the code database_unavailable nothing was changed, and with outcome_unknown a write may have been stored")
)

// storeProblem words a store's errors for callers.
func storeProblem(err error) *problem.Problem {
	switch {
	case errors.Is(err, ErrNotFound):
		return problem.New(http.StatusNotFound, noSuchTaskText)
	case errors.Is(err, ErrNoAttachment):
		return problem.New(http.StatusNotFound, "the task has no attachment with this id")
	case errors.Is(err, ErrFull):
		return problem.New(http.StatusConflict, "a task can have %d attachments; delete one first", MaxAttachments)
	case errors.Is(err, ErrUnavailable):
		return &problem.Problem{
			Status: http.StatusServiceUnavailable, Code: "database_unavailable", Cause: err, Header: http.Header{"Retry-After": {"1"}},
			Detail: "the database is unavailable, and nothing was changed; try again shortly",
		}
	case errors.Is(err, ErrOutcomeUnknown): // no Retry-After, since a blind retry could do it twice
		return &problem.Problem{
			Status: http.StatusServiceUnavailable, Code: "outcome_unknown", Cause: err,
			Detail: "the database did not confirm the change, which may or may not have been made; check before you try again",
		}
	}
	return nil
}
