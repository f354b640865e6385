package kick

import (
	"os"

	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/internal/jsonx"
)

// describeAndExit answers the kick command in place of starting services. It returns only an
// error, since main would otherwise go on to serve.
func (h *Host) describeAndExit(file string) error {
	data, err := jsonx.Marshal(inspect.Of(h))
	if err == nil {
		err = os.WriteFile(file, data, 0o600)
	}
	if err != nil {
		return h.site.Faultf("the description that %s asks for cannot be written: %w", inspect.Variable, err)
	}
	if err := h.shutdownInTime(); err != nil {
		h.Logger().Warn("an adapter did not stop cleanly", "error", err)
	}
	os.Exit(0)
	return nil
}
