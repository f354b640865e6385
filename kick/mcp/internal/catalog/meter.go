package catalog

import (
	"context"
	"net/http"
	"net/netip"

	"github.com/kickgo/kickgo/kick/problem"
)

// A Meter counts a request of a caller, whose subject may be "". It returns the refusal, if any.
type Meter func(ctx context.Context, addr netip.Addr, subject string) *problem.Problem

// refusal has a list or a search counted, since no route will, and returns nil if it may go on.
func (m Meter) refusal(ctx context.Context, r *Request) *problem.Problem {
	if m == nil || r.item != nil && r.item.fixed == nil {
		return nil
	}
	var subject string
	if r.Principal != nil {
		subject = r.Principal.Subject
	}
	return m(ctx, r.Client.Addr, subject)
}

// refuse answers a search with p as its result, which a model reads, and a list with an error.
func (c *Catalog) refuse(dst []byte, r *Request, p *problem.Problem) ([]byte, error) {
	if p.Status >= http.StatusInternalServerError {
		c.Logger.Error("an MCP request could not be counted", "request_id", r.RequestID, "error", p.Cause)
	}
	if r.item != nil {
		return c.failure(dst, r, p.Code, p.Detail)
	}
	e := &Error{Code: CodeRefused, Message: p.Detail}
	e.Data, _ = p.MarshalJSON() // its extensions are numbers
	return dst, e
}
