package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kickgo/kickgo/bench/internal/rpc"
)

const connections = 32

// A connection sends one request over and over, from bytes that are written once.
type connection struct {
	net.Conn
	reader    *bufio.Reader
	wire      []byte
	checker   checker
	answer    bytes.Buffer
	latencies []time.Duration
}

func (c *connection) load(r request) error {
	req, err := http.NewRequestWithContext(context.Background(), r.method, "http://"+c.RemoteAddr().String()+r.path, strings.NewReader(r.body))
	if err != nil {
		return err
	}
	var wire bytes.Buffer
	req.Header = r.header
	err = req.Write(&wire)
	c.wire, c.checker = wire.Bytes(), checker{request: r}
	return err
}

func (c *connection) send() (http.Header, error) {
	if _, err := c.Write(c.wire); err != nil {
		return nil, err
	}
	res, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	c.answer.Reset()
	if _, err := c.answer.ReadFrom(res.Body); err != nil {
		return nil, err
	}
	return res.Header, c.checker.verify(res.StatusCode, c.answer.Bytes())
}

// openSession shakes hands on 2025-11-25, and returns the session's id.
func (c *connection) openSession() (string, error) {
	if err := c.load(post(rpc.Handshake, contains("2025-11-25"))); err != nil {
		return "", err
	}
	header, err := c.send()
	if err != nil {
		return "", err
	}
	id := header.Get("Mcp-Session-Id")
	done := post(rpc.Initialized, contains("")).with("Mcp-Session-Id", id).with("Mcp-Protocol-Version", "2025-11-25")
	done.status = http.StatusAccepted
	if err = c.load(done); err == nil {
		_, err = c.send()
	}
	return id, err
}

// overLoopback keeps 32 connections busy. With sessions, each is a client with its own.
func overLoopback(name, server string, r request, sessions bool) contender {
	return contender{name, func() (*runner, error) {
		c, err := spawn(server)
		if err != nil {
			return nil, err
		}
		var all []*connection
		stop := func() {
			for _, conn := range all {
				_ = conn.Close()
			}
			c.Stop()
		}
		addr, err := c.Out.ReadString('\n')
		for len(all) < connections && err == nil {
			var conn *connection
			if conn, err = connect(strings.TrimSpace(addr), r, sessions); conn != nil {
				all = append(all, conn)
			}
		}
		if err != nil {
			stop()
		}
		return &runner{stop: stop, run: func(turn time.Duration) (sample, error) { return keepBusy(all, turn) }}, err
	}}
}

func connect(addr string, r request, session bool) (*connection, error) {
	socket, err := new(net.Dialer).DialContext(context.Background(), "tcp", addr)
	if err != nil {
		return nil, err
	}
	conn := &connection{Conn: socket, reader: bufio.NewReader(socket)}
	if session {
		id, err := conn.openSession()
		if err != nil {
			return conn, err
		}
		r = r.with("Mcp-Session-Id", id)
	}
	return conn, conn.load(r)
}

func keepBusy(all []*connection, turn time.Duration) (sample, error) {
	var wg sync.WaitGroup
	errs, began := make([]error, len(all)), time.Now()
	for i, conn := range all {
		wg.Go(func() {
			conn.latencies = conn.latencies[:0]
			for sent := time.Now(); errs[i] == nil && (len(conn.latencies) == 0 || sent.Sub(began) < turn); {
				_, errs[i] = conn.send()
				now := time.Now()
				conn.latencies, sent = append(conn.latencies, now.Sub(sent)), now
			}
		})
	}
	wg.Wait()
	elapsed := time.Since(began)
	var latencies []time.Duration
	for _, conn := range all {
		latencies = append(latencies, conn.latencies...)
	}
	slices.Sort(latencies)
	return sample{each: elapsed / time.Duration(len(latencies)), p99: latencies[len(latencies)*99/100]}, errors.Join(errs...)
}
