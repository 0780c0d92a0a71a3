package addr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Target is an address as a user writes it: a module or a resource, with or without its last key.
type Target struct {
	Module ModuleInstance
	// Block is the zero value when the target is a module.
	Block Block
	Key   Key
}

// IsModule reports whether the target names a module.
func (t Target) IsModule() bool { return t.Block == Block{} }

// Instance reads the target as the address of one instance.
func (t Target) Instance() Instance { return Instance{Module: t.Module, Block: t.Block, Key: t.Key} }

func (t Target) String() string {
	if t.IsModule() {
		return string(t.Module)
	}
	return t.Instance().String()
}

// Contains reports whether the target selects the instance. A target with no last key, such as aws_subnet.a, selects every
// instance.
func (t Target) Contains(i Instance) bool {
	if t.IsModule() {
		return t.Module == "" || hasPrefix(string(i.Module), string(t.Module), ".[")
	}
	return t.Module == i.Module && t.Block == i.Block && (t.Key.Kind == NoKey || t.Key == i.Key)
}

// ParseTarget reads a module, resource or instance address.
func ParseTarget(text string) (Target, error) {
	s := &scanner{rest: strings.TrimSpace(text)}
	target, err := s.target()
	if err != nil {
		return Target{}, fmt.Errorf("%q is not an address: %w", text, err)
	}
	return target, nil
}

// ParseInstance reads the address of a resource or of one instance.
func ParseInstance(text string) (Instance, error) {
	target, err := ParseTarget(text)
	if err == nil && target.IsModule() {
		err = fmt.Errorf("%q is the address of a module, not of a resource", text)
	}
	return target.Instance(), err
}

// ParseModuleInstance reads a module's address. The empty string is the root module.
func ParseModuleInstance(text string) (ModuleInstance, error) {
	if text == "" {
		return "", nil
	}
	target, err := ParseTarget(text)
	if err == nil && !target.IsModule() {
		err = fmt.Errorf("%q is the address of a resource, not of a module", text)
	}
	return target.Module, err
}

// FromTraversal reads an address that is written in a configuration.
func FromTraversal(traversal hcl.Traversal) (Target, error) {
	var text strings.Builder
	for _, part := range traversal {
		switch part := part.(type) {
		case hcl.TraverseRoot:
			text.WriteString(part.Name)
		case hcl.TraverseAttr:
			text.WriteString("." + part.Name)
		case hcl.TraverseIndex:
			key, ok := KeyOf(part.Key)
			if !ok {
				return Target{}, errors.New("an instance key must be a string or a whole number")
			}
			text.WriteString(key.String())
		default:
			return Target{}, errors.New("an address cannot hold a splat")
		}
	}
	return ParseTarget(text.String())
}

// KeyOf reads a literal index as an instance key.
func KeyOf(v cty.Value) (Key, bool) {
	if v.IsNull() || !v.IsKnown() {
		return Key{}, false
	}
	if v.Type() == cty.String {
		return Name(v.AsString()), true
	}
	if v.Type() == cty.Number {
		i, accuracy := v.AsBigFloat().Int64()
		return Index(int(i)), accuracy == 0 && i >= 0
	}
	return Key{}, false
}

var escapeTemplates = strings.NewReplacer("${", "$${", "%{", "%%{")

// Quote writes s as an HCL string literal, as the real tools do in an address.
func Quote(s string) string {
	var out strings.Builder
	out.Grow(len(s) + 2)
	out.WriteByte('"')
	for _, r := range escapeTemplates.Replace(s) {
		switch i := strings.IndexRune("\n\r\t\"\\", r); {
		case i >= 0:
			out.WriteString([]string{`\n`, `\r`, `\t`, `\"`, `\\`}[i])
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r < 0x10000:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

var unescapeTemplates = strings.NewReplacer("$${", "${", "%%{", "%{")

// scanner reads addresses without the HCL parser, which is too slow for the lists in a large state
// and does not accept [*].
type scanner struct{ rest string }

func (s *scanner) target() (Target, error) {
	calls, err := s.calls()
	if err != nil {
		return Target{}, err
	}
	var t Target
	for _, call := range calls {
		t.Module = t.Module.Child(call.Name, call.Key)
	}
	if s.rest == "" && len(calls) > 0 {
		return t, nil
	}
	switch {
	case s.take("data."):
		t.Block.Mode = Data
	case s.take("ephemeral."):
		t.Block.Mode = Ephemeral
	default:
		s.take("resource.")
	}
	if t.Block.Type = s.name(); s.take(".") {
		t.Block.Name = s.name()
	}
	if t.Block.Type == "" || t.Block.Name == "" {
		return t, errors.New("expected TYPE.NAME or module.NAME")
	}
	if t.Key, err = s.key(); err == nil && s.rest != "" {
		err = fmt.Errorf("unexpected %q after the resource", s.rest)
	}
	return t, err
}

func (s *scanner) calls() ([]Call, error) {
	var calls []Call
	for s.take("module.") {
		name := s.name()
		key, err := s.key()
		if err != nil {
			return nil, err
		}
		if name == "" || s.rest != "" && (!s.take(".") || s.rest == "") {
			return nil, errors.New("expected module.NAME")
		}
		calls = append(calls, Call{Name: name, Key: key})
	}
	return calls, nil
}

func (s *scanner) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) name() string {
	end := strings.IndexFunc(s.rest, func(r rune) bool {
		return r != '_' && r != '-' && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.Pc)
	})
	if end < 0 {
		end = len(s.rest)
	}
	name := s.rest[:end]
	s.rest = s.rest[end:]
	return name
}

func (s *scanner) key() (Key, error) {
	if !s.take("[") {
		return Key{}, nil
	}
	if s.take("*]") {
		return Key{Kind: AnyKey}, nil
	}
	if quoted, err := strconv.QuotedPrefix(s.rest); err == nil && quoted[0] == '"' {
		text, err := strconv.Unquote(quoted)
		if s.rest = s.rest[len(quoted):]; err == nil && utf8.ValidString(text) && s.take("]") {
			return Name(unescapeTemplates.Replace(text)), nil
		}
	} else if i, err := strconv.Atoi(s.rest[:leadingDigits(s.rest)]); err == nil {
		if s.rest = s.rest[leadingDigits(s.rest):]; s.take("]") {
			return Index(i), nil
		}
	}
	return Key{}, errors.New(`a key is a number, as in [0], or a quoted string, as in ["a"]; a shell removes the quotes unless the address is in single quotes`)
}
