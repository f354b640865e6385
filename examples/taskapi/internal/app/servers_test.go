package app_test

import "github.com/kickgo/kickgo/internal/testserver"

// The tests start their own PostgreSQL and Redis, and are skipped where those are not installed.
// A copy of this service outside Kick's module cannot import testserver: only this file does.
var (
	postgresDatabase = testserver.Database // the URL of an empty database
	postgresServer   = testserver.Postgres // a server to stop, kill and freeze
	redisServer      = testserver.Redis
)

type server = testserver.Server
