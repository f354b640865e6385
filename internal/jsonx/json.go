// Package jsonx is the only package that imports the JSON library. It writes values as
// encoding/json does, and reads documents into a flat tree that keeps what a Go value
// loses: which members were sent, which were null, and every digit of a number.
package jsonx

import (
	"bytes"
	"errors"

	"github.com/goccy/go-json/jsontext"
	json "github.com/goccy/go-json/v2"
)

// Raw is undecoded JSON.
type Raw = jsontext.Value

// Unmarshal decodes data into one of Kick's own types. Names match exactly and may not
// repeat; unknown ones are skipped. Users' types are decoded from a [Tree] instead.
func Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v) }

// Valid reports whether data is one JSON value.
func Valid(data []byte) bool { return Raw(data).IsValid() }

// AppendQuote appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendQuote[Text ~[]byte | ~string](dst []byte, text Text) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // the error only reports the replacement
	return dst
}

// Compact returns valid JSON without its white space.
func Compact(data []byte) ([]byte, error) {
	v := Raw(bytes.Clone(data))
	err := v.Compact()
	return v, err
}

// IsDuplicateName reports whether an error of [Unmarshal] is about a repeated member name.
func IsDuplicateName(err error) bool { return errors.Is(err, jsontext.ErrDuplicateName) }

// TrimBOM drops the byte order mark that some editors put before text.
func TrimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")) }
