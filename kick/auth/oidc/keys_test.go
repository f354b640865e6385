package oidc_test

import (
	"crypto/rand"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func expectAsked(t *testing.T, p *provider, want int) {
	t.Helper()
	if got := p.asked(); got != want {
		t.Errorf("the issuer got %d requests, want %d", got, want)
	}
}

func TestTheIssuerIsAskedLateAndOnce(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(login)
		p.breakWith(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(time.Second) // so that every caller comes during the fetch
			sendJSON(w, p.documents[r.URL.Path])
		})
		v, token := p.verifier(), p.token(nil)
		expectVerdict(t, v, "not a JWT", refused)
		expectAsked(t, p, 0)

		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() { expectVerdict(t, v, token, accepted) })
		}
		callers.Wait()
		expectVerdict(t, v, token, accepted)
		expectAsked(t, p, 2) // the metadata and the keys
	})
}

func TestANewKeyWorksAtOnce(t *testing.T) {
	t.Parallel()
	for _, ids := range [][2]string{{"old", "new"}, {"same", "same"}, {"", ""}} {
		p := newProvider(login)
		p.rotate(newKey(ids[0]))
		v, old := p.verifier(), p.token(nil)
		expectVerdict(t, v, old, accepted)
		p.rotate(newKey(ids[1]))
		expectVerdict(t, v, p.token(nil), accepted)
		expectVerdict(t, v, old, refused)
	}
}

func TestAWithdrawnKeyStopsWorkingByItself(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(login)
		v, old := p.verifier(), p.token(nil)
		expectVerdict(t, v, old, accepted)
		p.rotate(newKey("new"))
		time.Sleep(10 * time.Minute)
		expectVerdict(t, v, old, refused)
	})
}

func TestUnknownKeyIDsCannotHammerTheIssuer(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(login)
		v := p.verifier()
		for range 50 {
			expectVerdict(t, v, p.signedWith(newKey(rand.Text()), nil), refused)
		}
		expectVerdict(t, v, p.token(nil), accepted)
		expectAsked(t, p, 1+3)

		p.rotate(newKey("new"))
		time.Sleep(5 * time.Second)
		expectVerdict(t, v, p.token(nil), accepted)
	})
}

func TestAFailedDiscoveryIsTriedAgainSparingly(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(login)
		p.breakWith(down)
		v, token := p.verifier(), p.token(nil)
		for range 50 {
			expectVerdict(t, v, token, outage)
		}
		expectAsked(t, p, 3*2) // each try looks in two places

		p.breakWith(nil)
		time.Sleep(5 * time.Second)
		expectVerdict(t, v, token, accepted)
	})
}

func TestKnownKeysCarryAnOutageForADay(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(login)
		v, token := p.verifier(), p.token(nil)
		expectVerdict(t, v, token, accepted)
		p.breakWith(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })

		time.Sleep(23 * time.Hour)
		expectVerdict(t, v, token, accepted)
		began := time.Now()
		if expectVerdict(t, v, token, accepted); time.Since(began) > 0 {
			t.Error("a good token waited for an issuer that is known to be down")
		}
		expectVerdict(t, v, p.signedWith(newKey(p.key.KeyID), nil), refused)
		expectVerdict(t, v, p.signedWith(newKey("perhaps new"), nil), outage)

		time.Sleep(time.Hour)
		expectVerdict(t, v, token, outage)
	})
}
