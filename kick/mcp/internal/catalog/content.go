package catalog

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
)

func appendError(dst, text []byte) []byte { return append(appendText(dst, text), `,"isError":true`...) }

// appendText begins a result whose content is one text.
func appendText[Text ~string | ~[]byte](dst []byte, text Text) []byte {
	return append(jsonx.AppendQuote(append(dst, `{"content":[{"type":"text","text":`...), text), "}]"...)
}

// pictures are the types that models can see, and that no other bytes are mistaken for.
var pictures = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

func appendSuccess(dst []byte, r *Request, res *toolmap.Response) []byte {
	body := res.Body()
	if len(body) == 0 {
		zero := r.item.Zero // clients refuse a result without the structure that they were promised
		if len(zero) == 0 {
			zero = []byte("{}")
		}
		return appendStructured(appendText(dst, res.DoneText()), r.item.Structure, zero)
	}
	if compact, ok := res.JSON(); ok {
		switch {
		case r.item.Blocks && compact[0] == '[':
			return append(append(dst, `{"content":`...), compact...)
		case r.item.Blocks && compact[0] == '{':
			return append(append(append(dst, `{"content":[`...), compact...), ']')
		}
		if r.item.Structure != Unstructured {
			dst = slices.Grow(dst, len(compact)*9/4) // at once, for the text with its escapes and the structure
		}
		return appendStructured(appendText(dst, compact), r.item.Structure, compact)
	}
	media := res.MediaType()
	if media == "application/octet-stream" && r.item.Action.Route.Reply == pipeline.ReplyBytes { // the default, so the handler named none
		if sniffed := http.DetectContentType(body); slices.Contains(pictures, sniffed) {
			media = sniffed
		}
	}
	switch sort, _, _ := strings.Cut(media, "/"); {
	case sort == "image" || sort == "audio":
		return append(AppendMedia(append(dst, `{"content":[`...), sort, media, body), ']')
	case toolmap.IsText(media, body):
		return appendText(dst, body)
	}
	dst = append(dst, `{"content":[{"type":"resource","resource":`...)
	return append(appendContents(dst, "tool://result/"+url.PathEscape(r.Name), "", res), "}]"...)
}

func appendStructured(dst []byte, structure Structure, value []byte) []byte {
	if structure == Unstructured {
		return dst
	}
	switch dst = append(dst, `,"structuredContent":`...); {
	case structure != Wrapped && value[0] == '{':
		return append(dst, value...)
	case structure == AsObject && value[0] == 'n':
		return append(dst, "{}"...)
	}
	return append(append(append(dst, `{"`+toolmap.WrapName+`":`...), value...), '}')
}

// appendContents appends a response as the contents of a resource.
func appendContents(dst []byte, uri, media string, res *toolmap.Response) []byte {
	sent := res.MediaType()
	if media == "" {
		media = sent
	}
	return AppendContents(dst, uri, media, res.Body(), toolmap.IsText(sent, res.Body()))
}

// AppendMedia appends a block of the sort image or audio.
func AppendMedia(dst []byte, sort, media string, data []byte) []byte {
	dst = base64.StdEncoding.AppendEncode(append(dst, `{"type":"`+sort+`","data":"`...), data)
	return append(jsonx.AppendQuote(append(dst, `","mimeType":`...), media), '}')
}

// AppendContents appends the contents of a resource.
func AppendContents(dst []byte, uri, media string, data []byte, asText bool) []byte {
	dst = jsonx.AppendQuote(append(dst, `{"uri":`...), uri)
	if media != "" {
		dst = jsonx.AppendQuote(append(dst, `,"mimeType":`...), media)
	}
	if asText {
		return append(jsonx.AppendQuote(append(dst, `,"text":`...), data), '}')
	}
	return append(base64.StdEncoding.AppendEncode(append(dst, `,"blob":"`...), data), `"}`...)
}
