package wiretest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

// Environment checks where the environment's credentials go. It cannot run in parallel.
func (f Format) Environment(t *testing.T) {
	const secret = "from-the-environment"
	prefix := strings.ToUpper(f.Name) + "_"
	for _, variable := range []string{"API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"} {
		t.Setenv(prefix+variable, secret)
	}
	t.Setenv(prefix+"CUSTOM_HEADERS", "X-Secret: "+secret)
	hi := Stream(f.Answer("Hi")...)
	paired, other := Serve(t, hi), Serve(t, hi, hi)
	t.Setenv(prefix+"BASE_URL", paired.URL)

	for _, settings := range []service.Settings{
		{Client: paired.Client},
		{Client: other.Client, BaseURL: other.URL},
		{Client: other.Client, BaseURL: other.URL, APIKey: Key},
	} {
		Succeeds(t, f.provider(t, settings), Hello())
	}
	expect.DeepEqual(t, paired.Requests()[0].Header.Values("Authorization"), []string{"Bearer " + secret})
	expect.DeepEqual(t, other.Requests()[0].Header.Values("Authorization"), nil)
	expect.DeepEqual(t, other.Requests()[1].Header.Values("Authorization"), []string{"Bearer " + Key})
	if sent := fmt.Sprint(other.Requests()); strings.Contains(sent, secret) {
		t.Errorf("another server was sent the environment's secret: %s", sent)
	}
}

// PlainHTTP checks the ways to reach a server that has no TLS.
func (f Format) PlainHTTP(t *testing.T) {
	hi := Stream(f.Answer("Hi")...)
	for _, c := range []struct {
		host     string
		settings service.Settings
		want     string
	}{
		{"localhost", service.Settings{}, ""},
		{"localhost", service.Settings{APIKey: Key}, "Bearer " + Key},
		{"127.0.0.1", service.Settings{APIKey: Key, Client: &http.Client{Timeout: time.Hour}}, "Bearer " + Key},
		{"127.0.0.1", service.Settings{Header: http.Header{"Authorization": {"Basic YTpi"}}}, "Basic YTpi"},
	} {
		server := serve(t, (*httptest.Server).Start, hi)
		c.settings.BaseURL = strings.Replace(server.URL, "127.0.0.1", c.host, 1)
		Succeeds(t, f.provider(t, c.settings), Hello())
		expect.DeepEqual(t, server.Requests()[0].Header.Get("Authorization"), c.want)
	}

	// This client takes any host to the server in memory.
	another := service.Settings{Model: "test-model", BaseURL: "http://model.invalid:11434", Client: httptest.NewTestServer(t, hi).Client()}
	Succeeds(t, f.provider(t, another), Hello())
	another.APIKey = Key
	_, err := f.New(another)
	expect.Contains(t, fmt.Sprint(err), f.Name+".Options: BaseURL is plain http to another host", "use https")
}

// Silence checks that a model may think for as long as Timeout allows.
func (f Format) Silence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events := f.Answer("It ", "is")
		server := httptest.NewTestServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			Stream(events[:2]...)(w, r)
			time.Sleep(59 * time.Minute)
			Stream(events[2:]...)(w, r)
		}))
		p := f.provider(t, service.Settings{BaseURL: "https://model.invalid", APIKey: Key, Client: server.Client(), Timeout: time.Hour})
		expect.DeepEqual(t, Succeeds(t, p, Hello()).Message.Text, "It is")
	})
}

// Extra checks that the option of that name changes the body.
func (f Format) Extra(t *testing.T) {
	extra := map[string]any{"temperature": 0.25, "metadata.user_id": "ada", "model": nil}
	p, server := f.Start(t, service.Settings{Extra: extra}, Stream(f.Answer("Hi")...))
	Succeeds(t, p, Hello())
	sent := server.Requests()[0]
	expect.DeepEqual(t, []string{sent.Member("temperature"), sent.Member("metadata"), sent.Member("model")}, []string{"0.25", `{"user_id":"ada"}`, ""})
}
