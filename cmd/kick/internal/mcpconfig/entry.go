// Package mcpconfig writes the entries by which MCP clients find a server.
package mcpconfig

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// A Server is reached at URL, or else by running Command.
type Server struct {
	Name    string
	URL     string
	Command string
	Args    []string
	// Path is the command's PATH, if it needs its own.
	Path string
	// Auth adds the place for a token.
	Auth bool
}

// A Client is a program that reads entries.
type Client struct {
	Name string
	// File says where its entries go.
	File string

	section string
	typed   bool   // its entries say what their transport is
	token   string // how it refers to a token, where VAR is a variable and ID an input
}

var (
	// Project reads .mcp.json.
	Project = Client{"claude-code", ".mcp.json", "mcpServers", true, "${VAR}"}
	// Desktop starts local servers only.
	Desktop = Client{"claude-desktop", "claude_desktop_config.json", "mcpServers", false, "YOUR_TOKEN"}
	// Clients are all that are known.
	Clients = []Client{
		Project, Desktop,
		{"cursor", "~/.cursor/mcp.json, or the project's .cursor/mcp.json", "mcpServers", false, "${env:VAR}"},
		{"vscode", ".vscode/mcp.json", "servers", true, "${input:ID}"},
		{"zed", "Zed's settings.json", "context_servers", false, "YOUR_TOKEN"},
	}
)

type entry struct {
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

var notInVariable = regexp.MustCompile(`^[^A-Z]+|[^A-Z0-9]+`)

// TokenVariable names the variable that holds each user's token.
func (s Server) TokenVariable() string {
	return strings.TrimPrefix(notInVariable.ReplaceAllString(strings.ToUpper(s.Name+"_token"), "_"), "_")
}

func (c Client) entry(s Server) entry {
	token := strings.NewReplacer("VAR", s.TokenVariable(), "ID", s.Name+"-token").Replace(c.token)
	e := entry{Type: "stdio", Command: s.Command, Args: s.Args, Env: map[string]string{}}
	switch {
	case s.URL != "" && s.Auth:
		e = entry{Type: "http", URL: s.URL, Headers: map[string]string{"Authorization": "Bearer " + token}}
	case s.URL != "":
		e = entry{Type: "http", URL: s.URL}
	case s.Auth:
		e.Env["KICK_MCP_TOKEN"] = token
	}
	if s.URL == "" && s.Path != "" {
		e.Env["PATH"] = s.Path
	}
	if !c.typed {
		e.Type = ""
	}
	return e
}

// Config returns a whole file for c that holds only s.
func (c Client) Config(s Server) []byte {
	file := map[string]any{c.section: map[string]entry{s.Name: c.entry(s)}}
	if s.Auth && strings.Contains(c.token, "ID") {
		file["inputs"] = []any{map[string]any{"type": "promptString", "id": s.Name + "-token", "description": "Your " + s.Name + " token", "password": true}}
	}
	return append(encode(file, "", "  "), '\n')
}

func encode(value any, prefix, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	_ = encoder.Encode(value) // strings and maps of them always encode
	return bytes.TrimSpace(out.Bytes())
}
