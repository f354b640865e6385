package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"regexp"
)

const question = "Place this order?"

// The user's answer to the question, alone and under its key.
var (
	yes       = object{"action": "accept", "content": object{"sure": true}}
	confirmed = object{"confirm": yes}
)

// twoRounds returns the operation that is asked the question, and then sends the request that
// answers it. That request is made once, since state can be replayed.
func twoRounds(send transport, first request, answering func(question []byte) (request, error)) (func() error, error) {
	var second request
	first.check = func(asked []byte) (err error) {
		second, err = answering(asked)
		return err
	}
	if err := send(first)(); err != nil {
		return nil, err
	}
	first.check = contains(question)
	ask, answer := send(first), send(second)
	return func() error { return errors.Join(ask(), answer()) }, nil
}

// confirming is the app as a 2025 client sees it who says yes to the question in each response.
func confirming(app http.Handler, session http.Header) http.Handler {
	id := regexp.MustCompile(`"id":(\d+)`)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		app.ServeHTTP(tap{w, func(event []byte) {
			if bytes.Contains(event, []byte(question)) {
				answer := post(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, id.FindSubmatch(event)[1], encode(yes)), is(""))
				go once(app, answer.withAll(session)) //nolint:errcheck // without the answer, the call fails
			}
		}}, r)
	})
}

// A tap shows each write to a response, as it is made.
type tap struct {
	http.ResponseWriter
	see func([]byte)
}

func (t tap) Flush() {}

func (t tap) Write(p []byte) (int, error) {
	t.see(p)
	return t.ResponseWriter.Write(p)
}
