package kicktest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/kickgo/kickgo/kick/problem"
)

// A Response is an answer that has been read whole.
type Response struct {
	Status int
	Header http.Header
	Body   string

	t testing.TB
}

// Do sends a request, whatever comes of it. A body that is a string or []byte goes as it
// is, nil is none, and any other is encoded as JSON. Its media type is JSON unless
// [App.WithHeader] has set Content-Type.
func (a *App) Do(method, path string, body any) *Response {
	a.t.Helper()
	r, err := http.NewRequestWithContext(a.t.Context(), method, "http://"+a.host+path, bytes.NewReader(encode(a.t, body)))
	if err != nil {
		a.t.Fatal(err)
	}
	if body != nil {
		r.Header.Set("Content-Type", "application/json")
	}
	res, err := a.Client().Do(r)
	if err != nil {
		a.t.Fatal(err)
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err != nil {
		a.t.Fatalf("%s %s: %v", method, path, err)
	}
	return &Response{Status: res.StatusCode, Header: res.Header, Body: string(data), t: a.t}
}

// Problem returns the problem in r, and fails the test unless r is one with that status.
func (r *Response) Problem(status int) problem.Problem {
	r.t.Helper()
	if r.Status != status || r.Header.Get("Content-Type") != problem.ContentType {
		r.t.Fatalf("want a %d problem, got %d %s: %s", status, r.Status, r.Header.Get("Content-Type"), r.Body)
	}
	return decode[problem.Problem](r.t, r.Body)
}

// Get sends a GET that must succeed, and returns its JSON as a T. Here and in the other
// typed calls, a T that is string gets the text as it came.
func (a *App) Get[T any](path string) T {
	a.t.Helper()
	return a.succeed[T](http.MethodGet, path, nil)
}

// Post sends a POST that must succeed, and returns its JSON as a T.
func (a *App) Post[T any](path string, body any) T {
	a.t.Helper()
	return a.succeed[T](http.MethodPost, path, body)
}

// Put sends a PUT that must succeed, and returns its JSON as a T.
func (a *App) Put[T any](path string, body any) T {
	a.t.Helper()
	return a.succeed[T](http.MethodPut, path, body)
}

// Patch sends a PATCH that must succeed, and returns its JSON as a T.
func (a *App) Patch[T any](path string, body any) T {
	a.t.Helper()
	return a.succeed[T](http.MethodPatch, path, body)
}

// Delete sends a DELETE that must succeed.
func (a *App) Delete(path string) {
	a.t.Helper()
	a.succeed[json.RawMessage](http.MethodDelete, path, nil)
}

func (a *App) succeed[T any](method, path string, body any) (value T) {
	a.t.Helper()
	r := a.Do(method, path, body)
	if r.Status/100 != 2 {
		a.t.Fatalf("%s %s: %d %s", method, path, r.Status, r.Body)
	}
	if r.Body == "" {
		return value
	}
	return decode[T](a.t, r.Body)
}

func encode(t testing.TB, body any) []byte {
	t.Helper()
	switch body := body.(type) {
	case nil:
		return nil
	case string:
		return []byte(body)
	case []byte:
		return body
	}
	data, err := json.Marshal(body)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if plain, ok := any(&value).(*string); ok { // as a handler's string is sent as text
		*plain = text
	} else if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("decoding %s: %v", text, err)
	}
	return value
}
