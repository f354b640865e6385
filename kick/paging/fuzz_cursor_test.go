package paging_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/paging"
)

// cursorHead is the two checksums that a cursor starts with: of the rest, and of its sort.
const cursorHead = 8

func cursorBytes(cursor string) []byte {
	data, _ := base64.RawURLEncoding.DecodeString(cursor)
	return data
}

// forged returns a cursor for the same sort as genuine, with other values and a good checksum.
func forged(genuine string, values []byte) string {
	data := slices.Concat(cursorBytes(genuine)[:cursorHead], values)
	binary.BigEndian.PutUint32(data, crc32.ChecksumIEEE(data[4:]))
	return base64.RawURLEncoding.EncodeToString(data)
}

// FuzzCursor holds that a damaged cursor is refused, and that a forged one can only choose
// where to start among the rows that the caller would get anyway.
func FuzzCursor(f *testing.F) {
	app, _ := stocked(f)
	sorts := [][]paging.Sort[item]{{"id"}, {"title"}, {"-rank", "title"}, {"at"}, {"rank", "-at"}}
	var paths, cursors []string
	var rows [][]int
	for i, sort := range sorts {
		path := "/feed?not_rank=2"
		for _, key := range sort {
			path += "&sort=" + string(key)
		}
		cursor := app.Get[paging.List[item]](path + "&limit=14").Meta.NextCursor
		paths, cursors, rows = append(paths, path), append(cursors, cursor), append(rows, ids(app.Get[paging.List[item]](path+"&limit=100")))
		f.Add(i, cursorBytes(cursor)[cursorHead:])
	}

	f.Fuzz(func(t *testing.T, which int, values []byte) {
		i := max(which, 0) % len(sorts)
		get := func(cursor string) *kicktest.Response {
			return app.In(t).Do(http.MethodGet, paths[i]+"&limit=100&cursor="+url.QueryEscape(cursor), nil)
		}
		cursor := forged(cursors[i], values)
		if cursor != cursors[i] {
			get(base64.RawURLEncoding.EncodeToString(append(cursorBytes(cursors[i])[:cursorHead], values...))).Problem(http.StatusUnprocessableEntity)
		}
		res := get(cursor)
		if res.Status != http.StatusOK {
			res.Problem(http.StatusUnprocessableEntity)
			return
		}
		var l paging.List[item]
		if err := json.Unmarshal([]byte(res.Body), &l); err != nil || len(l.Data) > len(rows[i]) || !slices.Equal(ids(l), rows[i][len(rows[i])-len(l.Data):]) {
			t.Errorf("%v is not the end of %v (%v)", ids(l), rows[i], err)
		}

		q, err := paging.QueryOf(byCursor{paging.ByCursor[item]{Cursor: cursor}, filters{Sort: sorts[i]}})
		if err != nil || len(q.After) != len(q.Order) {
			t.Fatalf("%+v, %v", q, err)
		}
		for at, o := range q.Order { // another store asserts these types
			var fits bool
			switch q.After[at].(type) {
			case nil:
				fits = o.Column == "rank"
			case int:
				fits = o.Column == "rank" || o.Column == "id"
			case string:
				fits = o.Column == "title"
			case time.Time:
				fits = o.Column == "at"
			}
			if !fits {
				t.Errorf("%s is after %#v", o.Column, q.After[at])
			}
		}
	})
}
