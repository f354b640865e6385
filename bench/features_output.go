package main

import (
	"bytes"
	"context"
	"net/http"

	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

func listingOrders(n int) work {
	type history struct {
		Orders []Order `json:"orders"`
	}
	s := fresh(n)
	all := history{many(n, func() Order { return s.order(3) })}
	return calling(routing.Get("/orders", returning(all), tool), object{}, equals(all))
}

func gettingText(kb int) work {
	text := fresh(kb).text(kb * 1000)
	return calling(routing.Get("/terms", returning(text), tool), object{}, is(text))
}

func gettingImage(kb int) work {
	image := fresh(kb).png(kb * 1000)
	open := func(context.Context, routing.None) (routing.File, error) {
		return routing.File{ContentType: "image/png", Content: bytes.NewReader(image)}, nil
	}
	return calling(routing.Get("/photo", open, tool), object{}, is(string(image)))
}

// listingPage leaves the database out, so that it times only Kick.
func listingPage(limit int) work {
	type product struct {
		ID    string  `json:"id" sort:"id,unique"`
		Title string  `json:"title" sort:"title"`
		Price float64 `json:"price" sort:"price"`
	}
	type query struct {
		paging.ByCursor[product]
		Sort   paging.Sort[product] `query:"sort"`
		IDs    []string             `query:"id" filter:"id"`
		Search string               `query:"q" search:"title"`
	}
	s := fresh(limit)
	rows := many(limit+1, func() product { line := s.line(); return product{line.Product, line.Title, line.Price} })
	list := func(_ context.Context, in query) (paging.List[product], error) {
		q, err := paging.QueryOf(in)
		if err != nil {
			return paging.List[product]{}, err
		}
		return q.List(rows[:q.Limit+1], 0)
	}
	arguments := object{"limit": limit, "sort": "-price", "q": "crème lamp", "id": many(limit, s.uuid)}
	return calling(routing.Get("/products", list, tool), arguments, both(counts(limit, `"title"`), contains("next_cursor")))
}

// failing is an order that the handler refuses.
func failing(lines int) work {
	refuse := func(_ context.Context, in Order) (Receipt, error) {
		return Receipt{}, problem.New(http.StatusConflict, "order %s was already placed", in.ID)
	}
	order := fresh(lines).order(lines)
	w := calling(routing.Post("/orders", refuse, tool), order, contains(order.ID+" was already placed"))
	w.failure = http.StatusConflict
	return w
}
