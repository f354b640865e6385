package main

import (
	"context"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/config"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/health"
	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/routing"
)

type listRow struct {
	ID    int    `json:"id" sort:"id,unique"`
	Title string `json:"title" sort:"title"`
}

type listInput struct {
	paging.ByCursor[listRow]
	Sort   paging.Sort[listRow] `query:"sort"`
	IDs    []int                `query:"id" filter:"id"`
	Search string               `query:"q" search:"title"`
}

// listCases leave the database out, so that they time only Kick.
func listCases() []benchCase {
	rows := make([]listRow, 101)
	build := func() (http.Handler, error) {
		return boot(moduleOf(routing.Get("/rows", func(_ context.Context, in listInput) (paging.List[listRow], error) {
			q, err := paging.QueryOf(in)
			if err != nil {
				return paging.List[listRow]{}, err
			}
			return q.List(rows[:q.Limit+1], 0)
		})))
	}
	get := func(name, query string) benchCase {
		return benchCase{name: name, contenders: []contender{inProcess(kickName, build, httpRequest(http.MethodGet, "/rows?"+query, "", http.StatusOK, contains("next_cursor")))}}
	}
	return []benchCase{get("list of 1 row", "limit=1"), get("list of 100 rows, with 100 filter values", "limit=100&sort=-title&q=a+b"+strings.Repeat("&id=7", 100))}
}

func healthCases() []benchCase {
	ready := func(name string, checks int) benchCase {
		return benchCase{name: name, contenders: []contender{inProcess(kickName, func() (http.Handler, error) {
			adapters := []kick.Adapter{health.Adapter(health.Options{})}
			for range checks {
				adapters = append(adapters, kick.Hooks{Health: func(context.Context) error { return nil }})
			}
			return boot(kick.Module{}, adapters...)
		}, httpRequest(http.MethodGet, "/health/ready", "", http.StatusOK, contains(`"ok"`)))}}
	}
	return []benchCase{ready("readiness, 1 check", 1), ready("readiness, 50 checks", 50)}
}

type benchSettings struct {
	Key     config.Secret `env:"KEY" validate:"required,min=4"`
	Origins []string      `env:"ORIGINS" validate:"dive,http_url"`
}

// configCases boot an app with settings for each request, since settings cost nothing afterwards.
func configCases() []benchCase {
	load := func(name string, origins int) benchCase {
		vars := map[string]string{"KEY": "made up", "ORIGINS": strings.Repeat("https://example.com,", origins)}
		module := kick.Module{Providers: []di.Provider{config.Provide[benchSettings](config.Options{Vars: vars})}}
		return benchCase{name: name, contenders: []contender{inProcess(kickName, func() (http.Handler, error) {
			return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if _, err := boot(module); err != nil {
					http.Error(w, err.Error(), http.StatusInternalServerError)
					return
				}
				_, _ = w.Write([]byte("booted"))
			}), nil
		}, httpRequest(http.MethodGet, "/", "", http.StatusOK, contains("booted")))}}
	}
	return []benchCase{load("settings at boot, 1 item", 1), load("settings at boot, 1,000 items", 1000)}
}
