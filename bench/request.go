package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
)

// A request is what a case sends, and what must come back.
type request struct {
	method, path string
	header       http.Header
	body         string
	status       int
	check        check
}

// A check says what is wrong with an answer.
type check = func(answer []byte) error

// A checker reads the first answer with care. An answer with the same bytes is then right too.
type checker struct {
	request
	right []byte
}

func (c *checker) verify(status int, answer []byte) error {
	if status != c.status {
		return fmt.Errorf("got status %d: %.300s", status, answer)
	}
	if c.right != nil && bytes.Equal(answer, c.right) {
		return nil
	}
	if err := c.check(answer); err != nil {
		return fmt.Errorf("%w: %.300s", err, answer)
	}
	c.right = bytes.Clone(answer)
	return nil
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// equals checks that an answer is the JSON of want.
func equals[T any](want T) check {
	return func(answer []byte) error {
		var got T
		if err := json.Unmarshal(answer, &got); err != nil {
			return err
		}
		if !reflect.DeepEqual(got, want) {
			return fmt.Errorf("the answer is not %.200s", encode(want))
		}
		return nil
	}
}

func contains(want string) check {
	return func(answer []byte) error {
		if !bytes.Contains(answer, []byte(want)) {
			return fmt.Errorf("the answer lacks %.200s", want)
		}
		return nil
	}
}

// is checks that an answer has exactly these bytes.
func is(want string) check {
	return func(answer []byte) error {
		if string(answer) != want {
			return fmt.Errorf("the answer is not %.200q", want)
		}
		return nil
	}
}

// counts checks how often a text occurs in an answer.
func counts(n int, text string) check {
	return func(answer []byte) error {
		if got := bytes.Count(answer, []byte(text)); got != n {
			return fmt.Errorf("the answer has %s %d times, not %d", text, got, n)
		}
		return nil
	}
}

func both(first, second check) check {
	return func(answer []byte) error { return errors.Join(first(answer), second(answer)) }
}

func httpRequest(method, path, body string, status int, check check) request {
	return request{method, path, http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}, body, status, check}
}

func get(path string, check check) request {
	return httpRequest(http.MethodGet, path, "", http.StatusOK, check)
}

func (r request) with(name, value string) request { return r.withAll(http.Header{name: {value}}) }

func (r request) withAll(header http.Header) request {
	r.header = r.header.Clone()
	maps.Copy(r.header, header)
	return r
}

func (r request) expecting(status int) request {
	r.status = status
	return r
}

// incoming returns r as a server would be given it, but for its body.
func (r request) incoming(ctx context.Context) *http.Request {
	req := httptest.NewRequestWithContext(ctx, r.method, "http://localhost"+r.path, nil)
	req.Header, req.ContentLength = r.header.Clone(), int64(len(r.body))
	return req
}
