package openapi

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/schema"
)

type examples map[string]example

type example struct {
	Value json.RawMessage `json:"value"`
}

func (e *endpoint) readExamples() error {
	e.requests, e.results = examples{}, examples{}
	var faults []error
	for _, given := range e.AllMeta[Example]() {
		name := cmp.Or(given.Name, "example")
		fail := func(part string, err error) {
			if err != nil {
				faults = append(faults, boot.Faultf("the %s of the example %q does not fit: %w", part, name, err))
			}
		}
		if given.Request != "" {
			fail("Request", e.addRequest(name, given.Request))
		}
		if given.Response != nil {
			fail("Response", e.addResult(name, given.Response))
		}
	}
	return errors.Join(faults...)
}

func (e *endpoint) addRequest(name, text string) error {
	if e.plan == nil || e.plan.Encoding != input.JSON {
		return errors.New("the route takes no JSON body")
	}
	return e.requests.add(name, []byte(text), jsonBody(&schema.Writer{Nulls: true, Open: e.plan.Open}, e.plan))
}

func (e *endpoint) addResult(name string, value any) error {
	own := e.outcomes[0]
	if own.reply != pipeline.ReplyJSON {
		return errors.New("the route does not answer with JSON")
	}
	data, err := jsonx.Marshal(value)
	if err != nil {
		return err
	}
	return e.results.add(name, data, (&schema.Writer{Output: true}).Value(own.output, nil))
}

func (all examples) add(name string, data []byte, s *schema.Schema) error {
	if _, taken := all[name]; taken {
		return errors.New("another example has that name")
	}
	all[name] = example{data}
	var value any
	resolved, err := s.Resolve(nil)
	if err := errors.Join(err, json.Unmarshal(data, &value)); err != nil {
		return err
	}
	return resolved.Validate(value)
}
