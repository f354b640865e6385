package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/schema"
)

// The objects of OpenAPI 3.1, as far as Kick writes them.
type (
	document struct {
		OpenAPI    string                           `json:"openapi"`
		Info       info                             `json:"info"`
		Servers    []server                         `json:"servers,omitempty"`
		Tags       []tag                            `json:"tags,omitempty"`
		Paths      map[string]map[string]*operation `json:"paths"`
		Components struct {
			Schemas map[string]*schema.Schema `json:"schemas,omitempty"`
			Schemes map[string]securityScheme `json:"securitySchemes,omitempty"`
		} `json:"components"`
	}
	info struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description,omitempty"`
	}
	server struct {
		URL string `json:"url"`
	}
	tag struct {
		Name        string `json:"name"`
		Description string `json:"description,omitempty"`
	}
	operation struct {
		ID          string                `json:"operationId"`
		Summary     string                `json:"summary,omitempty"`
		Description string                `json:"description,omitempty"`
		Tags        []string              `json:"tags,omitempty"`
		Deprecated  bool                  `json:"deprecated,omitempty"`
		Security    []map[string][]string `json:"security,omitempty"`
		Parameters  []parameter           `json:"parameters,omitempty"`
		Body        *requestBody          `json:"requestBody,omitempty"`
		Responses   responses             `json:"responses"`
	}
	media struct {
		Schema   *schema.Schema      `json:"schema,omitempty"`
		Example  any                 `json:"example,omitempty"`
		Examples examples            `json:"examples,omitempty"`
		Encoding map[string]encoding `json:"encoding,omitempty"`
		Item     *schema.Schema      `json:"x-itemSchema,omitempty"` // 3.1 has no word for the items of a stream
	}
)

func writeDocument(o Options, endpoints []*endpoint, issuer string) ([]byte, error) {
	doc := document{OpenAPI: "3.1.0", Info: info{o.Title, o.Version, o.Description}, Paths: map[string]map[string]*operation{}}
	for _, url := range o.Servers {
		doc.Servers = append(doc.Servers, server{url})
	}
	types, paths, ids := newComponents(), pathSet{}, operationIDs(endpoints)
	schemes := schemes{issuer: issuer, used: map[string]securityScheme{}}
	tags := map[string]bool{}
	var faults []error
	for i, e := range endpoints {
		path, pathFault := paths.of(e.Route)
		security, securityFault := schemes.of(e.Route)
		faults = append(faults, pathFault, securityFault)
		text, _ := e.Meta[description]()
		if doc.Paths[path.text] == nil {
			doc.Paths[path.text] = map[string]*operation{}
		}
		doc.Paths[path.text][strings.ToLower(e.Method())] = &operation{
			ID: ids[i], Summary: e.Summary(), Description: string(text), Tags: e.tags(), Deprecated: Deprecated.Match(e.Route),
			Security: security, Parameters: e.parameters(types, path.names), Body: e.body(types), Responses: e.responses(types, security != nil),
		}
		for _, name := range e.tags() {
			tags[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		doc.Tags = append(doc.Tags, tag{name, o.Tags[name]})
	}
	named, err := types.finish()
	if err := errors.Join(append(faults, err)...); err != nil {
		return nil, err
	}
	doc.Components.Schemas, doc.Components.Schemes = named, schemes.used

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(doc)
	return out.Bytes(), err
}
