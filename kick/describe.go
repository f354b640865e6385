package kick

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/internal/jsonx"
)

// describeAndExit answers the kick command in place of starting services. It returns only an
// error, since main would otherwise go on to serve.
func (h *Host) describeAndExit(file string) error {
	data, err := jsonx.Marshal(inspect.Of(h))
	if err == nil {
		err = writeNew(file, data)
	}
	if err != nil {
		return h.site.Faultf("the description that %s asks for cannot be written: %w", inspect.Variable, err).
			Fixf("unset the variable to start the app")
	}
	if err := h.shutdownInTime(); err != nil {
		h.Logger().Warn("an adapter did not stop cleanly", "error", err)
	}
	os.Exit(0)
	return nil
}

// writeNew refuses a file that exists, so that a description destroys nothing.
func writeNew(path string, data []byte) error {
	file, err := os.OpenFile(filepath.Clean(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
