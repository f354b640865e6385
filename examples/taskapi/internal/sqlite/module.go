// Package sqlite keeps tasks in an SQLite file, which several processes can share.
package sqlite

import (
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
)

// Module provides the stores of package tasks.
var Module = kick.Module{
	Name:      "sqlite",
	Providers: []di.Provider{di.Provide(NewDB), di.Bind[tasks.Store](NewStore), di.Bind[tasks.AttachmentStore](NewAttachmentStore)},
}
