package mcp_test

import (
	"encoding/json"
	"fmt"
	"go/token"
	"net/netip"
	"strings"
	"testing"
	"text/scanner"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// isPortable reports what the strictest clients would refuse in an input schema.
func isPortable(t *testing.T, listed any) {
	t.Helper()
	node, ok := listed.(map[string]any)
	if !ok {
		t.Errorf("a schema is a bare %v", listed)
		return
	}
	for _, keyword := range []string{"$schema", "$ref", "$defs", "anyOf", "oneOf"} {
		if node[keyword] != nil {
			t.Errorf("%s has %s", sortedJSON(node), keyword)
		}
	}
	if _, several := node["type"].([]any); several || node["type"] == "array" && node["items"] == nil {
		t.Errorf("%s needs one type, and items if that is array", sortedJSON(node))
	}
	if items, ok := node["items"]; ok {
		isPortable(t, items)
	}
	if values, ok := node["additionalProperties"]; ok && values != false {
		isPortable(t, values)
	}
	properties, _ := node["properties"].(map[string]any)
	for _, property := range properties {
		isPortable(t, property)
	}
}

// cents is a decimal with a JSON form of its own.
type cents int

func (c cents) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `"%d.%02d"`, c/100, c%100), nil
}

func (c *cents) UnmarshalJSON(data []byte) error {
	var whole, part cents
	_, err := fmt.Sscanf(string(data), `"%d.%d"`, &whole, &part)
	*c = whole*100 + part
	return err
}

// hexID is an array with a text form, as a UUID is.
type hexID [2]byte

func (id hexID) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%02x-%02x", id[0], id[1]), nil
}

func (id *hexID) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%x-%x", &id[0], &id[1])
	return err
}

func TestToolSchemasMatchTheWire(t *testing.T) {
	t.Parallel()
	type (
		Named struct {
			Name string `json:"name" validate:"required,max=3" doc:"What it is called"`
		}
		embeds struct {
			Named
			A token.Position   `json:"a"`
			B scanner.Position `json:"b"`
		}
		node struct {
			Value    any     `json:"value"`
			Label    *string `json:"label"`
			Children []node  `json:"children"`
		}
		special struct {
			At    time.Time       `json:"at"`
			Wait  time.Duration   `json:"wait"`
			Raw   json.RawMessage `json:"raw"`
			Bytes []byte          `json:"bytes"`
			ID    hexID           `json:"id"`
			Addr  netip.Addr      `json:"addr"`
			Price cents           `json:"price"`
		}
	)
	const position = `{"Filename":"f","Offset":1,"Line":2,"Column":3}`
	deep := `{"value":null,"label":null,"children":[]}`
	for range 40 {
		deep = `{"value":[1,"a"],"label":"x","children":[` + deep + `]}`
	}
	samples := map[string]string{
		"embeds":  `{"name":"abc","a":` + position + `,"b":` + position + `}`,
		"node":    deep,
		"special": `{"at":"2027-01-02T03:04:05+01:00","wait":90000000000,"raw":{"a":[1.0]},"bytes":"AAE=","id":"0a-ff","addr":"192.0.2.1","price":"12.50"}`,
		"none":    `{}`,
	}
	app := serveTools(t, mcp.Options{},
		routing.Post("/a", echoInput[embeds], toolNamed("embeds")), routing.Post("/b", echoInput[node], toolNamed("node")),
		routing.Post("/c", echoInput[special], toolNamed("special")), routing.Get("/d", gives(struct{}{}), toolNamed("none")))
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		for name, sample := range samples {
			isPortable(t, c.tools[name].InputSchema)
			var value any
			expect.Must(0, json.Unmarshal([]byte(sample), &value))
			if err := validatorOf(c.tools[name].InputSchema).Validate(value); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			c.gives(name, sample, sample)
		}
		expect.Equal(t, sortedJSON(c.tools["none"].InputSchema), `{"additionalProperties":false,"properties":{},"type":"object"}`)
		embedded := sortedJSON(c.tools["embeds"].InputSchema)
		expect.Contains(t, embedded, `"name":{"description":"What it is called","maxLength":3,"minLength":1,"type":"string"}`, `"required":["name"]`)
		expect.Equal(t, strings.Count(embedded, `"Filename"`), 2)
		c.fails("embeds", `{"name":"abcd"}`, `"field":"name"`)
		expect.Contains(t, sortedJSON(c.tools["special"].InputSchema), `"at":{"format":"date-time","type":"string"}`, `"id":{"type":"string"}`,
			`"price":{"type":"string"}`, `"bytes":{"contentEncoding":"base64","type":"string"}`)
	})
}
