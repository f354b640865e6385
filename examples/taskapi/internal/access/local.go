package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/kick/auth"
	kickconfig "github.com/kickgo/kickgo/kick/config"
	"github.com/kickgo/kickgo/kick/di"
)

// LocalUser owns the tasks that are made with the [LocalToken].
const LocalUser = "me"

// A LocalToken is the token that the service makes for itself when no users and no issuer are
// configured, so that it is never open. It is kept beside an SQLite file, or else in the working
// directory.
type LocalToken struct {
	// File holds the token, and Value is the token once the service has started.
	File, Value string

	verifier auth.Verifier
}

// NewLocalToken reads or makes the token at start-up, if the settings leave a need for one.
func NewLocalToken(settings config.Settings, lifecycle *di.Lifecycle) *LocalToken {
	t := &LocalToken{verifier: fixedTokens(nil)}
	if settings.NeedsLocalToken() {
		t.File = cmp.Or(settings.Database.File, "taskapi") + ".token"
		lifecycle.OnStart(t.load)
	}
	return t
}

// InUse reports whether callers need this token.
func (t *LocalToken) InUse() bool { return t.File != "" }

// Verify makes t an auth.Verifier.
func (t *LocalToken) Verify(ctx context.Context, credential string, req auth.RequestInfo) (*auth.Principal, error) {
	return t.verifier.Verify(ctx, credential, req)
}

func (t *LocalToken) load(context.Context) error {
	data, err := os.ReadFile(t.File)
	if errors.Is(err, fs.ErrNotExist) {
		if err = t.create(); err == nil || errors.Is(err, fs.ErrExist) { // another process may have been first
			data, err = os.ReadFile(t.File)
		}
	}
	if err != nil {
		return fmt.Errorf("keeping the token: %w", err)
	}
	if t.Value = strings.TrimSpace(string(data)); t.Value == "" {
		return fmt.Errorf("%s is empty: delete it to have a new token made", t.File)
	}
	t.verifier = fixedTokens([]config.User{{Name: LocalUser, Role: config.Writer, Token: kickconfig.NewSecret(t.Value)}})
	return nil
}

func (t *LocalToken) create() error {
	if err := os.MkdirAll(filepath.Dir(t.File), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(t.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(rand.Text() + "\n")
	return errors.Join(err, file.Sync(), file.Close())
}
