package jsonx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/goccy/go-json/jsontext"
)

var trailingComma = regexp.MustCompile(`^,\s*[]}]`)

// explain says where and why data is not valid JSON.
func explain(data []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	_, err := decoder.ReadToken()
	for err == nil && decoder.StackDepth() > 0 {
		_, err = decoder.ReadToken()
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil:
		return errorAt(data, len(data)-len(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n")), "unexpected text after the value")
	case !ok || errors.Is(err, io.ErrUnexpectedEOF):
		return errorAt(data, len(data), "it ends too early")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return errorAt(data, int(syntax.ByteOffset), fmt.Sprintf("the name %.64q appears twice", syntax.JSONPointer.LastToken()))
	case trailingComma.Match(data[min(int(syntax.ByteOffset), len(data)):]):
		return errorAt(data, int(syntax.ByteOffset), "a comma cannot come before a closing bracket")
	}
	return errorAt(data, int(syntax.ByteOffset), syntax.Err.Error())
}

func errorAt(data []byte, offset int, cause string) error {
	before := data[:min(offset, len(data))]
	line, column := 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n')
	return fmt.Errorf("%s (line %d, column %d)", cause, line, column)
}
