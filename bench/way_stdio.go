package main

import (
	"bufio"
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
)

// throughStdio sends the work on 2026-07-28 to an app in this process, whose standard streams
// are a pair of pipes. Only one such app can run at a time.
func throughStdio(w work) (*runner, error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	realIn, realOut := os.Stdin, os.Stdout
	restore := func() { os.Stdin, os.Stdout = realIn, realOut }
	defer restore()
	os.Stdin, os.Stdout = stdin, stdout
	w.env = append(w.env, "KICK_MCP_STDIO", "1", "KICK_MCP_TOKEN", w.token())
	app, err := w.boot()
	if err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- errors.Join(app.Run(context.Background()), stdout.Close()) }()
	stop := func() error {
		defer restore() // the app puts back the stdout that it found
		return errors.Join(requests.Close(), <-ended, stdin.Close(), replies.Close())
	}
	op, err := w.converse(overPipes(requests, replies, w.notices+1))
	if err != nil {
		return nil, errors.Join(err, stop())
	}
	return &runner{run: warmed(op), stop: func() { _ = stop() }}, nil
}

// overPipes writes a request as a line, and reads so many lines as its answer.
func overPipes(requests, replies *os.File, lines int) transport {
	reader := bufio.NewReaderSize(replies, 64<<10)
	return func(r request) func() error {
		line, c := []byte(r.body+"\n"), &checker{request: r}
		var answer []byte
		return func() error {
			if _, err := requests.Write(line); err != nil {
				return err
			}
			answer = answer[:0]
			for read := 0; read < lines; {
				part, err := reader.ReadSlice('\n')
				if answer = append(answer, part...); err == nil {
					read++
				} else if !errors.Is(err, bufio.ErrBufferFull) {
					return err
				}
			}
			return c.verify(http.StatusOK, answer)
		}
	}
}

func (w work) token() string { return strings.TrimPrefix(w.header.Get("Authorization"), "Bearer ") }
