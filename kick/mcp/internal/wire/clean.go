package wire

import (
	"math"
	"mime"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// isClean reports whether go-sdk would take a message for the catalog there without complaint.
func (m *message) isClean() bool {
	params, meta := &m.Params, &m.Params.Meta
	switch {
	case !m.exact, m.JSONRPC != "2.0", m.id() == nil, m.Error != nil, m.Method == methodSubscribe, params.Cursor != nil,
		meta.ProgressToken != nil && !isToken(meta.ProgressToken),
		m.Method == catalog.GetPrompt && params.Arguments != nil && !allStrings(params.Arguments):
		return false
	}
	return meta.Version == "" || meta.Version == modern && meta.Capabilities != nil && meta.Client != nil
}

func allStrings(object []byte) bool {
	tree, err := jsonx.Parse(object, math.MaxUint16)
	if err != nil {
		return false
	}
	defer tree.Release()
	for _, member := range tree.Root().Children() {
		if member.Kind() != jsonx.String {
			return false
		}
	}
	return tree.Root().Kind() == jsonx.Object
}

// headersAreClean reports whether go-sdk would accept the headers that came with the message.
func (p *post) headersAreClean() bool {
	m, h, version := p.message, p.x.Request.Header, p.header(versionHeader)
	if h["Last-Event-Id"] != nil || len(h[versionHeader]) > 1 || !acceptsBoth(h["Accept"]) || !isJSON(input.ContentType(h)) {
		return false
	}
	if !p.request.Modern {
		return version == "" || slices.Contains(catalog.LegacyVersions, version)
	}
	if version != modern || m.Params.Meta.Version != modern || !slices.Equal(h["Mcp-Method"], []string{m.Method}) {
		return false
	}
	name, readable := catalog.DecodeHeader(p.header("Mcp-Name"))
	return !runsItem(m.Method) || len(h["Mcp-Name"]) == 1 && readable && name == p.request.Name
}

// isJSON is as strict as go-sdk, which refuses a media type whose parameters are malformed.
func isJSON(contentType string) bool {
	if contentType == input.JSONType {
		return true
	}
	media, _, err := mime.ParseMediaType(contentType)
	return err == nil && media == input.JSONType
}

func acceptsBoth(values []string) bool {
	var json, events bool
	for _, value := range values {
		for media := range strings.SplitSeq(value, ",") {
			media = strings.TrimSpace(media)
			json = json || media == "application/json" || media == "*/*"
			events = events || media == "text/event-stream" || media == "*/*"
		}
	}
	return json && events
}
