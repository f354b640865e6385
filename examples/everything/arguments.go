package main

import (
	"context"
	"encoding/json"

	"github.com/kickgo/kickgo/kick/mcp"
)

var arguments = mcp.ToolProvider{Name: "arguments", Tools: []mcp.CustomTool{
	mcp.NewTool(mcp.Tool{Name: "locate", Description: "Take an argument that clients repeat in a header."}, locate),
	mcp.NewTool(mcp.Tool{Name: "json_schema_2020_12_tool", Description: "Take arguments that a raw schema describes.", InputSchema: contactSchema}, saveContact),
}}

type place struct {
	Region string `json:"region" mcpheader:"Region" doc:"Also sent as Mcp-Param-Region, for a gateway to route by"`
}

func locate(_ context.Context, in place) (string, error) { return "Served in " + in.Region + ".", nil }

// contactSchema reaches clients as it is written, and arguments are checked against it.
var contactSchema = json.RawMessage(`{
	"$schema": "https://json-schema.org/draft/2020-12/schema",
	"type": "object",
	"$defs": {
		"address": {"$anchor": "addressDef", "type": "object", "properties": {"street": {"type": "string"}, "city": {"type": "string"}}}
	},
	"properties": {
		"name": {"type": "string"},
		"address": {"$ref": "#/$defs/address"},
		"contactMethod": {"type": "string", "enum": ["phone", "email"]},
		"phone": {"type": "string"},
		"email": {"type": "string"}
	},
	"allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
	"if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
	"then": {"required": ["phone"]},
	"else": {"required": ["email"]},
	"additionalProperties": false
}`)

func saveContact(_ context.Context, contact json.RawMessage) (string, error) {
	return "Saved " + string(contact), nil
}
