// Package config reads typed settings from the environment and from .env files.
//
// Settings are a struct. An env tag names each field's variable, and the default and validate
// tags work as they do on a route's input. [Provide] makes the struct a service, and [Load]
// reads it before there is an app. Every fault is reported at once, by variable name, and no
// fault quotes a value. Keep passwords and keys in a [Secret].
//
// Any variable NAME can instead be given as NAME_FILE, the path of a file that holds its value.
// The real environment wins over files, and is never changed.
package config

import (
	"errors"
	"log/slog"
	"reflect"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/rules"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/validate"
)

// Options say where settings come from. The zero value is ready to use.
type Options struct {
	// Files are .env files, of which a later one wins. One that does not exist is skipped.
	// Default: .env in the working directory, unless Vars is set. An empty list reads none.
	Files []string
	// Vars, if not nil, stands in for the real environment. It is for tests.
	Vars map[string]string
}

// Provide makes the settings T available to constructors. They are read at boot and checked
// with the app's rules, and their faults join the boot report. HOST and PORT in a .env file
// also say where the app listens, unless kick.Config has an Addr.
func Provide[T any](options Options) di.Provider {
	site := boot.Caller()
	return di.Provider(inject.Construct(site, func(engine *rules.Engine, address *boot.Address, logger *slog.Logger) (T, error) {
		settings, env, err := load[T](site, options, engine)
		for name, value := range map[string]*string{"HOST": &address.Host, "PORT": &address.Port} {
			if *value == "" {
				*value, _ = env.lookup(name)
			}
		}
		if file := env.onlyInFile("KICK_ENV"); file != "" {
			logger.Warn("KICK_ENV has no effect in a file; set it in the real environment", "file", file)
		}
		return settings, err
	}, nil).Reporting("config.Provide"))
}

// Load reads the settings T now, for a program that needs them before kick.Bootstrap.
// Give the result to the app with di.Value. The error lists every fault, as a boot report does.
func Load[T any](options Options, custom ...validate.Rule) (T, error) {
	all := make([]rules.Custom, len(custom))
	for i, rule := range custom {
		all[i] = rules.Custom(rule)
	}
	engine, ruleFault := rules.NewEngine(all...)
	settings, _, err := load[T](boot.Caller(), options, engine)
	return settings, boot.Report(ruleFault, err)
}

func load[T any](site boot.Site, options Options, engine *rules.Engine) (T, environment, error) {
	var settings, none T
	t := reflect.TypeFor[T]()
	env, fileFault := read(options)
	s, err := shape.Settings(t, engine)
	if s.Kind != shape.Struct {
		return none, env, site.Faultf("%s cannot hold settings", t).Fixf("use a struct, not a pointer to one, with an env tag on each field")
	}
	f := filler{env: env}
	if err = errors.Join(err, f.declare(s), fileFault); err == nil { // a broken file would only add "is required"
		f.fill(s, reflect.ValueOf(&settings).Elem())
		err = errors.Join(f.faults...)
	}
	if err != nil {
		return none, env, site.Within(t.String(), err)
	}
	return settings, env, nil
}
