package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/kickgo/kickgo/kick/routing"
)

// ordering is the plain call that other features add to.
func ordering(lines int) work {
	order := fresh(lines).order(lines)
	return calling(routing.Post("/orders", placeOrder, tool), order, equals(order.receipt()))
}

// orderingUntidily sends numbers and objects as text, and null for nothing, as some models do.
func orderingUntidily(lines int) work {
	w := ordering(lines)
	order := w.arguments.(Order)
	var untidy []object
	for _, l := range order.Lines {
		line := object{
			"product": l.Product, "title": l.Title, "quantity": fmt.Sprint(l.Quantity), "price": fmt.Sprint(l.Price),
			"shipping": l.Shipping, "deliver": l.Deliver, "options": nil,
		}
		if l.Options != nil {
			line["options"] = encode(l.Options)
		}
		untidy = append(untidy, line)
	}
	w.arguments = object{"id": order.ID, "currency": order.Currency, "placed": order.Placed, "customer": order.Customer, "lines": untidy}
	return w
}

// orderingWrongly breaks a rule in the last line, and in every tenth before it.
func orderingWrongly(lines int) work {
	w := ordering(lines)
	for i := lines - 1; i >= 0; i -= 10 {
		w.arguments.(Order).Lines[i].Shipping = "pigeon"
	}
	w.failure, w.answer = http.StatusUnprocessableEntity, contains(fmt.Sprintf("lines[%d].shipping", (lines-1)%10))
	return w
}

func sendingText(kb int) work {
	measure := func(_ context.Context, in Note) (Count, error) { return Count{len(in.Text)}, nil }
	return calling(routing.Post("/notes", measure, tool), Note{fresh(kb).text(kb * 1000)}, equals(Count{kb * 1000}))
}

func querying(values int) work {
	type query struct {
		Shop  string    `path:"shop" validate:"required"`
		Since time.Time `query:"since"`
		Under float64   `query:"under" validate:"gt=0"`
		Sort  string    `query:"sort" default:"newest" validate:"oneof=newest cheapest"`
		Tags  []string  `query:"tag" validate:"dive,max=40"`
	}
	type seen struct {
		Query string `json:"query"`
	}
	see := func(_ context.Context, in query) (seen, error) {
		return seen{in.Shop + in.Sort + in.Tags[len(in.Tags)-1]}, nil
	}
	s := fresh(values)
	tags := many(values, func() string { return s.text(16) })
	arguments := object{"shop": "Café Müller", "since": s.time().Format(time.RFC3339), "under": 49.95, "tag": tags}
	return calling(routing.Get("/shops/:shop/orders", see, tool), arguments, equals(seen{"Café Müllernewest" + tags[values-1]}))
}

func uploading(kb int) work {
	type photo struct {
		File routing.Upload `form:"file" upload:"maxsize=5MiB,types=image/png"`
	}
	keep := func(_ context.Context, in photo) (Count, error) {
		size, err := io.Copy(io.Discard, in.File.Content)
		return Count{int(size)}, err
	}
	return calling(routing.Post("/photos", keep, routing.BodyLimit(6<<20), tool), object{"file": fresh(kb).png(kb * 1000)}, equals(Count{kb * 1000}))
}
