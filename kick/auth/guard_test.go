package auth_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestOnlyTheBearerGuardAsksForABearerToken(t *testing.T) {
	t.Parallel()
	byKey := auth.GuardWith(func(h http.Header) string { return h.Get("X-Key") })
	for path, want := range map[string]bool{"/token": true, "/key": false} {
		route := routing.Get(path, whoami)
		if !want {
			route = routing.Get(path, whoami, byKey)
		}
		refusal := kicktest.New(t, guarded(users, route)).Do("GET", "/api/v1"+path, nil).Problem(http.StatusUnauthorized)
		if strings.Contains(refusal.Detail, "Authorization: Bearer") != want {
			t.Errorf("%s: %s", path, refusal.Detail)
		}
	}
}
