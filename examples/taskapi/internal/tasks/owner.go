package tasks

import (
	"context"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// maxName is in bytes. It fits any host name or OpenID subject, and two fit PostgreSQL's index.
const maxName = 255

// An Owner is a user within a tenant. Nobody else can tell that their tasks exist.
type Owner struct {
	Tenant tenant.ID
	User   string
}

var currentOwner = routing.NewKey[Owner]("owner")

// resolveOwner refuses names that only some databases could keep.
func resolveOwner(ctx context.Context, _ routing.None) (Owner, error) {
	owner := Owner{Tenant: tenant.Current.Get(ctx), User: auth.Caller.Get(ctx).Subject}
	for _, name := range []string{string(owner.Tenant), owner.User} {
		if len(name) > maxName || !isStorable(name) {
			return Owner{}, problem.New(http.StatusForbidden, "a host or a user's name must be text of at most %d bytes", maxName)
		}
	}
	return owner, nil
}

// isStorable is false for text that PostgreSQL refuses.
func isStorable(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }
