package main

import (
	"fmt"
	"net/http"

	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

// openapiCases time writing the document, which is part of boot, and serving it.
func openapiCases() (all []benchCase) {
	for _, n := range []int{10, 1000} {
		build := func() (http.Handler, error) {
			routes := make([]routing.Route, n)
			for i := range routes {
				routes[i] = routing.Post(fmt.Sprintf("/tasks%d", i+1), createTask)
			}
			return boot(moduleOf(routes...), openapi.Adapter(openapi.Options{}))
		}
		get := httpRequest(http.MethodGet, "/openapi.json", "", http.StatusOK, contains(fmt.Sprintf(`"/tasks%d"`, n)))
		writing := contender{kickName, func() (*runner, error) {
			return &runner{stop: func() {}, run: repeat(func() error {
				app, err := build()
				if err != nil {
					return err
				}
				defer shutDown(app)
				return sender(app, get)()
			})}, nil
		}}
		all = append(all,
			benchCase{name: fmt.Sprintf("OpenAPI, boot with %d routes", n), contenders: []contender{writing}},
			benchCase{name: fmt.Sprintf("OpenAPI, GET the document of %d routes", n), contenders: []contender{inProcess(kickName, build, get)}})
	}
	return all
}
