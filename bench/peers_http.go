package main

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"io"
	"math/rand/v2"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/go-fuego/fuego"
	"github.com/go-playground/validator/v10"
	"github.com/labstack/echo/v4"
)

type requestIDKey struct{}

// withDefaults does the work of Kick's defaults, and no more: a request id that handlers can
// read, recovery, the same security headers, and a body limit.
func withDefaults(next http.Handler) http.Handler {
	noSniff, deny, noReferrer := []string{"nosniff"}, []string{"DENY"}, []string{"no-referrer"}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if recover() != nil {
				w.WriteHeader(http.StatusInternalServerError)
			}
		}()
		id := r.Header.Get("X-Request-Id")
		if id == "" {
			var raw [16]byte
			binary.LittleEndian.PutUint64(raw[:8], rand.Uint64()) //nolint:gosec // an id is not a secret
			binary.LittleEndian.PutUint64(raw[8:], rand.Uint64()) //nolint:gosec // likewise
			id = hex.EncodeToString(raw[:])
		}
		h := w.Header()
		h["X-Content-Type-Options"], h["X-Frame-Options"], h["Referrer-Policy"], h["X-Request-Id"] = noSniff, deny, noReferrer, []string{id}
		r = r.WithContext(context.WithValue(r.Context(), requestIDKey{}, id))
		r.Body = http.MaxBytesReader(w, r.Body, 1<<20)
		next.ServeHTTP(w, r)
	})
}

func humaServer(shape) (http.Handler, error) {
	type body[T any] struct{ Body T }
	mux, config := http.NewServeMux(), huma.DefaultConfig("bench", "0.0.0")
	config.CreateHooks = nil // its default adds a $schema link to each answer, which takes time
	api := humago.New(mux, config)
	huma.Register(api, huma.Operation{OperationID: "create", Method: http.MethodPost, Path: "/tasks", DefaultStatus: http.StatusCreated},
		func(_ context.Context, in *body[NewTask]) (*body[Task], error) {
			return &body[Task]{create(in.Body)}, nil
		})
	huma.Register(api, huma.Operation{OperationID: "list", Method: http.MethodGet, Path: "/tasks"},
		func(context.Context, *struct{}) (*body[Page], error) { return &body[Page]{page}, nil })
	return withDefaults(mux), nil
}

func fuegoServer(shape) (http.Handler, error) {
	s := fuego.NewServer(fuego.WithoutLogger(), fuego.WithLoggingMiddleware(fuego.LoggingConfig{DisableRequest: true, DisableResponse: true}))
	fuego.Post(s, "/tasks", func(c fuego.ContextWithBody[NewTask]) (Task, error) {
		in, err := c.Body()
		return create(in), err
	}, fuego.OptionDefaultStatusCode(http.StatusCreated))
	fuego.Get(s, "/tasks", func(fuego.ContextNoBody) (Page, error) { return page, nil })
	return withDefaults(s.Mux), nil
}

func echoServer(shape) (http.Handler, error) {
	e, rules := echo.New(), validator.New()
	e.POST("/tasks", func(c echo.Context) error {
		var in NewTask
		if err := c.Bind(&in); err != nil {
			return err
		}
		if err := rules.Struct(&in); err != nil {
			return echo.NewHTTPError(http.StatusUnprocessableEntity, err.Error())
		}
		return c.JSON(http.StatusCreated, create(in))
	})
	e.GET("/tasks", func(c echo.Context) error { return c.JSON(http.StatusOK, page) })
	return withDefaults(e), nil
}

// bareServer marks the limit: it discards the request, and sends a small call's answer ready made.
func bareServer(shape) (http.Handler, error) {
	task := encode(create(newTask))
	answer := []byte(`{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":` + encode(task) + `}],"structuredContent":` + task + `}}`)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(answer)
	}), nil
}
