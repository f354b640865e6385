package problem_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/kick/problem"
)

func TestOnlyWhatIsMeantForTheCallerIsWritten(t *testing.T) {
	t.Parallel()
	const want = `{"title":"","status":409}`
	for name, p := range map[string]*problem.Problem{
		"a cause":                       {Status: 409, Cause: errors.New("secret")},
		"a header":                      {Status: 409, Header: http.Header{"A": {"b"}}},
		"an extension with a used name": {Status: 409, Extensions: map[string]any{"status": 200, "detail": "x"}},
	} {
		if got, err := json.Marshal(p); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestAClientReadsBackWhatWasWrittenWithEveryDigit(t *testing.T) {
	t.Parallel()
	sent := &problem.Problem{
		Type: "urn:t", Title: "T", Status: 422, Detail: "d", Instance: "/i", Code: "c", RequestID: "r",
		Errors:     []problem.FieldError{{Field: "f", Message: "m"}},
		Extensions: map[string]any{"order": json.Number("9007199254740993"), "lines": []any{json.Number("0.10")}},
	}
	data, err := json.Marshal(sent)
	var got *problem.Problem
	if err = errors.Join(err, json.Unmarshal(data, &got)); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestTheCauseReachesTheLogAndErrorsIs(t *testing.T) {
	t.Parallel()
	p := &problem.Problem{Status: 502, Cause: io.ErrClosedPipe}
	if !errors.Is(p, io.ErrClosedPipe) || !strings.Contains(p.Error(), io.ErrClosedPipe.Error()) {
		t.Error(p)
	}
}

func TestOtherErrorsAreNotProblems(t *testing.T) {
	t.Parallel()
	for _, err := range []error{nil, io.EOF, (*problem.Problem)(nil)} {
		if _, ok := problem.From(err); ok {
			t.Errorf("%#v is a problem", err)
		}
	}
}

func TestInvalidSumsUpThreeFaultsAndListsAll(t *testing.T) {
	t.Parallel()
	var faults []problem.FieldError
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		faults = append(faults, problem.FieldError{Field: name, Message: "is required"})
	}
	if p := problem.Invalid(faults...); len(p.Errors) != 5 || p.Detail != "a is required; b is required; c is required; and 2 more" {
		t.Error(p, p.Errors)
	}
}
