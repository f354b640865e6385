package paging

import (
	"encoding"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"strconv"
	"time"
)

// A cursor is base64 of: a checksum of the rest, a checksum of the sort, and for each key its
// form, its length and its text. It is not signed. Whoever forges one only picks where to start
// among rows that they may read anyway.
const cursorHead = 8

// The forms of a value. The last three are a time as SQLite holds it.
const (
	formNull byte = iota
	formField
	formText
	formInteger
	formReal
)

// stamp tells this list's sort from every other.
func (q Query[T]) stamp() uint32 {
	text := append(make([]byte, 0, 128), q.row.String()...)
	for _, o := range q.Order {
		text = strconv.AppendBool(append(append(text, ' '), o.Column...), o.Descending)
	}
	return crc32.ChecksumIEEE(text)
}

// cursorAt returns the cursor that leads past row.
func (q Query[T]) cursorAt(row reflect.Value, stored []any) (string, error) {
	data := make([]byte, cursorHead, 64)
	for _, o := range q.Order {
		v, form := valueAt(row, o.key.index), formField
		if o.key.typ == timeType && stored != nil {
			switch stored[0].(type) {
			case string:
				v, form = reflect.ValueOf(stored[0]), formText
			case int64:
				v, form = reflect.ValueOf(stored[0]), formInteger
			case float64:
				v, form = reflect.ValueOf(stored[0]), formReal
			}
			stored = stored[1:]
		}
		if !v.IsValid() {
			data = append(data, formNull, 0)
			continue
		}
		text, err := format(v)
		if err != nil {
			return "", fmt.Errorf("paging: a cursor cannot hold the column %s: %w", o.Column, err)
		}
		data = append(binary.AppendUvarint(append(data, form), uint64(len(text))), text...)
	}
	binary.BigEndian.PutUint32(data[4:], q.stamp())
	binary.BigEndian.PutUint32(data, crc32.ChecksumIEEE(data[4:]))
	return base64.RawURLEncoding.EncodeToString(data), nil
}

// readCursor returns the values in a cursor, each of its key's type, or words a fault.
func (q Query[T]) readCursor(cursor string) (after []any, message string) {
	const malformed = "is not a cursor; send meta.next_cursor exactly as it came, or leave it out to start"
	if cursor == "" {
		return nil, ""
	}
	data, err := base64.RawURLEncoding.Strict().DecodeString(cursor)
	if err != nil || len(data) < cursorHead || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[4:]) {
		return nil, malformed
	}
	if binary.BigEndian.Uint32(data[4:]) != q.stamp() {
		return nil, "was made for another sort or list; keep the sort that it came with, or leave it out to start"
	}
	after, data = make([]any, len(q.Order)), data[cursorHead:]
	for i, o := range q.Order {
		if len(data) == 0 {
			return nil, malformed
		}
		form := data[0]
		length, n := binary.Uvarint(data[1:])
		if n <= 0 || length > uint64(len(data[1+n:])) {
			return nil, malformed
		}
		data = data[1+n:]
		if after[i], err = o.key.parse(form, string(data[:length])); err != nil {
			return nil, malformed
		}
		data = data[length:]
	}
	if len(data) > 0 {
		return nil, malformed
	}
	return after, ""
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

var errForm = errors.New("the value does not fit its key")

// parse undoes format.
func (k *key) parse(form byte, text string) (any, error) {
	switch isTime := k.typ == timeType; {
	case form == formNull && k.nullable:
		return nil, nil
	case form == formText && isTime:
		return parseAs(reflect.TypeFor[string](), text)
	case form == formInteger && isTime:
		return parseAs(reflect.TypeFor[int64](), text)
	case form == formReal && isTime:
		return parseAs(reflect.TypeFor[float64](), text)
	case form == formField:
		return parseAs(k.typ, text)
	}
	return nil, errForm
}

func parseAs(t reflect.Type, text string) (_ any, err error) {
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
