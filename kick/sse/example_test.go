package sse_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/sse"
)

func Example() {
	type Progress struct {
		Percent int `json:"percent"`
	}
	watch := func(_ context.Context, in sse.Resume) (sse.Stream[Progress], error) {
		last, _ := strconv.Atoi(in.LastEventID)
		return sse.Stream[Progress]{Run: func(_ context.Context, send func(sse.Event[Progress]) error) error {
			for step := last + 1; step <= 4; step++ {
				if err := send(sse.Event[Progress]{ID: strconv.Itoa(step), Name: "progress", Data: Progress{25 * step}}); err != nil {
					return err
				}
			}
			return nil
		}}, nil
	}
	route := routing.Get("/progress", watch)

	app, err := kick.Config{NoRequestLog: true}.Bootstrap(modules(route))
	if err != nil {
		log.Fatal(err)
	}
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/api/v1/progress", nil)
	r.Header.Set("Last-Event-ID", "2")
	app.ServeHTTP(w, r)
	fmt.Print(w.Body)
	// Output:
	// id: 3
	// event: progress
	// data: {"percent":75}
	//
	// id: 4
	// event: progress
	// data: {"percent":100}
}
