package catalog

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// A pattern reads the variables of an RFC 6570 template out of a URI. Uritemplate has a matcher
// of its own, whose time and memory grow with the square of a list's length.
type pattern struct {
	regexp *regexp.Regexp
	groups []group
}

// A group is the text of one variable.
type group struct {
	name      string
	separator string // between its values; empty if a value can hold that character
	labelled  bool   // each value is written name=value
}

// An operator is the character that may open an expression, and what it means.
type operator struct {
	first, separator string
	class            string // the characters that a value may have unescaped
	named            bool
}

const (
	unreserved = `-\w.~`
	reserved   = `:/?#\[\]@!$&'()*+,;=`
)

var operators = map[byte]operator{
	'+': {"", ",", unreserved + reserved, false}, '#': {"#", ",", unreserved + reserved, false},
	'.': {".", ".", unreserved, false}, '/': {"/", "/", unreserved, false},
	';': {";", ";", unreserved, true}, '?': {"?", "&", unreserved, true}, '&': {"&", "&", unreserved, true},
}

// operatorOf parts what stands between two braces into its operator and its variables.
func operatorOf(expression string) (op operator, variables string) {
	if op, ok := operators[expression[0]]; ok {
		return op, expression[1:]
	}
	return operator{separator: ",", class: unreserved}, expression
}

// newPattern compiles a template that uritemplate has found valid.
func newPattern(template string) (p *pattern, err error) {
	p = &pattern{}
	var text strings.Builder
	for part := range strings.SplitSeq(template, "}") {
		literal, expression, ok := strings.Cut(part, "{")
		if text.WriteString(regexp.QuoteMeta(literal)); ok {
			text.WriteString(p.expression(expression))
		}
	}
	p.regexp, err = regexp.Compile("^" + text.String() + "$")
	return p, err
}

// expression translates what stands between two braces. Any of its variables may be left out.
func (p *pattern) expression(list string) string {
	op, list := operatorOf(list)
	text, between := regexp.QuoteMeta(op.first), ""
	for spec := range strings.SplitSeq(list, ",") {
		text += "(?:" + between + p.variable(op, spec) + ")?"
		between = regexp.QuoteMeta(op.separator) + "?"
	}
	return "(?:" + text + ")?"
}

// variable translates name, name* or name:length, and adds its group.
func (p *pattern) variable(op operator, spec string) string {
	spec, explodes := strings.CutSuffix(spec, "*")
	name, length, _ := strings.Cut(spec, ":")
	g := group{name: name, separator: ",", labelled: op.named && explodes}
	if explodes {
		g.separator = op.separator
	}
	value, separator, label := valueOf(op.class, length), regexp.QuoteMeta(g.separator), regexp.QuoteMeta(name)
	if g.separator == "." || g.separator == "," && op.class != unreserved {
		g.separator = ""
	}
	p.groups = append(p.groups, g)

	optional := ""
	if op.first == ";" { // only there can a name stand alone
		optional = "?"
	}
	switch {
	case g.labelled:
		pair := label + "(?:=" + value + ")" + optional
		return "(" + pair + "(?:" + separator + pair + ")*)?"
	case op.named:
		return label + "(?:=(" + value + "(?:," + value + ")*))" + optional
	}
	return "(" + value + "(?:" + separator + value + ")*?)" // lazily, to leave values for the next variable
}

// valueOf matches one value, of at most length characters if that is given.
func valueOf(class, length string) (text string) {
	const longestRepeat = 1000 // that regexp takes
	const escape = "%[[:xdigit:]][[:xdigit:]]"
	most, err := strconv.Atoi(length)
	if err != nil {
		return "[" + class + "]*(?:" + escape + "[" + class + "]*)*"
	}
	for ; most > 0; most -= longestRepeat {
		text += "(?:[" + class + "]|" + escape + "){0," + strconv.Itoa(min(most, longestRepeat)) + "}"
	}
	return text
}

// match returns the decoded values of each variable that uri gives, or nil if it does not fit.
func (p *pattern) match(uri string) map[string][]string {
	at := p.regexp.FindStringSubmatchIndex(uri)
	if at == nil {
		return nil
	}
	variables := map[string][]string{}
	for i, g := range p.groups {
		start, end := at[2*i+2], at[2*i+3]
		if start < 0 {
			continue
		}
		values := []string{uri[start:end]}
		if g.separator != "" {
			values = strings.Split(values[0], g.separator)
		}
		for _, value := range values {
			if g.labelled {
				var given bool
				if _, value, given = strings.Cut(value, "="); !given {
					continue
				}
			}
			value, _ = url.PathUnescape(value) // the pattern takes only whole escapes
			variables[g.name] = append(variables[g.name], value)
		}
	}
	return variables
}
