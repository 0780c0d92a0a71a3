package facts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// shape checks well-formed JSON against the Go type that it is to be decoded into. Unlike encoding/json,
// it refuses repeated and wrongly cased keys, and it remembers where every value is.
type shape struct {
	text   []byte
	dec    *json.Decoder
	places map[string]int // field, as made by join -> byte offset of its key or list element
}

// problem is a fault in one field of a file.
type problem struct{ field, message string }

func problemf(field, format string, args ...any) *problem {
	return &problem{field, fmt.Sprintf(format, args...)}
}

func join(field, key string) string {
	if field == "" {
		return key
	}
	return field + "." + key
}

func index(field string, i int) string { return fmt.Sprintf("%s[%d]", field, i) }

func newShape(text []byte) *shape {
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	return &shape{text: text, dec: dec, places: map[string]int{}}
}

// next returns the offset at which the next token starts.
func (s *shape) next() int {
	return len(s.text) - len(bytes.TrimLeft(s.text[s.dec.InputOffset():], " \t\r\n,:"))
}

// removable are the types of the facts that null takes back.
var removable = []reflect.Type{reflect.TypeFor[*linkEntry](), reflect.TypeFor[*Relation](), reflect.TypeFor[*Exclusive](), reflect.TypeFor[*Serial]()}

// value reads the next value, which must fit t.
func (s *shape) value(field string, t reflect.Type) *problem {
	if t == reflect.TypeFor[json.RawMessage]() {
		if err := s.dec.Decode(new(json.RawMessage)); err != nil {
			return problemf(field, "%v", err)
		}
		return nil
	}
	token, err := s.dec.Token()
	if err != nil {
		return problemf(field, "%v", err)
	}
	if t.Kind() == reflect.Pointer {
		if token == nil && slices.Contains(removable, t) {
			return nil
		}
		t = t.Elem()
	}
	if text, isString := token.(string); isString && t == reflect.TypeFor[Pattern]() {
		if _, err := regexp.Compile(text); err != nil {
			return problemf(field, "%v", err)
		}
	}
	if t == reflect.TypeFor[Pattern]() || t == reflect.TypeFor[Ref]() {
		t = reflect.TypeFor[string]()
	}
	if got, want := describeToken(token), kindNames[t.Kind()]; got != want {
		return problemf(field, "expected %s, found %s", want, got)
	}
	if _, nested := token.(json.Delim); nested {
		return s.members(field, t)
	}
	return nil
}

// members reads the rest of a list or object.
func (s *shape) members(field string, t reflect.Type) *problem {
	seen := map[string]bool{}
	for i := 0; s.dec.More(); i++ {
		var p *problem
		if t.Kind() == reflect.Slice {
			s.places[index(field, i)] = s.next()
			p = s.value(index(field, i), t.Elem())
		} else {
			p = s.property(field, t, seen)
		}
		if p != nil {
			return p
		}
	}
	if _, err := s.dec.Token(); err != nil {
		return problemf(field, "%v", err)
	}
	return nil
}

func (s *shape) property(object string, t reflect.Type, seen map[string]bool) *problem {
	offset := s.next()
	token, err := s.dec.Token()
	if err != nil {
		return problemf(object, "%v", err)
	}
	key, _ := token.(string)
	field := join(object, key)
	s.places[field] = offset
	if seen[key] {
		return problemf(field, "this key is given twice")
	}
	seen[key] = true
	if t.Kind() == reflect.Map {
		return s.value(field, t.Elem())
	}
	var names []string
	for f := range t.Fields() {
		if f.Tag.Get("json") == "-" {
			continue
		}
		if f.Tag.Get("json") == key {
			return s.value(field, f.Type)
		}
		names = append(names, f.Tag.Get("json"))
	}
	slices.Sort(names)
	return problemf(field, "unknown field; the fields here are %s", strings.Join(names, ", "))
}

var kindNames = map[reflect.Kind]string{
	reflect.Struct: "an object", reflect.Map: "an object", reflect.Slice: "a list",
	reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a number", reflect.Uint: "a number",
}

func describeToken(token json.Token) string {
	switch token := token.(type) {
	case json.Delim:
		if token == '[' {
			return kindNames[reflect.Slice]
		}
		return kindNames[reflect.Map]
	case string:
		return kindNames[reflect.String]
	case bool:
		return kindNames[reflect.Bool]
	case json.Number:
		return kindNames[reflect.Int]
	default:
		return "null"
	}
}
