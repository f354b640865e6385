// Package bigapi generates a made-up API of 1,000 tools, with plain-language queries for it.
// Tests and benchmarks of the search mode use it. The queries are model-labelled.
package bigapi

import (
	"embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

//go:embed *.txt
var files embed.FS

// rows returns the cells of each line of a file, without comments.
func rows(file string) (all [][]string) {
	text, err := files.ReadFile(file)
	if err != nil {
		panic(err)
	}
	for line := range strings.SplitSeq(string(text), "\n") {
		if line != "" && line[0] != '#' {
			all = append(all, strings.Split(line, " | "))
		}
	}
	return all
}

// A Query is what someone wants, and the tool that does it.
type Query struct{ Text, Tool string }

// Queries returns the queries in a file of this package.
func Queries(file string) (all []Query) {
	for _, row := range rows(file) {
		all = append(all, Query{row[0], row[1]})
	}
	return all
}

// Routes returns ten marked routes for each of 100 resources. Each answers with its tool's name.
func Routes() (all []routing.Route) {
	var tag string
	for _, row := range rows("resources.txt") {
		if len(row) == 1 {
			tag = strings.Trim(row[0], "[]")
			continue
		}
		name, fields, id := row[0], strings.Fields(row[2]), []string{"id"}
		one, many, base := strings.ReplaceAll(name, "_", " "), strings.ReplaceAll(plural(name), "_", " "), "/"+tag+"/"+plural(name)
		add := func(method, path, tool, description string, arguments ...string) {
			all = append(all, route(method, base+path, tag, tool, description, arguments))
		}
		add(http.MethodGet, "", "list_"+plural(name), fmt.Sprintf("List %s, newest first, with optional filters. Each is %s.", many, row[1]), "limit", "cursor", fields[0], fields[len(fields)-1])
		add(http.MethodPost, "", "create_"+name, fmt.Sprintf("Create %s: %s.", article(one), row[1]), fields...)
		add(http.MethodGet, "/:id", "get_"+name, fmt.Sprintf("Get one %s by its id: %s.", one, row[1]), id...)
		add(http.MethodPatch, "/:id", "update_"+name, fmt.Sprintf("Update %s. Only the fields that are sent are changed.", article(one)), append(id, fields...)...)
		add(http.MethodDelete, "/:id", "delete_"+name, fmt.Sprintf("Delete %s permanently.", article(one)), id...)
		add(http.MethodGet, "/export", "export_"+plural(name), fmt.Sprintf("Export %s to a CSV or Excel file.", many), "format")
		add(http.MethodGet, "/:id/history", "get_"+name+"_history", fmt.Sprintf("Get the audit trail of %s: each change, its author and its time.", article(one)), id...)
		for _, action := range row[3:] {
			verb, description, _ := strings.Cut(action, ": ")
			verb, reads := strings.CutPrefix(verb, "?")
			if reads {
				add(http.MethodGet, "/"+verb, verb+"_"+name, description+".", id...)
			} else {
				add(http.MethodPost, "/:id/"+verb, verb+"_"+name, description+".", id...)
			}
		}
	}
	return all
}

func route(method, path, tag, name, description string, arguments []string) routing.Route {
	properties := map[string]any{}
	for _, argument := range arguments {
		if argument != "id" || !strings.Contains(path, ":id") {
			properties[argument] = map[string]string{"type": "string"}
		}
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties}) // maps of strings always encode
	answer := func(c echo.Context) error { return c.String(http.StatusOK, name) }
	return routing.Handle(method, path, answer, routing.Tags(tag), mcp.Tool{Name: name, Description: description, InputSchema: schema})
}

func plural(noun string) string {
	switch {
	case strings.HasSuffix(noun, "ey"):
	case strings.HasSuffix(noun, "y"):
		return strings.TrimSuffix(noun, "y") + "ies"
	}
	return noun + "s"
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "aeio") {
		return "an " + noun
	}
	return "a " + noun
}
