package main

import (
	"fmt"
	"strings"
)

// NewTask is the small input. Its tags give every contender the same rules in its own words.
type NewTask struct {
	Title    string   `json:"title" validate:"required,max=200" minLength:"1" maxLength:"200"`
	Priority int      `json:"priority" validate:"min=0,max=5" minimum:"0" maximum:"5"`
	Tags     []string `json:"tags" validate:"max=10" maxItems:"10"`
}

// Task is the small output.
type Task struct {
	ID       int      `json:"id"`
	Title    string   `json:"title"`
	Priority int      `json:"priority"`
	Tags     []string `json:"tags"`
	Done     bool     `json:"done"`
}

// Page is the large output.
type Page struct {
	Items []Task `json:"items"`
}

var (
	newTask = NewTask{Title: "Write the quarterly report", Priority: 3, Tags: []string{"work", "finance"}}
	page    = pageOf(100)
)

func create(in NewTask) Task {
	return Task{ID: 42, Title: in.Title, Priority: in.Priority, Tags: in.Tags}
}

func pageOf(n int) Page {
	var p Page
	for i := range n {
		p.Items = append(p.Items, Task{ID: i + 1, Title: fmt.Sprintf("Task number %d of the list", i+1), Priority: i % 6, Tags: newTask.Tags, Done: i%3 == 0})
	}
	return p
}

// A shape is the size of an MCP server: create_task, list_tasks, and more tools up to tools.
type shape struct {
	tools    int
	filtered bool // each caller is shown only the tools that shown accepts
}

func (s shape) extraNames() []string {
	var names []string
	for i := 2; i < s.tools; i++ {
		names = append(names, fmt.Sprintf("tool_%04d", i))
	}
	return names
}

// shown hides one tool in ten from a caller who is not an admin.
func shown(tool, role string) bool { return role == "admin" || !strings.HasSuffix(tool, "7") }

const (
	createDescription = "Add a task to the list."
	listDescription   = "List the tasks."
)
