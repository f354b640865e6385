package toolclient_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/cmd/kick/internal/toolclient"
)

func TestValuesFollowTheSchema(t *testing.T) {
	t.Parallel()
	var schema map[string]any
	if err := json.Unmarshal([]byte(`{"properties": {"s": {"type": "string"}, "n": {"type": "integer"}, "b": {"type": ["boolean", "null"]},
		"o": {"anyOf": [{"type": "object"}]}, "l": {"type": "array", "items": {"type": "string"}}, "any": {}}}`), &schema); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		``:                       `{}`,
		`s=007`:                  `{"s":"007"}`,
		`s=true b=true`:          `{"b":true,"s":"true"}`,
		`s=a=b:=c`:               `{"s":"a=b:=c"}`,
		`s=`:                     `{"s":""}`,
		`s:=null`:                `{"s":null}`,
		`n=12345678901234567890`: `{"n":12345678901234567890}`,
		`o={"a":1}`:              `{"o":{"a":1}}`,
		`l=1 l=a,b`:              `{"l":["1","a,b"]}`,
		`l=[]`:                   `{"l":[]}`,
		`any=1 other=007`:        `{"any":1,"other":"007"}`,
		`n=x`:                    `n takes integer, not "x"`,
		`b=yes`:                  `b takes boolean or null, not "yes"`,
		`s:=x`:                   `s takes JSON, not "x"`,
		`s=a s=b`:                `s is given twice`,
		`l=[] l=a`:               `l is given twice`,
		`s`:                      `"s" is not an argument: write key=value`,
	} {
		got, err := toolclient.Arguments(schema, strings.Fields(line))
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != want {
			t.Errorf("%s gives %s, want %s", line, got, want)
		}
	}
}
