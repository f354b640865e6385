// Package tasks is the service's one feature: a user's tasks, as routes, tools and resources.
package tasks

import (
	"strconv"

	"github.com/kickgo/kickgo/kick/routing"
)

// A Task is something to do. A list can be sorted by the fields that have a sort tag.
type Task struct {
	ID       int64        `json:"id" sort:"id,unique" doc:"Never given to another task"`
	Title    string       `json:"title" sort:"folded_title"`
	Priority int          `json:"priority" sort:"priority" doc:"From 0, the lowest, to 5"`
	Tags     []string     `json:"tags"`
	Due      *string      `json:"due" sort:"due" doc:"A date, as YYYY-MM-DD"`
	Done     bool         `json:"done"`
	ETag     routing.ETag `json:"etag" doc:"Names this version of the task"`
}

// withETag readies a stored task for a caller. The tag is a hash, so no store has to keep it.
func (t Task) withETag() Task {
	t.ETag = routing.ETagOf(t)
	return t
}

// uriOf names a task as an MCP resource.
func uriOf(id int64) string { return "tasks://" + strconv.FormatInt(id, 10) }

// Path is where the tasks are mounted, with the app's prefix and version.
const Path = "/api/v1/tasks"

func pathOf(id int64) string { return Path + "/" + strconv.FormatInt(id, 10) }
