package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
)

// A request is what a case sends, and what must come back.
type request struct {
	method, path string
	header       http.Header
	body         string
	status       int
	check        func(answer []byte) error
}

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
func equals[T any](want T) func([]byte) error {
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

func contains(want string) func([]byte) error {
	return func(answer []byte) error {
		if !strings.Contains(string(answer), want) {
			return fmt.Errorf("the answer lacks %.200s", want)
		}
		return nil
	}
}

func httpRequest(method, path, body string, status int, check func([]byte) error) request {
	return request{method, path, http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}, body, status, check}
}

func (r request) with(name, value string) request {
	r.header = r.header.Clone()
	r.header.Set(name, value)
	return r
}
