package catalog

import (
	"time"

	"github.com/yosida95/uritemplate/v3"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/toolmap"
)

// Kind is the sort of an item.
type Kind int

// The kinds.
const (
	Tool Kind = iota
	Resource
	Prompt
	kinds
)

func (k Kind) String() string { return [...]string{"tool", "resource", "prompt"}[k] }

// An Item is a tool, a resource, a resource template or a prompt.
type Item struct {
	Site    boot.Site
	Key     string // its name, or its URI or template
	Listing []byte // its entry in a list
	Scopes  []string
	Action  *toolmap.Action
	// Visible says whether the item exists for a caller. URI is the concrete one of a
	// resource, if there is one. Nil means always.
	Visible func(c *Caller, uri string) bool

	// Of a tool:
	Structure Structure
	Zero      []byte // the JSON that stands for an answer with no body, if not {}
	Blocks    bool   // its JSON is already a content block, or a list of them
	ReadOnly  bool
	Mirrors   []Mirror
	Entry     *Entry // in search mode, unless it is one of that mode's own tools
	fixed     *fixed // of those

	// Of a resource or a prompt:
	Description string
	Template    *uritemplate.Template
	pattern     *pattern // of that
	MIMEType    string
	Cache       Cache
	List        *toolmap.Action
	Complete    *toolmap.Action
}

// Cache says how long a result may be kept, and by whom.
type Cache struct {
	TTL    time.Duration
	Public bool
}

// Scope returns the protocol's word for who may keep a result.
func (c Cache) Scope() string {
	if c.Public {
		return "public"
	}
	return "private"
}
