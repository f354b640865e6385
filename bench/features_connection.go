package main

import (
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/kick"
)

// connecting is what a client does before its first call: discovery, or a session from its
// handshake to its DELETE.
func connecting() []benchCase {
	discovering := func(int) work { return work{method: "server/discover", answer: contains("2026-07-28")} }
	shakingHands := contender{viaSession.name, func() (*runner, error) {
		return app{}.run(func(app *kick.App) (func() error, error) {
			return func() error {
				session, err := openSession(app, "2025-11-25", nil)
				if err == nil {
					_, err = once(app, httpRequest(http.MethodDelete, endpoint, "", http.StatusNoContent, is("")).withAll(session))
				}
				return err
			}, nil
		})
	}}
	return []benchCase{{name: "discovery, or a handshake", contenders: []contender{viaMCP.doing(discovering, 0), shakingHands, viaStdio.doing(discovering, 0)}}}
}

// batching sends n small orders as one batch, which only 2025-03-26 has.
func batching(n int) (*runner, error) {
	w := ordering(3)
	method, params := w.message()
	calls := make([]string, n)
	for i := range calls {
		calls[i] = envelope(i+1, method, params)
	}
	return w.app.run(func(app *kick.App) (func() error, error) {
		session, err := openSession(app, "2025-03-26", nil)
		answered := counts(n, `"structuredContent":`+encode(w.arguments.(Order).receipt()))
		return sender(app, post("["+strings.Join(calls, ",")+"]", answered).withAll(session)), err
	})
}
