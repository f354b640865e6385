package main

import "net/http"

const (
	kickName  = "Kick"
	mcpGoName = "mcp-go"
	goSDKName = "go-sdk"
	bareName  = "net/http alone"

	goSDKWithSessions = "go-sdk with sessions"
)

var servers = map[string]func(shape) (http.Handler, error){
	kickName: kickServer, mcpGoName: mcpGoServer, goSDKName: goSDKServer(true), goSDKWithSessions: goSDKServer(false),
	"Huma": humaServer, "Fuego": fuegoServer, "echo": echoServer, bareName: bareServer,
}

func sized(name string, s shape) func() (http.Handler, error) {
	return func() (http.Handler, error) { return servers[name](s) }
}

func each(names []string, enter func(name string) contender) []contender {
	var all []contender
	for _, name := range names {
		all = append(all, enter(name))
	}
	return all
}

// comparisons are the cases that peers can do too.
func comparisons() []benchCase {
	mcpNames, httpNames := []string{kickName, mcpGoName, goSDKName}, []string{kickName, "Huma", "Fuego", "echo"}
	here := func(names []string, s shape, r request) []contender {
		return each(names, func(name string) contender { return inProcess(name, sized(name, s), r) })
	}
	arguments, created := encode(newTask), returns(create(newTask))
	small, inSession := call("create_task", arguments, created), sessionCall(1, "create_task", arguments, created)
	return []benchCase{
		{"small tools/call, in process", here(mcpNames, shape{}, small), []goal{{mcpGoName, 6}}},
		{"small tools/call, over loopback",
			each(append(mcpNames, bareName), func(name string) contender { return overLoopback(name, name, small, false) }), []goal{{mcpGoName, 3.5}}},
		{"the same in a 2025-11-25 session, with a progress token", []contender{
			overLoopback(kickName, kickName, inSession, true), overLoopback(mcpGoName, mcpGoName, inSession, true),
			overLoopback(goSDKName, goSDKWithSessions, inSession, true),
		}, []goal{{mcpGoName, 2}}},
		{"small tools/call, over stdio", each(mcpNames, func(name string) contender { return overStdio(name, inSession) }), nil},
		{"tools/call that returns 100 items", here(mcpNames, shape{}, call("list_tasks", "{}", returns(page))), []goal{{mcpGoName, 5}}},
		{"tools/list of 200 tools", here(mcpNames, shape{tools: 200}, modern("tools/list", "", "", lists(200))), []goal{{mcpGoName, 20}}},
		{"the same with a per-caller filter",
			here(mcpNames[:2], shape{tools: 200, filtered: true}, modern("tools/list", "", "", lists(180)).with("Role", "member")), []goal{{mcpGoName, 10}}},
		{"validated POST, in process", here(httpNames, shape{}, httpRequest(http.MethodPost, "/tasks", arguments, http.StatusCreated, equals(create(newTask)))),
			[]goal{{"Huma", 2}, {"Fuego", 2}, {"echo", 1}}},
		{"GET of 100 items, in process", here(httpNames, shape{}, httpRequest(http.MethodGet, "/tasks", "", http.StatusOK, equals(page))),
			[]goal{{"Huma", 1.8}, {"Fuego", 1.8}, {"echo", 1.8}}},
	}
}
