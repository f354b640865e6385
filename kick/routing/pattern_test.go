package routing_test

import (
	"strings"
	"testing"

	"github.com/kickgo/kickgo/kick/routing"
)

func TestABadSegmentDoesNotHideThePatternsOtherParameters(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"/:id/a b", "/{x}/:id", "/:id/:id"} {
		_, err := inConfig.Bootstrap(inModules(routing.Get(pattern, inEcho[pathID])))
		if err == nil || !strings.Contains(err.Error(), "1 problem stops") {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}
