package routing

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

// An ETag names one version of a resource, such as a revision number or a hash. It needs no
// quotes, and is empty if there is no resource.
//
// An output struct's field of this name and type is also sent as the ETag header, and a GET
// whose If-None-Match names it is answered with 304. Keep the field in the JSON, since a
// tool's result has no headers:
//
//	ETag routing.ETag `json:"etag"`
type ETag string

// ETagOf returns a hash of v's JSON, for a resource that keeps no revision. It panics if v has no JSON form.
func ETagOf(v any) ETag {
	hash := sha256.New()
	if err := jsonx.Write(hash, v); err != nil {
		panic(fmt.Errorf("routing.ETagOf: %w", err))
	}
	return ETag(base64.RawURLEncoding.EncodeToString(hash.Sum(nil)[:18]))
}

// SetETag gives an ETag to an output that cannot have the field: a list, text, bytes or a [File].
func SetETag(ctx context.Context, tag ETag) {
	if tag != "" {
		Header(ctx).Set("Etag", pipeline.QuoteETag(string(tag)))
	}
}

// IfMatch is the version that a caller read, and means to change. With a tool tag it is also
// an argument, and with validate:"required" no write can go without it:
//
//	IfMatch routing.IfMatch `header:"If-Match" tool:"etag"`
type IfMatch string

// Check returns a 412 problem if the caller named versions, and current is not among them.
// Call it under the lock, or in the transaction, that makes the change.
func (m IfMatch) Check(current ETag) error {
	if m == "" || current != "" && pipeline.MatchETag(string(m), pipeline.QuoteETag(string(current)), false) {
		return nil
	}
	return pipeline.Changed()
}

// IfNoneMatch is the If-None-Match header of a write, where * means "only if it is new".
// A read needs no such field.
type IfNoneMatch string

// Check returns a 412 problem if the resource exists, and the caller named its version or *.
func (m IfNoneMatch) Check(current ETag) error {
	if m == "" || current == "" || !pipeline.MatchETag(string(m), pipeline.QuoteETag(string(current)), true) {
		return nil
	}
	return problem.New(http.StatusPreconditionFailed, "it already exists")
}

// jsonSender decides at boot whether an Out has an ETag to send with its JSON.
func jsonSender[Out any]() func(*echo.Response, *pipeline.Exchange, *Out) error {
	t := reflect.TypeFor[Out]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var field reflect.StructField
	if t.Kind() == reflect.Struct {
		field, _ = t.FieldByName("ETag")
	}
	if field.Type != reflect.TypeFor[ETag]() {
		return func(w *echo.Response, x *pipeline.Exchange, out *Out) error { return x.SendJSON(w, out) }
	}
	return func(w *echo.Response, x *pipeline.Exchange, out *Out) error {
		if v := reflect.Indirect(reflect.ValueOf(out).Elem()); v.IsValid() {
			if tag, err := v.FieldByIndexErr(field.Index); err == nil {
				SetETag(x, ETag(tag.String()))
			}
		}
		return x.SendJSON(w, out)
	}
}
