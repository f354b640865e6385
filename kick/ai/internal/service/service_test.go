package service_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

// Nothing in this file opens a connection.
var maker = service.Maker{Name: "maker", URL: "https://maker.invalid/v1", KeyVariable: "MAKER_API_KEY", URLVariable: "MAKER_BASE_URL"}

func TestAKeyGoesOnlyToTheURLThatItWasPairedWith(t *testing.T) {
	const own, env, given = "https://maker.invalid/v1/", "https://env.invalid/", "https://given.invalid/"
	t.Setenv(maker.KeyVariable, "env-key\n")
	for _, c := range []struct{ envURL, url, key, wantURL, wantKey string }{
		{"", "", "", own, "env-key"},
		{env, "", "", env, "env-key"},
		{env, "", "env-key", env, "env-key"},
		{env, "", "given-key", own, "given-key"},
		{"", given, "", given, ""},
		{env, given, "", given, ""},
		{env, given, "given-key", given, "given-key"},
	} {
		t.Setenv(maker.URLVariable, c.envURL)
		s, err := service.New(maker, service.Settings{Model: "m", BaseURL: c.url, APIKey: c.key})
		expect.DeepEqual(t, []any{c, s.URL, s.Key, err}, []any{c, c.wantURL, c.wantKey, nil})
	}
}

func TestAKeyNeverLeavesThisMachineUnencrypted(t *testing.T) {
	const exposed = "BaseURL is plain http to another host, so APIKey would cross the network unencrypted"
	proxied := &http.Client{Transport: busy("")}
	t.Setenv(maker.KeyVariable, "hush")
	t.Setenv(maker.URLVariable, "http://env.invalid")
	for _, c := range []struct {
		settings service.Settings
		want     string
	}{
		{service.Settings{BaseURL: "http://localhost:11434/v1", APIKey: "hush"}, ""},
		{service.Settings{BaseURL: "http://127.0.0.2", APIKey: "hush"}, ""},
		{service.Settings{BaseURL: "http://[::1]:8000", APIKey: "hush"}, ""},
		{service.Settings{BaseURL: "https://given.invalid", APIKey: "hush", Client: proxied}, ""},
		{service.Settings{BaseURL: "http://given.invalid", Header: http.Header{"X-Team": {"a"}, "Authorization": nil}, Client: proxied}, ""},

		{service.Settings{BaseURL: "http://given.invalid", APIKey: "hush"}, exposed},
		{service.Settings{BaseURL: "HTTP://given.invalid", APIKey: "hush"}, exposed},
		{service.Settings{BaseURL: "http://localhost.invalid", APIKey: "hush"}, exposed},
		{service.Settings{BaseURL: "http://192.0.2.1", APIKey: "hush"}, exposed},
		{service.Settings{}, "MAKER_BASE_URL is plain http to another host, so MAKER_API_KEY would"},
		{service.Settings{BaseURL: "http://given.invalid", Header: http.Header{"authorization": {"hush"}}}, `leave Header["authorization"] unset`},
		{service.Settings{BaseURL: "http://given.invalid", Header: http.Header{"X-Api-Key": {"hush"}}}, `leave Header["X-Api-Key"] unset`},
		{service.Settings{BaseURL: "http://localhost", APIKey: "hush", Client: proxied}, "leave the Transport out"},
	} {
		c.settings.Model = "m"
		_, err := service.New(maker, c.settings)
		if text := fmt.Sprint(err); (err == nil) != (c.want == "") || !strings.Contains(text, c.want) || strings.Contains(text, "hush") {
			t.Errorf("%+v: want %q and no secret, got: %v", c.settings, c.want, err)
		}
	}
}

func TestMistakesAreNamedWithoutQuotingASecret(t *testing.T) {
	t.Parallel()
	for want, settings := range map[string]service.Settings{
		"Model is empty":                      {},
		"set MAKER_API_KEY":                   {},
		"BaseURL is not an http or https URL": {BaseURL: "hush"},
		"BaseURL has a user name":             {BaseURL: "https://ada:hush@given.invalid"},
		"a query":                             {BaseURL: "https://given.invalid?key=hush"},
		"a header cannot hold":                {APIKey: "hush\nhush"},
		"MaxTokens cannot be negative":        {MaxTokens: -1},
		"Timeout cannot be negative":          {Timeout: -1},
		`Extra["f"] cannot be written`:        {Extra: map[string]any{"f": func() {}}},
		`Extra["a."] names no member`:         {Extra: map[string]any{"a.": 1}},
	} {
		_, err := service.New(maker, settings)
		if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Contains(text, "hush") {
			t.Errorf("want %q and no secret, got: %v", want, err)
		}
	}
}

// busy is a transport that answers 503 with this Retry-After.
type busy string

func (b busy) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusServiceUnavailable, Header: http.Header{"Retry-After": {string(b)}}, Body: io.NopCloser(strings.NewReader(""))}, nil
}

// waits returns the pauses between the attempts, on the fake clock.
func waits(ctx context.Context, retryAfter string, retries int) (pauses []time.Duration, err error) {
	s, err := service.New(maker, service.Settings{Model: "m", APIKey: "key", MaxRetries: retries, Client: &http.Client{Transport: busy(retryAfter)}})
	if err != nil {
		return nil, err
	}
	last := time.Now()
	_, err = s.Generate(ctx, &ai.Request{}, func(ctx context.Context, attempt *service.Attempt) (*ai.Reply, error) {
		pauses, last = append(pauses, time.Since(last)), time.Now()
		r, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.URL, nil)
		_, err := attempt.Watch(r, s.Client.Do) //nolint:bodyclose // a failure has no response
		return nil, err
	})
	return pauses[1:], err
}

func TestRetriesBackOffUnlessTheServiceNamesTheWait(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		pauses, _ := waits(t.Context(), "", 6)
		for i, most := range []time.Duration{500, 1000, 2000, 4000, 8000, 8000} {
			if most *= time.Millisecond; pauses[i] > most || pauses[i] < most*3/4 {
				t.Errorf("pause %d is %v, want nearly %v", i, pauses[i], most)
			}
		}
		pauses, _ = waits(t.Context(), "30", 2)
		expect.DeepEqual(t, pauses, []time.Duration{30 * time.Second, 30 * time.Second})
		pauses, _ = waits(t.Context(), "31", 2)
		expect.DeepEqual(t, len(pauses), 0)
	})
}

func TestAWaitNeverOutlastsTheCaller(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		_, err := waits(ctx, "20", 2)
		expect.DeepEqual(t, []any{errors.Is(err, context.Canceled), time.Since(start)}, []any{true, time.Second})

		ctx, cancel = context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		_, err = waits(ctx, "20", 2)
		expect.Contains(t, err.Error(), "503")
		expect.DeepEqual(t, time.Since(start), time.Second)
	})
}
