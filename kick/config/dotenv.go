package config

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kickgo/kickgo/internal/boot"
)

// This file is Kick's own, since joho/godotenv cuts the password pa$SWORD to pa without a word,
// and quotes the rest of the file, secrets and all, in a syntax error. A fault here gives a
// line's number and none of its text.

var (
	newlines   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	assignment = regexp.MustCompile(`^(?:export[\t\pZ]+)?([A-Za-z_][\w.-]*)[\t\pZ]*=`)
	comment    = regexp.MustCompile(`[\t\pZ]#.*`)
	quoted     = regexp.MustCompile(`(?s)^(?:'[^']*'|"(?:[^"\\]|\\.)*")`)
	drive      = regexp.MustCompile(`^[A-Za-z]:\\[^\\]`)
	reference  = regexp.MustCompile(`\$\{[^}]*\}?|\$[A-Za-z_]\w*`)
	escape     = regexp.MustCompile(`\\[nr"\\$]|` + reference.String())
)

const literally = "to keep a value as it is written, put it in 'single quotes'"

// parseDotenv adds the variables in text to into, which is one of the layers of env.
func parseDotenv(text string, into layer, env environment) error {
	if strings.Contains(text, "\x00") {
		return boot.Site{File: into.file, Line: 1}.Faultf("the file is not UTF-8 text").Fixf("save it as UTF-8")
	}
	var faults []error
	for line, rest := 1, newlines.Replace(text); rest != ""; {
		before := rest
		var fault *boot.Fault
		rest = strings.TrimLeftFunc(rest, blank)
		if head := assignment.FindStringSubmatch(rest); head != nil {
			var value string
			value, rest, fault = parseValue(rest[len(head[0]):], env)
			into.vars[head[1]], into.lines[head[1]] = value, line
		} else if !atEnd(rest) {
			fault = boot.Faultf("the line is not NAME=value").Fixf("start a comment with #, and put a value of several lines in quotes")
		}
		if fault != nil {
			fault.Site = boot.Site{File: into.file, Line: line}
			faults = append(faults, fault)
		}
		_, rest, _ = strings.Cut(rest, "\n")
		line += strings.Count(before[:len(before)-len(rest)], "\n")
	}
	return errors.Join(faults...)
}

// blank includes the byte order mark, which files that were joined have in the middle.
func blank(r rune) bool { return r != '\n' && (unicode.IsSpace(r) || r == '\ufeff') }

// atEnd reports whether only a comment is left on the first line of text.
func atEnd(text string) bool {
	text = strings.TrimLeftFunc(text, blank)
	return text == "" || text[0] == '\n' || text[0] == '#'
}

// parseValue reads the value that text starts with. The rest starts on the value's last line.
func parseValue(text string, env environment) (value, rest string, fault *boot.Fault) {
	start := strings.TrimLeftFunc(text, blank)
	first, _ := utf8.DecodeRuneInString(start)
	switch whole := quoted.FindString(start); {
	case whole != "":
		value, rest = whole[1:len(whole)-1], start[len(whole):]
	case first == '"' || first == '\'':
		return "", text, boot.Faultf("the value's quote is never closed")
	case first == '“' || first == '‘' || first == '„':
		return "", text, boot.Faultf("the value starts with a curly quote").Fixf(`use straight quotes: " or '`)
	default:
		line, _, _ := strings.Cut(text, "\n")
		value, rest = strings.TrimFunc(comment.ReplaceAllString(line, ""), blank), text[len(line):]
	}
	switch {
	case !atEnd(rest):
		fault = boot.Faultf("text follows the value's closing quote").Fixf("put a value that holds one kind of quote inside the other kind")
	case !utf8.ValidString(value):
		fault = boot.Faultf("the value is not UTF-8 text").Fixf("save the file as UTF-8")
	case first == '"' && drive.MatchString(value):
		fault = boot.Faultf(`the value is a Windows path in double quotes, where \ starts an escape`).Fixf(literally)
	case first == '"':
		value, fault = expand(escape, value, env)
	case first != '\'':
		value, fault = expand(reference, value, env)
	}
	return value, rest, fault
}

// expand replaces each ${NAME} and escape that pattern finds. Any other $ is itself.
func expand(pattern *regexp.Regexp, value string, env environment) (_ string, fault *boot.Fault) {
	value = pattern.ReplaceAllStringFunc(value, func(found string) string {
		switch {
		case found == `\n`:
			return "\n"
		case found == `\r`:
			return "\r"
		case found[0] == '\\':
			return found[1:]
		case found[1] != '{':
			if _, set := env.lookup(found[1:]); set {
				fault = boot.Faultf("the value has a $ before the name of a variable, which could be meant either way").
					Fixf("write ${NAME} for that variable's value; " + literally)
			}
			return found
		}
		text, set := env.lookup(strings.TrimSuffix(found[2:], "}"))
		if !set || !strings.HasSuffix(found, "}") {
			fault = boot.Faultf("the value has a ${…} that is not the name of a variable which is already set").Fixf(literally)
		}
		return text
	})
	return value, fault
}
