package rules

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A form is a rule on text. Its message and pattern may hold the parameter as %s.
type form struct {
	message string
	format  string // the JSON Schema format that says the same
	pattern string // or the pattern
}

var forms = map[string]form{
	"email":            {message: "must be an email address", format: "email"},
	"url":              {message: "must be a URL", format: "uri"},
	"uri":              {message: "must be a URI"},
	"http_url":         {message: "must be an http or https URL"},
	"https_url":        {message: "must be an https URL"},
	"uuid":             {message: "must be a UUID", format: "uuid"},
	"uuid4":            {message: "must be a version 4 UUID"},
	"uuid7":            {message: "must be a version 7 UUID"},
	"ulid":             {message: "must be a ULID"},
	"ip":               {message: "must be an IP address"},
	"ipv4":             {message: "must be an IPv4 address", format: "ipv4"},
	"ipv6":             {message: "must be an IPv6 address", format: "ipv6"},
	"cidr":             {message: "must be a network such as 10.0.0.0/8"},
	"hostname":         {message: "must be a host name"},
	"hostname_rfc1123": {message: "must be a host name", format: "hostname"},
	"fqdn":             {message: "must be a full domain name"},
	"e164":             {message: "must be a phone number such as +14155550100"},
	"timezone":         {message: "must be a time zone such as Europe/Paris"},
	"iso3166_1_alpha2": {message: "must be a two-letter country code"},
	"iso4217":          {message: "must be a three-letter currency code"},
	"semver":           {message: "must be a version such as 1.2.3"},
	"json":             {message: "must hold JSON"},
	"base64":           {message: "must be base64"},
	"hexadecimal":      {message: "must be hexadecimal"},
	"hexcolor":         {message: "must be a colour such as #ff8800"},
	"lowercase":        {message: "must be in lower case"},
	"uppercase":        {message: "must be in upper case"},
	"ascii":            {message: "must hold only ASCII characters"},
	"printascii":       {message: "must hold only printable ASCII characters"},
	"alpha":            {message: "must hold only the letters a to z and A to Z", pattern: `^[a-zA-Z]+$`},
	"alphanum":         {message: "must hold only the letters a to z and A to Z, and digits", pattern: `^[a-zA-Z0-9]+$`},
	"number":           {message: "must hold only digits", pattern: `^[0-9]+$`},
	"numeric":          {message: "must be a decimal number", pattern: `^[-+]?[0-9]+(?:\.[0-9]+)?$`},
	"startswith":       {message: `must start with "%s"`, pattern: `^%s`},
	"endswith":         {message: `must end with "%s"`, pattern: `%s$`},
	"contains":         {message: `must contain "%s"`, pattern: `%s`},
	"containsany":      {message: `must contain one of the characters "%s"`},
	"excludes":         {message: `must not contain "%s"`},
	"excludesall":      {message: `must contain none of the characters "%s"`},
	"unique":           {message: "must not hold the same item twice"},
}

// A bound is a rule on a number, or on a length.
type bound struct {
	words        string
	lower, upper bool
	strict       bool
}

var bounds = map[string]bound{
	"min": {words: "at least", lower: true}, "gte": {words: "at least", lower: true},
	"max": {words: "at most", upper: true}, "lte": {words: "at most", upper: true},
	"gt": {words: "more than", lower: true, strict: true}, "lt": {words: "less than", upper: true, strict: true},
	"len": {words: "exactly", lower: true, upper: true},
}

// commonNames are the rules that a misspelt one is compared with.
func commonNames() []string {
	names := []string{"required", "omitempty", "omitnil", "omitzero", "dive", "oneof", "datetime", "eq", "ne"}
	for _, suffix := range slices.Sorted(maps.Keys(conditions)) {
		names = append(names, "required_"+suffix, "excluded_"+suffix)
	}
	return slices.Concat(names, slices.Sorted(maps.Keys(bounds)), slices.Sorted(maps.Keys(forms)), slices.Sorted(maps.Keys(comparisons)))
}

// message completes a sentence about a field of type t that breaks the rule in tag.
func message(tag string, t reflect.Type) string {
	name, param, _ := strings.Cut(tag, "=")
	param = unescape.Replace(param)
	if b, ok := bounds[name]; ok {
		return b.message(param, t)
	}
	if f, ok := forms[name]; ok {
		return strings.ReplaceAll(f.message, "%s", param)
	}
	switch name {
	case "eq":
		if unit(t) == "item" {
			return bounds["len"].message(param, t)
		}
		return "must be " + param
	case "ne":
		if unit(t) != "item" {
			return "must not be " + param
		}
	case "oneof", "oneofci":
		return "must be one of " + strings.Join(words(param), ", ")
	case "datetime":
		if param == time.DateOnly {
			return "must be a date written as YYYY-MM-DD, such as 2027-01-31"
		}
		return "must be a time written like " + time.Date(2027, 1, 31, 15, 4, 5, 0, time.UTC).Format(param)
	}
	return fmt.Sprintf("must pass the rule %q", tag)
}

func (b bound) message(param string, t reflect.Type) string {
	unit := unit(t)
	switch {
	case t.Kind() == reflect.Struct && b.lower:
		return "must be in the future"
	case t.Kind() == reflect.Struct:
		return "must be in the past"
	case unit == "":
		return fmt.Sprintf("must be %s %s", b.words, param)
	case param != "1":
		unit += "s"
	}
	return fmt.Sprintf("must have %s %s %s", b.words, param, unit)
}

// unit is what a bound counts in a value of type t, or "" if it bounds the value itself.
func unit(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "character"
	case reflect.Slice, reflect.Array, reflect.Map:
		if t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 {
			return "byte"
		}
		return "item"
	default:
		return ""
	}
}

var word = regexp.MustCompile(`'[^']*'|\S+`)

// words splits a parameter as validator does: at spaces, except inside single quotes.
func words(param string) []string {
	all := word.FindAllString(param, -1)
	for i, w := range all {
		all[i] = strings.ReplaceAll(w, "'", "")
	}
	return all
}

// choices returns the values of a oneof rule, as JSON Schema lists them.
func choices(param string, t reflect.Type) ([]any, error) {
	var all []any
	for _, w := range words(param) {
		if t.Kind() == reflect.String {
			all = append(all, w)
			continue
		}
		n, err := strconv.ParseInt(w, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%q is not an integer", w)
		}
		all = append(all, n)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("it lists no values")
	}
	return all, nil
}
