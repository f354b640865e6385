package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/kickgo/kickgo/internal/bigapi"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func fetchingTool(lines int) work {
	w := ordering(lines)
	w.routes = []routing.Route{routing.Post("/orders", placeOrder)}
	w.tools = []mcp.CustomTool{mcp.NewTool(tool, func(ctx context.Context, in Order) (Receipt, error) {
		return mcp.FetchJSON[Receipt](ctx, http.MethodPost, "/orders", in)
	})}
	return w
}

// asking is both rounds of an order that the user must confirm.
func asking(lines int) work {
	type confirmation struct {
		Sure bool `json:"sure" validate:"required"`
	}
	place := func(ctx context.Context, in Order) (Receipt, error) {
		if answer, err := mcp.Elicit[confirmation](ctx, "confirm", question); !answer.Sure {
			return Receipt{}, cmp.Or(err, errors.New("the user is not sure"))
		}
		return in.receipt(), nil
	}
	order := fresh(lines).order(lines)
	w := calling(routing.Post("/orders", place, tool), order, equals(order.receipt()))
	w.confirms = true
	return w
}

func reporting(reports int) work {
	export := func(ctx context.Context, _ routing.None) (Count, error) {
		for i := range reports {
			mcp.Progress(ctx, float64(i+1), float64(reports), `Exported "Größe"`)
		}
		return Count{reports}, nil
	}
	w := calling(routing.Post("/export", export, tool), object{}, equals(Count{reports}))
	w.notices = reports
	return w
}

func readingResource(lines int) work {
	type orderID struct {
		ID string `path:"id" validate:"uuid"`
	}
	order := fresh(lines).order(lines)
	read := func(context.Context, orderID) (Order, error) { return order, nil }
	w := calling(routing.Get("/orders/:id", read, mcp.Resource{URI: "orders://{id}"}), object{"id": order.ID}, equals(order))
	w.method, w.params = "resources/read", object{"uri": "orders://" + order.ID}
	return w
}

// replyPrompt is an app with a prompt that suggests values, and repeats its argument.
func replyPrompt(suggestions []string) app {
	suggest := func(context.Context, mcp.Completion) ([]string, error) { return suggestions, nil }
	return app{prompts: []mcp.CustomPrompt{mcp.NewPrompt(mcp.Prompt{Name: "reply", Complete: suggest}, func(_ context.Context, in Note) ([]mcp.Message, error) {
		return []mcp.Message{{Role: mcp.User, Content: mcp.Text(in.Text)}}, nil
	})}}
}

func gettingPrompt(kb int) work {
	note := Note{fresh(kb).text(kb * 1000)}
	return work{app: replyPrompt(nil), method: "prompts/get", params: object{"name": "reply", "arguments": note}, answer: is(note.Text)}
}

func completing(matches int) work {
	s := fresh(matches)
	return work{
		app:    replyPrompt(many(matches, func() string { return "crème " + s.text(20) })),
		method: "completion/complete",
		params: object{"ref": object{"type": "ref/prompt", "name": "reply"}, "argument": object{"name": "text", "value": "crè"}},
		answer: both(counts(min(matches, 100), `"crème `), contains(fmt.Sprintf(`"total":%d`, matches))),
	}
}

func listingTools(n int) work {
	return work{app: amongTools(n).app, method: "tools/list", answer: counts(n, `"inputSchema"`)}
}

type noteID struct {
	ID string `path:"id"`
}

func readNote(_ context.Context, in noteID) (string, error) { return in.ID, nil }

// listingResources lists the entries that a template gives for each request.
func listingResources(n int) work {
	s := fresh(n)
	entries := many(n, func() mcp.ResourceEntry { return mcp.ResourceEntry{URI: "notes://" + s.uuid(), Title: s.text(30)} })
	resource := mcp.Resource{URI: "notes://{id}", List: func(context.Context) ([]mcp.ResourceEntry, error) { return entries, nil }}
	route := routing.Get("/notes/:id", readNote, resource)
	return work{routes: []routing.Route{route}, method: "resources/list", answer: counts(n, `"uri"`)}
}

func listingTemplates(n int) work {
	w := work{method: "resources/templates/list", answer: counts(n, `"uriTemplate"`)}
	for i := range n {
		w.routes = append(w.routes, routing.Get(fmt.Sprintf("/notes%d/:id", i), readNote, mcp.Resource{URI: fmt.Sprintf("notes%d://{id}", i)}))
	}
	return w
}

func searching(tools int) work {
	return work{
		routes: bigapi.Routes()[:tools], options: mcp.Options{Search: mcp.NewSearch()},
		method: "tools/call",
		params: object{"name": "search_tools", "arguments": object{"query": "export the invoices that we sent last month to a spreadsheet"}},
		answer: contains("export_invoices"),
	}
}

// searchingFiltered hides the tool that would otherwise be found first.
func searchingFiltered(tools int) work {
	const hidden = "export_invoices"
	w := searching(tools)
	w.options.ToolFilter = func(tool mcp.ToolSummary, _ mcp.Call) bool { return tool.Name != hidden }
	w.answer = both(contains("_invoice"), counts(0, hidden))
	return w
}

func describing(tools int) work {
	w := searching(tools)
	w.params, w.answer = object{"name": "describe_tool", "arguments": object{"name": "create_invoice"}}, contains("due_date")
	return w
}

func callingThroughSearch(lines int) work {
	w := ordering(lines)
	w.options.Search = mcp.NewSearch()
	w.method, w.params = "tools/call", object{"name": "call_destructive_tool", "arguments": object{"name": toolName, "arguments": w.arguments}}
	return w
}
