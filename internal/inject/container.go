// Package inject is the container behind kick/di. It checks the graph, has dig build it,
// and keeps the values, so that dig is never called once the app has booted.
package inject

import (
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"sync"

	"go.uber.org/dig"

	"github.com/kickgo/kickgo/internal/boot"
)

// A Container holds an app's singletons.
type Container struct {
	lifecycle Lifecycle
	nodes     []*node
	byKey     map[key]*node
	dig       *dig.Container // nil once sealed
	notes     []any

	mu     sync.RWMutex
	values map[key]reflect.Value
}

// New returns an empty container.
func New() *Container {
	return &Container{byKey: map[key]*node{}, values: map[key]reflect.Value{}, dig: dig.New(dig.DeferAcyclicVerification())}
}

// Lifecycle returns the hooks of the container's services.
func (c *Container) Lifecycle() *Lifecycle { return &c.lifecycle }

// Build makes every value that can be made, and reports why the rest cannot.
func (c *Container) Build(providers, overrides []Provider) error {
	faults := c.register(providers, overrides)
	for _, n := range c.nodes {
		if c.check(n, nil) {
			if err := c.dig.Provide(c.recording(n), dig.Name(n.key.name)); err != nil {
				n.faults, n.sound = append(n.faults, n.site.Faultf("%s cannot be used: %w", n.label, dig.RootCause(err))), false
			}
		}
	}
	for _, n := range c.nodes {
		if !n.dormant {
			faults = append(faults, c.build(n))
		}
	}
	return errors.Join(faults...)
}

// Seal ends boot. From here on the container is only read.
func (c *Container) Seal() { c.dig = nil }

// build makes n after what it needs. It returns each fault once, however often it is asked.
func (c *Container) build(n *node) error {
	if n.tried || c.dig == nil {
		return nil
	}
	n.tried = true
	var faults []error
	ready := n.sound
	for _, need := range n.needs() {
		if dependency, ok := c.byKey[need.key]; ok {
			faults = append(faults, c.build(dependency))
			ready = ready && c.lookup(need.key).IsValid()
		}
	}
	if ready {
		c.lifecycle.begin(n.key.String())
		if err := c.dig.Invoke(asking(n.key)); err != nil && errors.Join(n.faults...) == nil {
			n.faults = append(n.faults, n.site.Faultf("%s cannot be used: %w", n.label, dig.RootCause(err)))
		}
	}
	return errors.Join(append(faults, n.faults...)...)
}

// recording wraps n's constructor so that it has the provided type and its outcome is kept.
func (c *Container) recording(n *node) any {
	signature := reflect.FuncOf(parameters(n.constructor.Type()), []reflect.Type{n.key.typ, errorType}, false)
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		value, err := n.call(args)
		if err != nil {
			n.faults = append(n.faults, err)
		} else {
			c.mu.Lock()
			c.values[n.key] = value
			c.mu.Unlock()
		}
		return []reflect.Value{value, reflect.ValueOf(&err).Elem()}
	}).Interface()
}

// asking returns a function that does nothing but ask dig for k.
func asking(k key) any {
	parameter := reflect.StructOf([]reflect.StructField{
		{Name: "In", Type: reflect.TypeFor[dig.In](), Anonymous: true},
		{Name: "Value", Type: k.typ, Tag: reflect.StructTag(fmt.Sprintf("name:%q", k.name))},
	})
	return reflect.MakeFunc(reflect.FuncOf([]reflect.Type{parameter}, nil, false), func([]reflect.Value) []reflect.Value { return nil }).Interface()
}

func (p Provider) call(args []reflect.Value) (value reflect.Value, err error) {
	value = reflect.New(p.key.typ).Elem()
	defer func() {
		if cause := recover(); cause != nil {
			err = p.site.Faultf("%s panicked: %v", p.label, cause).Fixf("%s", debug.Stack())
		}
	}()
	results := p.constructor.Call(args)
	if len(results) == 2 && !results[1].IsNil() {
		if p.reports {
			return value, results[1].Interface().(error)
		}
		return value, p.site.Faultf("%s failed: %w", p.label, results[1].Interface().(error))
	}
	value.Set(results[0])
	return value, nil
}

func (c *Container) lookup(k key) reflect.Value {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.values[k]
}

// Resolve returns the finished value of a type and name. It is safe from any goroutine.
func (c *Container) Resolve(t reflect.Type, name string) (reflect.Value, error) {
	k := key{t, name}
	if value := c.lookup(k); value.IsValid() {
		return value, nil
	}
	if _, ok := c.byKey[k]; ok {
		return reflect.Value{}, fmt.Errorf("di: %s has not been built: take it as a constructor's parameter", k)
	}
	return reflect.Value{}, fmt.Errorf("di: no module provides %s: %s", k, c.provideHint(k))
}

// Of returns the value that p made, if it made one.
func (c *Container) Of(p Provider) (reflect.Value, bool) {
	value := c.lookup(p.key)
	return value, value.IsValid()
}

// Fill returns a parameter of type t for who, which is outside the graph.
func (c *Container) Fill(site boot.Site, who string, t reflect.Type) (reflect.Value, error) {
	parameter := reflect.New(t).Elem()
	var faults []error
	for _, need := range needsOf(t) {
		n, ok := c.byKey[need.key]
		if !ok {
			if !need.optional {
				faults = append(faults, c.missing(site, who, need.key))
			}
			continue
		}
		faults = append(faults, c.build(n))
		switch value := c.lookup(need.key); {
		case !value.IsValid():
			faults = append(faults, fmt.Errorf("%s needs %s: %w", who, need.key, boot.ErrReported))
		case need.index == nil:
			parameter.Set(value)
		default:
			parameter.FieldByIndex(need.index).Set(value)
		}
	}
	return parameter, errors.Join(faults...)
}

// Call runs a constructor that is outside the graph, and returns its result.
func (c *Container) Call(p Provider) (reflect.Value, error) {
	if p.fault != nil {
		return reflect.Value{}, p.fault
	}
	var args []reflect.Value
	var faults []error
	for _, t := range parameters(p.constructor.Type()) {
		arg, err := c.Fill(p.site, p.label, t)
		args, faults = append(args, arg), append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return reflect.Value{}, err
	}
	c.lifecycle.begin(p.key.String())
	return p.call(args)
}
