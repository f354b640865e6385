package main

import (
	"fmt"
	"strings"

	"github.com/kickgo/kickgo/kick/config"
	"github.com/kickgo/kickgo/kick/di"
)

// boots repeats a whole life: an app boots, answers one request so that nothing is left undone,
// and shuts down.
func boots(describe func() (app, request)) (*runner, error) {
	return &runner{stop: func() {}, run: repeat(func() error {
		app, r := describe()
		booted, err := app.boot()
		if err != nil {
			return err
		}
		defer shutDown(booted)
		_, err = once(booted, r)
		return err
	})}, nil
}

func booting(tools int) (*runner, error) {
	return boots(func() (app, request) {
		return amongTools(tools).app, modern("tools/list", "", "", counts(tools, `"inputSchema"`))
	})
}

func bootingWithOpenAPI(tools int) (*runner, error) {
	return boots(func() (app, request) { return documented(tools) })
}

func bootingWithSettings(items int) (*runner, error) {
	type settings struct {
		Key     config.Secret `env:"KEY" validate:"required,min=4"`
		Origins []string      `env:"ORIGINS" validate:"min=1,dive,http_url"`
	}
	s := fresh(items)
	origins := many(items, func() string { return fmt.Sprintf("https://shop%d.example.com", s.IntN(1e6)) })
	vars := map[string]string{"KEY": "made up", "ORIGINS": strings.Join(origins, ",")}
	return boots(func() (app, request) {
		w := ordering(1)
		w.module.Providers = []di.Provider{config.Provide[settings](config.Options{Vars: vars})}
		return w.app, w.request()
	})
}
