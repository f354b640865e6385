package redis

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/alexedwards/scs/v2"
	goredis "github.com/redis/go-redis/v9"

	"github.com/kickgo/kickgo/kick/problem"
)

// Sessions returns the store for session.Options, with which any replica knows a browser's session.
func (c *Client) Sessions() scs.Store { return sessions{c} }

type sessions struct{ client *Client }

func (s sessions) Find(token string) (data []byte, found bool, err error) {
	err = s.do(token, func(ctx context.Context, key string) (err error) {
		data, err = s.client.server.Get(ctx, key).Bytes()
		if found = err == nil; errors.Is(err, goredis.Nil) {
			return nil
		}
		return err
	})
	return data, found, err
}

func (s sessions) Commit(token string, data []byte, expires time.Time) error {
	return s.do(token, func(ctx context.Context, key string) error {
		return s.client.server.Set(ctx, key, data, max(time.Until(expires), time.Millisecond)).Err()
	})
}

func (s sessions) Delete(token string) error {
	return s.do(token, func(ctx context.Context, key string) error { return s.client.server.Del(ctx, key).Err() })
}

func (s sessions) do(token string, operation func(ctx context.Context, key string) error) error {
	err := s.client.do(context.Background(), func(ctx context.Context) error { return operation(ctx, s.client.prefix+"session:"+token) })
	if err != nil {
		return &problem.Problem{Status: http.StatusServiceUnavailable, Detail: "the session store cannot be reached; try again", Cause: err}
	}
	return nil
}
