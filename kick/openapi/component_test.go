package openapi_test

import (
	"go/token"
	"image"
	"testing"
	"text/scanner"

	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

type Item struct {
	Name string `json:"name" validate:"required" doc:"What it is called" example:"Lamp"`
}

type Page[T any] struct {
	Items []T `json:"items"`
}

const replySchema = " get responses 200 content application/json schema"

func TestNamedStructsAreComponentsAndOthersAreInlined(t *testing.T) {
	t.Parallel()
	doc := describe(t, gives[struct {
		One   Item  `json:"one" doc:"The first"`
		Maybe *Item `json:"maybe"`
		Left  *Item `json:"left,omitempty"`
	}]("/a"))
	doc.at("paths /a" + replySchema + " properties").is(`{
		"one": {"$ref": "@Item", "description": "The first"},
		"maybe": {"anyOf": [{"$ref": "@Item"}, {"type": "null"}]},
		"left": {"$ref": "@Item"}}`)
	doc.at("components schemas Item").is(`{"type": "object", "required": ["name"],
		"properties": {"name": {"type": "string", "description": "What it is called", "examples": ["Lamp"]}}}`)
}

func TestComponentNames(t *testing.T) {
	t.Parallel()
	type Problem struct{ Mine bool }
	type größe struct{ N int }
	type ItemInput struct{ N int }
	twin := func() routing.Route {
		type Item struct{ Other bool }
		return gives[Item]("/twin")
	}
	for name, c := range map[string]struct {
		routes routes
		want   string
	}{
		"generics": {routes{gives[Page[Item]]("/a"), gives[Page[[]*Item]]("/b"), gives[Page[Page[map[string]int]]]("/c")},
			"FieldError Item PageItem PageListItem PageMapStringInt PagePageMapStringInt Problem"},
		"two packages": {routes{gives[Page[token.Position]]("/a"), gives[Page[scanner.Position]]("/b"), gives[image.Point]("/c")},
			"FieldError OpenapiTestPageScannerPosition OpenapiTestPageTokenPosition Point Problem ScannerPosition TokenPosition"},
		"one package":      {routes{gives[Item]("/a"), twin()}, "FieldError Item Item2 Problem"},
		"Kick's own names": {routes{gives[Problem]("/a")}, "FieldError OpenapiTestProblem Problem"},
		"not ASCII":        {routes{gives[größe]("/a")}, "FieldError GrU00F6U00DFe Problem"},
		"input alone":      {routes{takes[Item]("/a"), takes[[]Item]("/b")}, "FieldError Item Problem"},
		"three forms": {routes{takes[Item]("/a"), takes[Item]("/b", routing.IgnoreUnknown), gives[Item]("/c")},
			"FieldError Item ItemInput ItemOpenInput Problem"},
		"a suffix that is taken": {routes{takes[Item]("/a"), gives[Item]("/b"), gives[ItemInput]("/c")}, "FieldError Item ItemInput ItemInput2 Problem"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			describe(t, c.routes...).at("components schemas").hasKeys(c.want)
		})
	}
}

func TestNamesDoNotDependOnTheOrderOfRoutes(t *testing.T) {
	t.Parallel()
	a, b, c, d := gives[token.Position]("/a"), gives[scanner.Position]("/b"), takes[Item]("/c"), gives[Item]("/d")
	first, second := start(t, openapi.Options{}, moduleOf(a, b, c, d)), start(t, openapi.Options{}, moduleOf(d, c, b, a))
	for _, app := range []node{documentOf(t, first), documentOf(t, second)} {
		app.at("paths /a" + replySchema).is(`{"$ref": "@TokenPosition"}`)
		app.at("paths /d" + replySchema).is(`{"$ref": "@Item"}`)
		app.at("paths /c post requestBody content application/json schema").is(`{"$ref": "@ItemInput"}`)
	}
}

type (
	Folder struct {
		Files []Entry `json:"files,omitempty"`
	}
	Entry struct {
		Inner *Folder `json:"inner,omitempty"`
	}
	Tree  map[string]Tree
	Shelf struct {
		Top *Box `json:"top,omitempty"`
	}
	Box struct {
		On   *Shelf `json:"on,omitempty"`
		Size int    `json:"size"`
	}
)

func TestRecursiveTypesReferToThemselves(t *testing.T) {
	t.Parallel()
	schemas := describe(t, gives[Folder]("/a"), gives[Tree]("/b")).at("components schemas")
	schemas.at("Folder properties files items").is(`{"$ref": "@Entry"}`)
	schemas.at("Entry properties inner").is(`{"$ref": "@Folder"}`)
	schemas.at("Tree").is(`{"type": "object", "additionalProperties": {"$ref": "@Tree"}}`)
}

func TestFormsAreToldApartOnlyWhereTheyDiffer(t *testing.T) {
	t.Parallel()
	schemas := describe(t,
		gives[Folder]("/a"), takes[Folder]("/a", routing.IgnoreUnknown),
		gives[Shelf]("/b"), takes[Shelf]("/b", routing.IgnoreUnknown), // differs only through Box
	).at("components schemas")
	schemas.hasKeys("Box BoxOpenInput Entry FieldError Folder Problem Shelf ShelfOpenInput")
	schemas.at("ShelfOpenInput properties top").is(`{"$ref": "@BoxOpenInput"}`)
}

func TestABodyLacksThePathFieldsThatItsTypeHasElsewhere(t *testing.T) {
	t.Parallel()
	type Row struct {
		ID   int    `path:"id" json:"id"`
		Text string `json:"text"`
	}
	schemas := describe(t, takes[Row]("/rows/:id"), takes[[]Row]("/rows")).at("components schemas")
	schemas.at("Row properties").hasKeys("text")
	schemas.at("RowInput properties").hasKeys("id text")
}
