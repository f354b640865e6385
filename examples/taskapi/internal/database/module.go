// Package database keeps tasks in SQLite or in PostgreSQL. Several processes can share either.
//
// The stores are written once, in the SQL that both speak. The rest is in sqlite.go and postgres.go.
package database

import (
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
)

// Module provides the stores of package tasks.
var Module = kick.Module{
	Name:      "database",
	Providers: []di.Provider{di.Provide(NewDB), di.Bind[tasks.Store](NewStore), di.Bind[tasks.AttachmentStore](NewAttachmentStore)},
}
