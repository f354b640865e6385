package di_test

import (
	"context"
	"fmt"
	"log"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
)

type DB struct{ name string }

func NewDB(lifecycle *di.Lifecycle) *DB {
	db := &DB{name: "primary"}
	lifecycle.OnStart(db.Connect)
	lifecycle.OnStop(db.Close)
	lifecycle.OnHealth(db.Ping)
	return db
}

func (*DB) Connect(context.Context) error { fmt.Println("connected"); return nil }
func (*DB) Close(context.Context) error   { fmt.Println("closed"); return nil }
func (*DB) Ping(context.Context) error    { fmt.Println("pinged"); return nil }

type Store interface{ Source() string }

type SQLStore struct{ db *DB }

func NewSQLStore(db *DB) *SQLStore { return &SQLStore{db} }

func (s *SQLStore) Source() string { return s.db.name }

type FakeStore struct{}

func (FakeStore) Source() string { return "memory" }

var Storage = kick.Module{Providers: []di.Provider{
	di.Bind[Store](NewSQLStore),
	di.Provide(NewDB),
}}

func Example() {
	app, err := kick.Bootstrap([]kick.Module{Storage})
	if err != nil {
		log.Fatal(err)
	}
	store, err := di.Resolve[Store](app.Container())
	fmt.Println(store.Source(), err)
	// Output:
	// connected
	// primary <nil>
}

// Only the real store needs the database, so with a fake one nothing connects.
func Example_override() {
	config := kick.Config{Overrides: []di.Provider{di.Value[Store](FakeStore{})}}
	app, err := config.Bootstrap([]kick.Module{Storage})
	if err != nil {
		log.Fatal(err)
	}
	store, _ := di.Resolve[Store](app.Container())
	fmt.Println(store.Source())
	// Output: memory
}

func ExampleLifecycle() {
	ctx := context.Background()
	app, err := kick.Bootstrap([]kick.Module{Storage})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(app.Container().Health(ctx), app.Shutdown(ctx))
	// Output:
	// connected
	// pinged
	// closed
	// <nil> <nil>
}

func ExampleProvider_Named() {
	type Databases struct {
		di.In
		Primary *DB
		Replica *DB `name:"replica"`
		Archive *DB `name:"archive" optional:"true"`
	}
	providers := []di.Provider{
		di.Value(&DB{name: "primary"}),
		di.Value(&DB{name: "replica"}).Named("replica"),
		di.Provide(func(dbs Databases) *SQLStore { return NewSQLStore(dbs.Replica) }),
	}
	app, err := kick.Bootstrap([]kick.Module{{Providers: providers}})
	if err != nil {
		log.Fatal(err)
	}
	store, _ := di.Resolve[*SQLStore](app.Container())
	fmt.Println(store.Source())
	// Output: replica
}
