package session

import (
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"time"

	"github.com/alexedwards/scs/v2"
)

// A finalStore makes the end of a session final. No scs store can save a session only if it is
// still there, so a save that is on its way may put back one that has just ended. A mark under
// another key, which no save touches, keeps that one from being found.
type finalStore struct {
	scs.Store
	lifetime time.Duration
}

// markOf is as long as a token, since the tables of some stores take no more. Its hash is
// not the one that scs uses, so no cookie can name it.
func markOf(token string) string {
	sum := sha512.Sum512_256([]byte(token))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

func (s *finalStore) FindCtx(ctx context.Context, token string) ([]byte, bool, error) {
	data, found, err := s.find(ctx, token)
	if err != nil || !found {
		return nil, false, err
	}
	if _, ended, err := s.find(ctx, markOf(token)); err != nil || ended {
		return nil, false, err
	}
	return data, true, nil
}

func (s *finalStore) find(ctx context.Context, key string) ([]byte, bool, error) {
	if store, ok := s.Store.(scs.CtxStore); ok {
		return store.FindCtx(ctx, key)
	}
	return s.Find(key)
}

func (s *finalStore) CommitCtx(ctx context.Context, token string, data []byte, expires time.Time) error {
	if store, ok := s.Store.(scs.CtxStore); ok {
		return store.CommitCtx(ctx, token, data, expires)
	}
	return s.Commit(token, data, expires)
}

// DeleteCtx deletes even if the caller has gone, or the mark cannot be written to a full store.
func (s *finalStore) DeleteCtx(ctx context.Context, token string) error {
	ctx, expires := context.WithoutCancel(ctx), time.Now().Add(s.lifetime)
	empty, _ := scs.GobCodec{}.Encode(expires, nil) // for code that reads all of a store's sessions
	unmarked := s.CommitCtx(ctx, markOf(token), empty, expires)
	if store, ok := s.Store.(scs.CtxStore); ok {
		return errors.Join(unmarked, store.DeleteCtx(ctx, token))
	}
	return errors.Join(unmarked, s.Delete(token))
}
