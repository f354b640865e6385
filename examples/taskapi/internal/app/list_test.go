package app_test

import (
	"net/http"
	"testing"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/paging"
)

func withThreeTasks(t *testing.T, db store) *kicktest.App {
	ada := db.start(t)
	create(ada, fields{"title": "bins", "tags": []string{"home"}, "due": "2027-01-31"})
	create(ada, fields{"title": "Cut_50%", "tags": []string{"homework"}, "due": "2027-02-01", "done": true, "priority": 5})
	create(ada, fields{"title": "airing", "tags": []string{"work", "home"}, "priority": 0})
	create(ada.As("bob-token"), fields{"title": "bins", "tags": []string{"home"}})
	return ada
}

func TestAListIsFilteredSearchedSortedAndPaged(t *testing.T) {
	t.Parallel()
	eachStore(t, func(t *testing.T, db store) {
		ada := withThreeTasks(t, db)
		for query, want := range map[string]string{
			"": "bins Cut_50% airing", "?done=false": "bins airing", "?done=true": "Cut_50%", "?tag=home": "bins airing",
			"?due_by=2027-01-31": "bins", "?min_priority=3": "bins Cut_50%", "?q=IN": "bins airing", "?q=%25": "Cut_50%",
			"?sort=title": "airing bins Cut_50%", "?sort=-priority": "Cut_50% bins airing", "?sort=-due": "Cut_50% bins airing",
			"?tag=home&limit=1&page=2": "airing", "?page=9": "", "?tag=home&q=in&done=false&min_priority=1": "bins",
		} {
			equal(t, query+" "+titles(ada, query), query+" "+want)
		}
		equal(t, ada.Get[tasks.Page](tasks.Path+"?limit=2").Meta, paging.Meta{Page: 1, Pages: new(int64(2)), Limit: 2, Total: new(int64(3)), HasMore: true})
		for _, query := range []string{"?sort=owner", "?owner=bob", "?limit=101", "?due_by=soon"} {
			ada.Do(http.MethodGet, tasks.Path+query, nil).Problem(422)
		}
	})
}

func TestAToolListsAsTheRouteDoes(t *testing.T) {
	t.Parallel()
	eachStoreAndEra(t, func(t *testing.T, db store, era kicktest.Era) {
		ada := withThreeTasks(t, db)
		page := ada.MCP(era).Call[tasks.Page]("list_tasks", fields{"q": "in", "sort": "title", "limit": 1})
		equal(t, page, ada.Get[tasks.Page](tasks.Path+"?q=in&sort=title&limit=1"))
		equal(t, page.Data[0].Title, "airing")
		fails(t, ada.MCP(era).Do("list_tasks", fields{"sort": "owner"}), "sort")
	})
}
