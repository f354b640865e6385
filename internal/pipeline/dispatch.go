package pipeline

import (
	"context"
	"crypto/tls"
	"net/http"
	"net/url"
)

// An Inner is a request that the app makes to one of its own routes, for a caller.
type Inner struct {
	URL        url.URL
	Header     http.Header
	Body       []byte // the route may keep it
	Client     Client
	RemoteAddr string
	ID         string
	Verified   *Verified
	Tool       string
	Call       any
}

// Dispatch runs in through the whole chain of r, in this goroutine. If the router would
// send it anywhere else, nothing runs and the result is nil. Whole reports that the
// response was not cut short.
func (r *Route) Dispatch(ctx context.Context, in *Inner, w http.ResponseWriter) (x *Exchange, whole bool) {
	x = &Exchange{Context: ctx, Route: r, Client: in.Client, Verified: in.Verified, Tool: in.Tool, Call: in.Call, inner: true}
	u := in.URL
	request := http.Request{
		Method: r.Method, URL: &u, RequestURI: u.RequestURI(), Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: in.Header, Body: http.NoBody, ContentLength: int64(len(in.Body)), RemoteAddr: in.RemoteAddr,
	}
	if len(in.Body) > 0 {
		x.body.Hold(in.Body)
		request.Body = &x.body
	}
	if in.Client.Scheme == "https" {
		request.TLS = &tls.ConnectionState{HandshakeComplete: true}
	}
	x.request = *request.WithContext(x)
	if x.id[0] = in.ID; in.ID == "" {
		x.identify()
	}

	e := r.Engine
	c := e.echo.AcquireContext()
	c.Reset(&x.request, w)
	if r.routed && e.table.find(c, r.Method, &u) != r {
		e.echo.ReleaseContext(c)
		return nil, false
	}
	x = e.attend(x, c, true)
	return x, !x.broken
}
