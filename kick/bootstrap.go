// Package kick boots a web app from modules, and serves it.
//
// A [Module] lists services and controllers. [Bootstrap] builds them, compiles one chain for
// each route, and lets each [Adapter] join in: package mcp is one, and makes routes tools.
// The [App] that comes back is an http.Handler that can also [App.Run] a server of its own,
// or answer in memory through [App.Fetch].
//
// A mistake stops boot. All mistakes are reported together, each with its file and line.
package kick

import (
	"context"
	"errors"
	"slices"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/caller"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/rules"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

// Bootstrap builds an app with the default [Config], and starts its services.
// End it with [App.Shutdown], unless [App.Run] does.
//
// When the kick command runs the program to inspect it, Bootstrap starts no service: it writes
// the app's description, and ends the process.
func Bootstrap(modules []Module, adapters ...Adapter) (*App, error) {
	return Config{}.bootstrap(boot.Caller(), modules, adapters)
}

// Bootstrap builds an app with these settings, and starts its services.
func (c Config) Bootstrap(modules []Module, adapters ...Adapter) (*App, error) {
	return c.bootstrap(boot.Caller(), modules, adapters)
}

func (c Config) bootstrap(site boot.Site, modules []Module, adapters []Adapter) (*App, error) {
	proxies, configFault := c.complete()
	c.Logger = pipeline.WithRequests(c.Logger)
	hooks, orderFault := order(adapters)
	app := &App{config: c, adapters: hooks, container: inject.New(), development: inDevelopment(), stopped: make(chan struct{})}
	app.engine = pipeline.New(pipeline.Config{
		Logger: c.Logger, LogRequests: !c.NoRequestLog, TrustedProxies: proxies, BodyLimit: c.BodyLimit, HeaderLimit: c.HeaderLimit,
		Container: app.container, Subject: caller.Subject,
	})
	h := &Host{App: app, site: site}
	defer func() { h.booted = true }()

	controllers, setup := h.controllersOf(modules), &Setup{}
	faults := []error{site.Within("Config", configFault), site.Within("Bootstrap", orderFault), h.build(setup, modules, controllers)}
	for _, controller := range controllers {
		faults = append(faults, h.mountController(controller))
	}
	err := errors.Join(append(faults, app.engine.FlagClashes())...)
	if err == nil {
		err = h.start()
	}
	if err != nil {
		return nil, boot.Report(err, app.shutdownInTime(), setup.rollBack())
	}
	app.delays.Store(app.standIn == nil)
	return app, nil
}

// build gathers what modules and adapters bring, and makes the services.
func (h *Host) build(setup *Setup, modules []Module, controllers []controller) error {
	setup.providers = []inject.Provider{
		inject.Value(h.site, h.App), inject.Value(h.site, h.config.Logger), inject.Value(h.site, (*di.Lifecycle)(h.container.Lifecycle())),
	}
	var custom []rules.Custom
	for _, m := range modules {
		for _, p := range m.Providers {
			setup.Provide(di.Provider(inject.Provider(p).From(m.Name)))
		}
		setup.Global(m.Global...)
		for _, rule := range m.Rules {
			custom = append(custom, rules.Custom(rule))
		}
	}
	for _, c := range controllers {
		setup.providers = append(setup.providers, c.provider.From(c.module.Name))
	}
	var faults []error
	for _, hooks := range h.adapters {
		if hooks.BeforeMount != nil {
			faults = append(faults, h.call(hooks, func() error { return hooks.BeforeMount(setup) }))
		}
	}

	configured := []*pipeline.Middleware{pipeline.Fixed(h.site, h.config.Middleware)}
	shared := pipeline.Shared{
		Global: slices.Concat(setup.phases[BeforeGlobal], configured, setup.phases[AfterGlobal]),
		Inner:  setup.phases[AfterContributors],
	}
	setup.global.AttachTo((*routing.Metadata)(&shared.Meta))
	var overrides []inject.Provider
	for _, p := range h.config.Overrides {
		if ofKey, ok := inject.Provider(p).Payload().(*pipeline.Override); ok {
			shared.Overrides = append(shared.Overrides, ofKey)
		} else {
			overrides = append(overrides, inject.Provider(p))
		}
	}
	var ruleFault error
	shared.Rules, ruleFault = rules.NewEngine(custom...)
	address := &boot.Address{Host: boot.Env("HOST"), Port: boot.Env("PORT")}
	setup.providers = append(setup.providers, inject.Value(h.site, shared.Rules), inject.Value(h.site, address)) // for kick/config
	faults = append(faults, ruleFault, h.site.Within("Providers", h.container.Build(setup.providers, overrides)))
	faults = append(faults, h.site.Within("Config", h.config.listenAt(*address)))
	return errors.Join(append(faults, h.site.Within("global middleware", h.engine.Open(shared)))...)
}

// start takes a sound app through BeforeStart, and starts its services.
func (h *Host) start() error {
	if err := errors.Join(h.startAdapters(), h.engine.FlagClashes()); err != nil {
		return err
	}
	if err := h.engine.UnusedOverrides(); err != nil { // known only once every adapter has mounted its routes
		return err
	}
	h.container.Seal()
	if file := inspect.Requested(); file != "" {
		return h.describeAndExit(file)
	}
	return h.container.Lifecycle().Start(context.Background())
}

// startAdapters gives each adapter its turn at BeforeStart, even when another has failed, so that
// their mistakes are reported together. One that comes After a failed adapter loses its turn.
func (h *Host) startAdapters() error {
	var faults []error
	failed := map[string]bool{}
	for _, hooks := range h.adapters {
		if slices.ContainsFunc(hooks.After, func(name string) bool { return failed[name] }) {
			failed[hooks.Name] = true
			continue
		}
		if hooks.BeforeStart != nil {
			if err := h.call(hooks, func() error { return hooks.BeforeStart(h) }); err != nil {
				faults, failed[hooks.Name] = append(faults, err), true
				continue
			}
		}
		h.started = append(h.started, hooks)
		if hooks.Health != nil {
			h.container.Lifecycle().AddCheck(hooks.label(), hooks.Health)
		}
	}
	return errors.Join(faults...)
}
