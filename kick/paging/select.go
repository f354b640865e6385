package paging

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Dialect is a database's form of SQL.
type Dialect int

// The dialects.
const (
	SQLite Dialect = iota
	Postgres
)

// A DB is a *sql.DB, a *sql.Tx or a *sql.Conn.
type DB interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// A Row is a row to scan. A *sql.Row is one too, so one function can serve a list and a lookup.
type Row = interface{ Scan(dest ...any) error }

// From says which rows a list is made of.
type From[T any] struct {
	DB DB
	// Dialect is the database's. Default: SQLite.
	Dialect Dialect
	// SQL selects every row that this caller may see, with no ORDER BY or LIMIT. The columns
	// in sort, filter and search tags are among those of its result.
	SQL string
	// Args are for the placeholders in SQL.
	Args []any
	// Scan reads one row of SQL's result.
	Scan func(Row) (T, error)
	// Time gives a filter's time the form that its column has, such as Unix seconds.
	// Default: the driver is given the time in UTC.
	Time func(time.Time) any
}

// Select answers a list's input from a database, in one query or, to count pages, two.
func Select[T any](ctx context.Context, in Input[T], from From[T]) (List[T], error) {
	q, err := QueryOf(in)
	if err != nil {
		return List[T]{}, err
	}
	if from.DB == nil || from.Scan == nil || from.SQL == "" {
		return List[T]{}, errors.New("paging: From needs DB, SQL and Scan")
	}
	s := &statement{dialect: from.Dialect, args: slices.Clip(from.Args), time: from.Time}
	s.source(from.SQL, q.Where)
	count, countArgs := "SELECT count(*)"+s.String(), len(s.args)

	// SQLite has no type for times, and compares them as they were written. Only that very
	// text or number finds a row's place again, so a cursor holds it too. The + keeps the
	// driver from parsing it.
	columns, row := "SELECT list.*", &scanner{}
	for _, o := range q.Order {
		if from.Dialect == SQLite && q.Page == 0 && o.key.typ == timeType {
			columns, row.stored = columns+", +"+quote(o.Column), append(row.stored, nil)
		}
	}
	if from.Dialect == SQLite {
		q.After = q.stored
	}
	s.page(q.Order, q.After, int64(q.Limit)+1, q.Offset)
	rows, stored, err := fetch(ctx, from, row, q.Limit, columns+s.String(), s.args)

	total := q.Offset + int64(len(rows))
	if isLast := len(rows) <= q.Limit && (len(rows) > 0 || q.Offset == 0); err == nil && q.Page > 0 && !isLast {
		err = from.DB.QueryRowContext(ctx, count, s.args[:countArgs]...).Scan(&total)
	}
	if err != nil {
		return List[T]{}, fmt.Errorf("paging: listing %s: %w", q.row, misfit(err, len(from.Args)))
	}
	return q.list(rows, total, stored)
}

// fetch returns the rows, and the stored times of the one at limit.
func fetch[T any](ctx context.Context, from From[T], row *scanner, limit int, text string, args []any) (all []T, stored []any, err error) {
	if row.rows, err = from.DB.QueryContext(ctx, text, args...); err != nil {
		return nil, nil, err
	}
	defer row.rows.Close()
	const usual = 100
	all = make([]T, 0, min(limit, usual)+1)
	for row.rows.Next() {
		item, err := from.Scan(row)
		if err != nil {
			return nil, nil, err
		}
		if all = append(all, item); len(all) == limit {
			stored = slices.Clone(row.stored)
		}
	}
	return all, stored, row.rows.Err()
}

// A scanner hides from the user's Scan the columns that Select adds.
type scanner struct {
	rows   *sql.Rows
	stored []any
	dest   []any
}

func (s *scanner) Scan(dest ...any) error {
	s.dest = append(s.dest[:0], dest...)
	for i := range s.stored {
		s.dest = append(s.dest, &s.stored[i])
	}
	return s.rows.Scan(s.dest...)
}
