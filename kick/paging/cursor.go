package paging

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"reflect"
	"strconv"
	"time"
)

// A cursor is base64 of: a checksum of the rest, a checksum of the sort, and a value for each
// key. It is not signed. It holds no filter and no column, and a value is read as its key's
// type, so whoever forges one only picks where to start among rows that they may read anyway.
const cursorHead = 8

// A value is written as its form, its length and its text.
const (
	formNull byte = iota
	formField
	formText
	formInteger
	formReal
)

// storedForms are those of a time as SQLite holds it, which follows the time itself.
var storedForms = map[byte]reflect.Type{formText: reflect.TypeFor[string](), formInteger: reflect.TypeFor[int64](), formReal: reflect.TypeFor[float64]()}

// stamp tells this list's sort from every other.
func (q Query[T]) stamp() uint32 {
	text := append(make([]byte, 0, 128), q.row.String()...)
	for _, o := range q.Order {
		text = strconv.AppendBool(append(append(text, ' '), o.Column...), o.Descending)
	}
	return crc32.ChecksumIEEE(text)
}

// cursorAt returns the cursor that leads past row. Stored is nil, or has an item for each time key.
func (q Query[T]) cursorAt(row reflect.Value, stored []any) (string, error) {
	data := make([]byte, cursorHead, 128)
	for _, o := range q.Order {
		var err error
		if data, err = appendValue(data, formField, valueAt(row, o.key.index)); err != nil {
			return "", fmt.Errorf("paging: a cursor cannot hold the column %s: %w", o.Column, err)
		}
		if o.key.typ != timeType || stored == nil {
			continue
		}
		for form, t := range storedForms {
			if reflect.TypeOf(stored[0]) == t {
				data, _ = appendValue(data, form, reflect.ValueOf(stored[0])) // only a type's own method can fail
			}
		}
		stored = stored[1:]
	}
	binary.BigEndian.PutUint32(data[4:], q.stamp())
	binary.BigEndian.PutUint32(data, crc32.ChecksumIEEE(data[4:]))
	return base64.RawURLEncoding.EncodeToString(data), nil
}

func appendValue(data []byte, form byte, v reflect.Value) ([]byte, error) {
	if !v.IsValid() {
		return append(data, formNull, 0), nil
	}
	text, err := format(v)
	return append(binary.AppendUvarint(append(data, form), uint64(len(text))), text...), err
}

// readCursor sets the position that a cursor holds, or words a fault.
func (q *Query[T]) readCursor(cursor string) (message string) {
	const malformed = "is not a cursor; send meta.next_cursor exactly as it came, or leave it out to start"
	if cursor == "" {
		return ""
	}
	data, err := base64.RawURLEncoding.Strict().DecodeString(cursor)
	if err != nil || len(data) < cursorHead || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[4:]) {
		return malformed
	}
	if binary.BigEndian.Uint32(data[4:]) != q.stamp() {
		return "was made for another sort or list; keep the sort that it came with, or leave it out to start"
	}
	n := len(q.Order)
	both := make([]any, 2*n)
	q.After, q.stored, data = both[:n:n], both[n:], data[cursorHead:]
	for i, o := range q.Order {
		switch {
		case o.key.nullable && bytes.HasPrefix(data, []byte{formNull, 0}):
			data = data[2:]
		case bytes.HasPrefix(data, []byte{formField}):
			q.After[i], data, err = readValue(o.key.typ, data)
		default:
			return malformed
		}
		if q.stored[i] = q.After[i]; err == nil && o.key.typ == timeType && len(data) > 0 && storedForms[data[0]] != nil {
			q.stored[i], data, err = readValue(storedForms[data[0]], data)
		}
		if err != nil {
			return malformed
		}
	}
	if len(data) > 0 {
		return malformed
	}
	return ""
}

// readValue reads the value that data starts with as a t.
func readValue(t reflect.Type, data []byte) (value any, rest []byte, err error) {
	length, n := binary.Uvarint(data[1:])
	if n <= 0 || length > uint64(len(data[1+n:])) {
		return nil, nil, io.ErrUnexpectedEOF
	}
	data = data[1+n:]
	value, err = parse(t, string(data[:length]))
	return value, data[length:], err
}

func format(v reflect.Value) (string, error) {
	switch {
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), nil
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), nil
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), nil
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), nil
	case v.Type() == timeType:
		return v.Interface().(time.Time).UTC().Format(time.RFC3339Nano), nil
	}
	text, err := v.Interface().(encoding.TextMarshaler).MarshalText()
	return string(text), err
}

// parse undoes format.
func parse(t reflect.Type, text string) (_ any, err error) {
	v := reflect.New(t).Elem()
	switch {
	case t.Kind() == reflect.String:
		v.SetString(text)
	case t.Kind() == reflect.Bool:
		var b bool
		b, err = strconv.ParseBool(text)
		v.SetBool(b)
	case v.CanInt():
		var n int64
		n, err = strconv.ParseInt(text, 10, t.Bits())
		v.SetInt(n)
	case v.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, min(t.Bits(), 63)) // database/sql takes no more
		v.SetUint(n)
	case v.CanFloat():
		var n float64
		n, err = strconv.ParseFloat(text, t.Bits())
		v.SetFloat(n)
	default:
		err = v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
	}
	return v.Interface(), err
}
