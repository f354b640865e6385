package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
)

// throughHTTP sends the work to its route.
func throughHTTP(w work) (*runner, error) {
	return w.run(func(w work, app *kick.App) (func() error, error) {
		r := w.request()
		if !w.confirms {
			return sender(app, r), nil
		}
		first := r.expecting(http.StatusPreconditionRequired)
		return twoRounds(inApp(app), first, func(question []byte) (request, error) {
			var asked struct{ State string }
			err := json.Unmarshal(question, &asked)
			return r.with(mcp.StateHeader, asked.State).with(mcp.AnswersHeader, encode(confirmed)), err
		})
	})
}

// request puts each argument where the route takes it.
func (w work) request() request {
	r := httpRequest(w.route.Method(), w.route.Path(), "", cmp.Or(w.failure, http.StatusOK), w.answer).withAll(w.header)
	arguments, _ := w.arguments.(object)
	file, uploads := arguments["file"].([]byte)
	switch {
	case r.method == http.MethodGet:
		r.path = target(r.path, arguments)
	case uploads:
		r = r.withParts("name=file; filename=photo.png", string(file))
	default:
		r.body = encode(w.arguments)
	}
	return r
}

// target fills a path's parameters, and puts the other arguments into its query.
func target(path string, arguments object) string {
	query := url.Values{}
	for name, value := range arguments {
		if list, ok := value.([]string); ok {
			query[name] = list
		} else if strings.Contains(path, ":"+name) {
			path = strings.Replace(path, ":"+name, url.PathEscape(fmt.Sprint(value)), 1)
		} else {
			query.Set(name, fmt.Sprint(value))
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// withParts makes the body a multipart form, whose parts all have one disposition.
func (r request) withParts(disposition string, parts ...string) request {
	var body strings.Builder
	for _, part := range parts {
		fmt.Fprintf(&body, "--edge\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n", disposition, part)
	}
	r.body = body.String() + "--edge--\r\n"
	return r.with("Content-Type", "multipart/form-data; boundary=edge")
}
