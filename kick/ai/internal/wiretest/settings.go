package wiretest

import (
	"fmt"
	"strings"
	"testing"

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
		settings.Model = "test-model"
		p, err := f.New(settings)
		if err != nil {
			t.Fatal(err)
		}
		Succeeds(t, p, Hello())
	}
	expect.DeepEqual(t, paired.Requests()[0].Header.Values("Authorization"), []string{"Bearer " + secret})
	expect.DeepEqual(t, other.Requests()[0].Header.Values("Authorization"), nil)
	expect.DeepEqual(t, other.Requests()[1].Header.Values("Authorization"), []string{"Bearer " + Key})
	if sent := fmt.Sprint(other.Requests()); strings.Contains(sent, secret) {
		t.Errorf("another server was sent the environment's secret: %s", sent)
	}
}

// Extra checks that the option of that name changes the body.
func (f Format) Extra(t *testing.T) {
	extra := map[string]any{"temperature": 0.25, "metadata.user_id": "ada", "model": nil}
	p, server := f.Start(t, service.Settings{Extra: extra}, Stream(f.Answer("Hi")...))
	Succeeds(t, p, Hello())
	sent := server.Requests()[0]
	expect.DeepEqual(t, []string{sent.Member("temperature"), sent.Member("metadata"), sent.Member("model")}, []string{"0.25", `{"user_id":"ada"}`, ""})
}
