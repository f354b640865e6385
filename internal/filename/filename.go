// Package filename makes a name from outside safe to give to a file.
package filename

import (
	"cmp"
	"mime"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// device matches the names that Windows opens as hardware.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// Safe returns name as one element of a path on any system: not hidden, not an option to a
// command, with nothing invisible, and of at most 255 bytes. It is empty if nothing is left.
func Safe(name string) string {
	const longest, longestExtension = 255, 16
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			return -1
		case r == utf8.RuneError || strings.ContainsRune(`<>:"|?*`, r):
			return '_'
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	name = strings.TrimLeftFunc(name, func(r rune) bool { return r == '-' || isPadding(r) })
	if name = strings.TrimRightFunc(name, isPadding); len(name) >= longest {
		extension := path.Ext(name)
		if len(extension) > longestExtension {
			extension = ""
		}
		stem := strings.ToValidUTF8(name[:longest-1-len(extension)], "")
		name = strings.TrimRightFunc(stem, isPadding) + extension
	}
	if device.MatchString(name) {
		return "_" + name
	}
	return strings.Clone(name) // not a view of a header, which may be long
}

func isPadding(r rune) bool { return r == '.' || unicode.IsSpace(r) }

// Disposition returns a Content-Disposition of the given kind. A name that is not plain ASCII
// comes twice, as RFC 6266 advises: for clients that read UTF-8, and for those that do not.
func Disposition(kind, name string) string {
	name = cmp.Or(Safe(name), "download")
	plain := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || r == '%' { // which some browsers would decode
			return '_'
		}
		return r
	}, name)
	text := mime.FormatMediaType(kind, map[string]string{"filename": plain})
	if plain != name {
		text += "; filename*=UTF-8''" + strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
	}
	return text
}
