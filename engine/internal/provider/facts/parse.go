package facts

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"
)

// Error is a fault in a facts file.
type Error struct {
	File string
	// Offset counts bytes from 0. Line and Column count from 1, and Column counts characters.
	Offset, Line, Column int
	// Message starts with the field at fault, if there is one.
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

func errorAt(name string, text []byte, offset int, message string) *Error {
	before := text[:offset]
	return &Error{
		File: name, Offset: offset, Message: message,
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
	}
}

// parse reads and validates a file that is to override base.
func parse(name string, text []byte, base *Set) (*file, error) {
	var head struct {
		FormatVersion json.RawMessage `json:"format_version"`
	}
	err := json.Unmarshal(text, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, errorAt(name, text, max(0, int(syntax.Offset)-1), "not valid JSON: "+syntax.Error())
	}

	s := newShape(text)
	p := s.value("", reflect.TypeFor[file]())
	// The version comes first: in a newer file, or one of another kind, unknown fields are only a symptom.
	if err == nil && string(head.FormatVersion) != fmt.Sprint(formatVersion) {
		p = problemf("format_version", `a facts file must say "format_version": %d, the only version that this release reads`, formatVersion)
	}
	var f file
	if p == nil {
		if err := json.Unmarshal(text, &f); err != nil {
			return nil, errorAt(name, text, 0, err.Error())
		}
		p = validate(&f, base)
	}
	if p == nil {
		return &f, nil
	}
	if p.field != "" {
		p.message = p.field + ": " + p.message
	}
	return nil, errorAt(name, text, s.places[p.field], p.message)
}
