package anthropic_test

import (
	"fmt"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai/anthropic"
	wire "github.com/kickgo/kickgo/kick/ai/internal/wiretest"
)

func TestTheModelIsRequired(t *testing.T) {
	t.Parallel()
	_, err := anthropic.New(anthropic.Options{BaseURL: wire.Serve(t).URL})
	expect.Contains(t, fmt.Sprint(err), "provider_test.go:", "anthropic.Options: Model is empty")
}

func TestTheEnvironmentsKeyGoesOnlyToTheEnvironmentsURL(t *testing.T) { format.Environment(t) }

func TestPlainHTTPCarriesAKeyOnlyToThisMachine(t *testing.T) {
	t.Parallel()
	format.PlainHTTP(t)
}

func TestOnlyTheTimeoutEndsASilence(t *testing.T) {
	t.Parallel()
	format.Silence(t)
}

func TestExtraSetsAndRemovesMembers(t *testing.T) {
	t.Parallel()
	format.Extra(t)
}

func TestWhenTheServiceFails(t *testing.T) {
	t.Parallel()
	format.Failures(t)
}

func TestAnAgentCallsRoutesThroughTheProvider(t *testing.T) {
	t.Parallel()
	format.Agent(t)
}
