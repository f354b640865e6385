package ai

import (
	"math"
	"net/http"
	"strconv"

	"github.com/kickgo/kickgo/kick/problem"
)

// The ways in which a model can fail to answer. Over HTTP each is a problem with a code.
var (
	// ErrStepLimit is a run that used all its steps: 502, step_limit. The calls of the last
	// step are not run.
	ErrStepLimit error = &unanswered{http.StatusBadGateway, "step_limit", "the model did not answer within its limit of steps"}
	// ErrCutOff is a reply that ended part way: 502, cut_off. None of its calls is run.
	ErrCutOff error = &unanswered{http.StatusBadGateway, "cut_off", "the model's reply was cut off"}
	// ErrRefused is a model that declined: 422, refused. Result.Text may say why.
	ErrRefused error = &unanswered{http.StatusUnprocessableEntity, "refused", "the model declined to answer"}
)

type unanswered struct {
	status       int
	code, detail string
}

func (e *unanswered) Error() string { return "ai: " + e.detail }

func (e *unanswered) Problem() *problem.Problem {
	return &problem.Problem{Status: e.status, Code: e.code, Detail: e.detail}
}

// Problem is 503 if a retry may help, and otherwise 502. What the service said goes only to
// the log, since it can quote a key or an account.
func (e *ProviderError) Problem() *problem.Problem {
	if !e.Retryable {
		return &problem.Problem{Status: http.StatusBadGateway, Code: "model_failed", Detail: "the model's service refused the request"}
	}
	p := &problem.Problem{Status: http.StatusServiceUnavailable, Code: "model_unavailable", Detail: "the model is not available; try again"}
	if e.RetryAfter > 0 {
		p.Header = http.Header{"Retry-After": {strconv.Itoa(int(math.Ceil(e.RetryAfter.Seconds())))}}
	}
	return p
}
