package main

import (
	"context"
	"math"
	"time"
)

// An Order is the input and the output of most features: nested, with most sorts of field and rule.
type Order struct {
	ID       string    `json:"id" validate:"required,uuid"`
	Currency string    `json:"currency" validate:"required,oneof=EUR GBP JPY USD"`
	Placed   time.Time `json:"placed" validate:"required"`
	Customer Customer  `json:"customer"`
	Lines    []Line    `json:"lines" validate:"min=1"`
}

// A Customer places an order.
type Customer struct {
	Name  string `json:"name" validate:"required,max=80"`
	Email string `json:"email" validate:"required,email"`
}

// A Line is one part of an order.
type Line struct {
	Product  string            `json:"product" validate:"required,uuid"`
	Title    string            `json:"title" validate:"required,max=200"`
	Quantity int               `json:"quantity" default:"1" validate:"min=1,max=1000"`
	Price    float64           `json:"price" validate:"gt=0"`
	Shipping string            `json:"shipping" validate:"required,oneof=post courier pickup"`
	Deliver  *time.Time        `json:"deliver,omitempty"`
	Options  map[string]string `json:"options,omitempty"`
}

// A Receipt depends on every line of its order.
type Receipt struct {
	Order string `json:"order"`
	Cents int    `json:"cents"`
	Text  int    `json:"text"`
}

func (o Order) receipt() Receipt {
	r := Receipt{Order: o.ID}
	for _, line := range o.Lines {
		r.Cents += line.Quantity * int(math.Round(line.Price*100))
		r.Text += len(line.Title) + len(line.Options["engraving"])
	}
	return r
}

func placeOrder(_ context.Context, in Order) (Receipt, error) { return in.receipt(), nil }

// A Note is an input that is all text.
type Note struct {
	Text string `json:"text" validate:"required"`
}

// Count says how much of something a handler was given.
type Count struct {
	Count int `json:"count"`
}
