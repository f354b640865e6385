package catalog

import "fmt"

// An effect is the most that a tool may do, by its annotations.
type effect int

const (
	reading effect = iota
	writing
	destroying
)

func (item *Item) effect() effect {
	switch {
	case item.ReadOnly:
		return reading
	case item.Entry.Destructive:
		return destroying
	}
	return writing
}

// callWith returns the name of the listed tool that runs item.
func (item *Item) callWith() string {
	if len(item.Mirrors) > 0 {
		return item.Key
	}
	return [...]string{callRead, callWrite, callDestructive}[item.effect()]
}

// relayed is what a caller tool was asked to pass on.
type relayed struct {
	arguments []byte
	wrong     *slip // why it will not
}

// relay finds the tool that a caller tool names, and makes r a call of that tool. All that
// follows, from questions to telemetry, is then as on a direct call. It runs nothing that
// may do more than most, since a client approves a call by the caller tool's annotations.
func (most effect) relay(r *Request, s *snapshot, caller *Item) *Error {
	name, arguments, wrong := readFixed(r.Arguments, "name", "arguments")
	var tool *Item
	if wrong == nil {
		tool, wrong = s.toolOf(r, name)
	}
	switch {
	case wrong != nil:
	case !r.Principal.HasScopes(tool.Scopes...):
		return lacksScope(Tool, tool)
	case len(tool.Mirrors) > 0: // this call has none of its headers, so a gateway would not see them
		wrong = &slip{"wrong_caller", name + " did not run: it is in your list of tools, and must be called directly"}
	case tool.effect() > most:
		wrong = &slip{"wrong_caller", fmt.Sprintf("%s did not run: it may do more than %s allows; run it with %s", name, caller.Key, tool.callWith())}
	}
	if r.item, r.relayed = tool, (&relayed{arguments, wrong}); wrong != nil {
		r.item = caller
	}
	return nil
}

// refuseRelay answers for a caller tool, which has an answer of its own only if it ran nothing.
func refuseRelay(r *Request, _ *snapshot) ([]byte, *slip) { return nil, r.relayed.wrong }
