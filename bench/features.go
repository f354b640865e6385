package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/kickgo/kickgo/kick/mcp"
)

// orderOf returns an order with n copies of a line.
func orderOf(n int, line string) string {
	return `{"customer":{"name":"Ada Lovelace","email":"ada@example.com"},"lines":[` + strings.Repeat(line+",", n-1) + line + `]}`
}

// features are the cases that only Kick runs: each feature, on small and large input.
func features() []benchCase {
	const (
		line   = `{"sku":"A-1001","quantity":2,"price":19.99,"deliver":"2027-03-01T09:00:00Z","options":{"colour":"blue"}}`
		untidy = `{"sku":"A-1001","quantity":"2","price":"19.99","gift":null,"deliver":"","options":"{\"colour\":\"blue\"}"}`
		wrong  = `{"sku":"","quantity":0,"price":19.99}`
	)
	plain, guarded := featureServer(mcp.Options{}, false), featureServer(mcp.Options{}, true)
	on := func(name string, build func() (http.Handler, error), r request) benchCase {
		return benchCase{name: name, contenders: []contender{inProcess(kickName, build, r)}}
	}
	alone := func(name string, c contender) benchCase { return benchCase{name: name, contenders: []contender{c}} }
	arguments, task := encode(newTask), create(newTask)
	small := call("create_task", arguments, returns(task))
	create := httpRequest(http.MethodPost, "/tasks", arguments, http.StatusOK, equals(task))
	text := strings.Repeat("Plain prose, with a \"quote\" and a line break.\n", 21000)
	progress := call("reporting", arguments, contains(`"half way"`))
	progress.body = strings.Replace(progress.body, `"_meta":{`, `"_meta":{"progressToken":1,`, 1)

	all := []benchCase{
		on("call among 10 tools", sized(kickName, shape{tools: 10}), small),
		on("call among 5,000 tools", sized(kickName, shape{tools: 5000}), small),
		on("call with bearer auth and scopes", guarded, small.with("Authorization", "Bearer secret")),
		on("POST with bearer auth and scopes", guarded, create.with("Authorization", "Bearer secret")),
		on("POST with a contributor that finishes", plain, httpRequest(http.MethodPost, "/finished", arguments, http.StatusOK, equals(task))),
		on("call under ToolTimeout", featureServer(mcp.Options{ToolTimeout: time.Minute}, false), small),
		on("call with path and query arguments", plain, call("page", `{"size":1,"done":false,"tag":["a b","c"]}`, returns(pageOf(1)))),
		on("GET with path and query fields", plain, httpRequest(http.MethodGet, "/pages/1?done=false&tag=a+b&tag=c", "", http.StatusOK, equals(pageOf(1)))),
		on("call with a 1 MiB string", plain, call("note", encode(note{text}), returns(Count{len(text)}))),
		on("call of a custom tool that fetches a route", plain, call("composed", arguments, returns(task))),
		on("call that reports progress", plain, progress),
		on("call that asks a question", plain, call("confirming", arguments, contains(`"input_required"`))),
		on("prompts/get", plain, modern("prompts/get", "echo", `"name":"echo","arguments":{"text":"hello"},`, contains(`"hello"`))),
		on("completion/complete", plain, modern("completion/complete", "",
			`"ref":{"type":"ref/prompt","name":"echo"},"argument":{"name":"text","value":"w"},`, contains(`"finance"`))),
		on("resources/templates/list", plain, modern("resources/templates/list", "", "", contains(`pages://{size}`))),
		on("server/discover, which go-sdk answers", plain, modern("server/discover", "", "", contains(`2026-07-28`))),
		alone("Fetch, small POST", fetching(plain, create)),
		alone("Fetch, 1,000 items", fetching(plain, httpRequest(http.MethodGet, "/pages/1000", "", http.StatusOK, equals(manyTasks)))),
		alone("boot, 100 routes", booting(100)),
		alone("boot, 1,000 routes", booting(1000)),
	}
	all = append(append(append(all, listCases()...), healthCases()...), configCases()...)
	for _, n := range []int{1, 1000} {
		uri := fmt.Sprintf("pages://%d", n)
		all = append(all, on(fmt.Sprintf("resources/read, %d of the items", n), plain,
			modern("resources/read", uri, fmt.Sprintf(`"uri":%q,`, uri), contains(fmt.Sprintf("Task number %d of", n)))))
	}
	for _, n := range []int{3, 900, 9000} {
		size := fmt.Sprintf(", %d lines (%s)", n, formatBytes(float64(len(orderOf(n, line)))))
		all = append(all,
			on("nested POST"+size, plain, httpRequest(http.MethodPost, "/orders", orderOf(n, line), http.StatusOK, equals(Count{n}))),
			on("nested call"+size, plain, call("order", orderOf(n, line), returns(Count{n}))),
			on(fmt.Sprintf("untidy call, %d lines", n), plain, call("order", orderOf(n, untidy), returns(Count{n}))),
			on(fmt.Sprintf("call that fails validation, %d lines", n), plain, call("order", orderOf(n, wrong), contains("lines[2].quantity"))))
	}
	all = append(all, openapiCases()...)
	all = append(all, transferCases()...)
	all = append(all, middlewareCases()...)
	all = append(all, searchCases()...)
	all = append(all, agentCases()...)
	all = append(all, consoleCases()...)
	return all
}
