package app_test

import (
	"crypto/rand"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func TestTitlesAreSortedAndSearchedWithoutCaseInAnyScript(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		for _, title := range []string{"Zoo", "École", "b", "éclair", "a_b", "B", "a-z", "Straße", "ЧАЙ", `5%!\`, "Cafe\u0301", "🍵", "ΟΔΟΣ", "old"} {
			create(ada, fields{"title": title})
		}
		ada.Patch[tasks.Task](tasks.Path+"/14", fields{"title": "AXB"})
		equal(t, titles(ada, "?sort=title"), "5%!\\ a-z a_b AXB b B Cafe\u0301 Straße Zoo éclair École ΟΔΟΣ ЧАЙ 🍵")
		for words, want := range map[string]string{
			"ÉC": "École éclair", "чай": "ЧАЙ", "STRASSE": "Straße", "café": "Cafe\u0301", "οδος": "ΟΔΟΣ", "🍵": "🍵",
			"a_b": "a_b", "%": `5%!\`, "!": `5%!\`, `\`: `5%!\`, "b x": "AXB", "old": "",
		} {
			equal(t, words+": "+titles(ada, "?q="+url.QueryEscape(words)), words+": "+want)
		}
	})
}

func TestTagsMatchExactlyAndTasksWithNoDateComeLast(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada, tags := db.start(t), []string{"z", "É", `"\`, "1", "null"}
		create(ada, fields{"title": "never"})
		create(ada, fields{"title": "last", "due": "9999-12-31", "tags": tags})
		create(ada, fields{"title": "first", "due": "0000-01-01"})
		equal(t, ada.Get[tasks.Task](tasks.Path+"/2").Tags, tags)
		for query, want := range map[string]string{
			"?sort=due": "first last never", "?sort=-due": "last first never", "?due_by=0000-01-01": "first", "?sort=due&limit=2&page=2": "never",
			"?tag=É": "last", "?tag=é": "", "?tag=%22%5C": "last", "?tag=1": "last", "?tag=null": "last", "?tag=%25": "", "?page=1000000&limit=100": "",
		} {
			equal(t, query+" "+titles(ada, query), query+" "+want)
		}
	})
}

func TestTextThatADatabaseWouldRefuseIsTheCallersFault(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := db.start(t)
		task := create(ada, fields{"title": "Tea"})
		for field, body := range map[string]fields{"title": {"title": "a\x00"}, "tags[0]": {"title": "a", "tags": []string{"a\x00"}}} {
			equal(t, ada.Do(http.MethodPost, tasks.Path, body).Problem(422).Errors[0].Field, field)
			equal(t, ada.Do(http.MethodPatch, pathOf(task), body).Problem(422).Errors[0].Field, field)
		}
		for _, query := range []string{"?q=a%00", "?tag=a%00", "?q=%FF", "?tag=%FF"} {
			ada.Do(http.MethodGet, tasks.Path+query, nil).Problem(422)
		}
		ada.Do(http.MethodPost, deleteDone, fields{"tag": "\x00"}).Problem(422)
		ada.Do(http.MethodPost, tasks.Path, `{"title":"\ud800"}`).Problem(400)
		equal(t, upload(ada, "\xff.txt", "a\xff").Status, http.StatusCreated)
	})
}

func TestANameThatADatabaseWouldRefuseIsForbidden(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		long := "" // and random, since PostgreSQL compresses an entry of an index
		for range 300 {
			long += rand.Text()
		}
		db.start(t).WithHost(long).Do(http.MethodPost, tasks.Path, fields{"title": "Tea"}).Problem(403)
		vars := db.vars(t)
		vars["TASKAPI_TOKENS"] = "a\x00:nul," + long + ":long"
		service := startWith(t, vars)
		for _, token := range []string{"nul", "long"} {
			service.As(token).Do(http.MethodPost, tasks.Path, fields{"title": "Tea"}).Problem(403)
		}
	})
}

func TestUsersAreCountedInTheOrderOfTheirNamesBytes(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		vars := db.vars(t)
		vars["TASKAPI_TOKENS"] = "ada/admin:1,Bob:2,ADA:3"
		service := startWith(t, vars)
		for _, token := range []string{"1", "2", "3"} {
			create(service.As(token), fields{"title": "Tea"})
		}
		equal(t, service.As("1").Get[tasks.Stats]("/api/v1/admin/stats").Users,
			[]tasks.Usage{{User: "ADA", Tasks: 1}, {User: "Bob", Tasks: 1}, {User: "ada", Tasks: 1}})
	})
}

func TestAnIDHas64Bits(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		vars := db.vars(t)
		ada := startWith(t, vars).As("ada-token")
		create(ada, fields{"title": "Tea"})
		for _, id := range []int64{math.MaxInt64, math.MinInt64, 1<<32 + 1} {
			ada.Do(http.MethodGet, fmt.Sprint(tasks.Path, "/", id), nil).Problem(404)
			ada.Do(http.MethodDelete, fmt.Sprint(attachments, "/", id), nil).Problem(404)
		}
		ada.Do(http.MethodGet, tasks.Path+"/9223372036854775808", nil).Problem(422)

		execute(t, vars, pick(vars, `UPDATE sqlite_sequence SET seq = 9007199254740992`, `ALTER TABLE tasks ALTER id RESTART 9007199254740993`))
		const id = 1<<53 + 1 // which a float cannot hold
		equal(t, create(ada, fields{"title": "Late", "done": true}).ID, id)
		agreeing := ada.MCP(kicktest.Modern, kicktest.Answering(func(string) (any, error) { return fields{"confirm": true}, nil }))
		equal(t, agreeing.Call[tasks.Deleted]("delete_done_tasks", nil).IDs, []int64{id})
	})
}
