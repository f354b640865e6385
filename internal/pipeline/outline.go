package pipeline

import "github.com/labstack/echo/v4"

// An Outline is what a route's chain was made of, each part in the order that it runs.
type Outline struct {
	Global []echo.MiddlewareFunc
	Early  []*Source
	Own    []echo.MiddlewareFunc
	Late   []*Source // after validation
}

// Outline returns the parts of r's chain.
func (r *Route) Outline() Outline { return r.outline }

func sourcesOf(all []contribution) []*Source {
	var sources []*Source
	for _, c := range all {
		sources = append(sources, c.Source)
	}
	return sources
}
