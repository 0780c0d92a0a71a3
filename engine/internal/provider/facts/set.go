// Package facts reads and merges facts files. They say which arguments force replacement, how state differs from
// configuration, which names are unique, and which types link to others or have prerequisites. A provider has built-in
// files for its arguments and for its API's behaviour, and a user's files override those. Only provider and heuristic import it.
//
// An argument path is dotted and has no indexes, as in "version.instance_template".
// Slices and maps that the package returns are shared and must not be changed.
package facts

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Set is the built-in facts, overridden by any number of the user's files. It is safe for concurrent use.
type Set struct {
	files []*file  // the user's, earliest first
	types sync.Map // type name -> *Type
	// noBuiltin leaves the built-in facts out.
	noBuiltin bool
}

var builtin Set

// Builtin returns the embedded facts. A provider's file is parsed when one of its types is first asked for.
func Builtin() *Set { return &builtin }

// With returns s overlaid with a facts file, leaving s unchanged. The name appears in errors, which are of type *Error.
func (s *Set) With(name string, text []byte) (*Set, error) {
	f, err := parse(name, text, s)
	if err != nil {
		return nil, err
	}
	return &Set{files: append(slices.Clip(s.files), f)}, nil
}

// WithoutBuiltin returns the user's files alone.
func (s *Set) WithoutBuiltin() *Set { return &Set{files: s.files, noBuiltin: true} }

// Type returns the facts about a resource or data source type, or nil when there are none.
// A type with no entry of its own still gets what holds across its provider; see [Type.Listed].
func (s *Set) Type(name string) *Type {
	if t, ok := s.types.Load(name); ok {
		return t.(*Type)
	}
	t := s.resolve(name)
	// The built-in set lives as long as the process, so it caches only listed types: a request may use any number of others.
	if t.Listed() || s != &builtin {
		s.types.Store(name, t)
	}
	return t
}

// Provider holds facts about a provider's own settings.
type Provider struct {
	// Source is the registry address, and Version the releases that the facts were checked against.
	Source  string `json:"source"`
	Version string `json:"version"`
	// OtherSources are the addresses that the provider had before, or that a close fork has. They are in lower case.
	OtherSources []string `json:"other_sources"`
	// Endpoint lists the settings that say where to connect and as whom. While one of them is unknown,
	// the provider cannot reach its existing objects.
	Endpoint []string `json:"endpoint"`
	// Scope lists the settings that choose an account, project or region. Objects that differ in one,
	// or in a resource argument of the same name, are different objects whatever their names.
	Scope []string `json:"scope"`
	// NoAPI says that the provider's objects live only in state or on the local disk, so no create or delete can be refused.
	NoAPI bool `json:"no_api"`
	// StrictDeletes says that deleting an object that is already gone is an error.
	StrictDeletes bool `json:"strict_deletes"`
}

// Provider returns the facts about the provider whose types start with name and "_". It is zero when there are none.
func (s *Set) Provider(name string) Provider {
	var p Provider
	for _, f := range s.layers(name) {
		over := f.Providers[name]
		override(&p.Source, over.Source)
		override(&p.Version, over.Version)
		overrideList(&p.OtherSources, over.OtherSources)
		overrideList(&p.Endpoint, over.Endpoint)
		overrideList(&p.Scope, over.Scope)
		p.NoAPI, p.StrictDeletes = p.NoAPI || over.NoAPI, p.StrictDeletes || over.StrictDeletes
	}
	return p
}

// ProviderOf returns the name of the provider that a type belongs to: "aws" for "aws_vpc".
func ProviderOf(typeName string) string {
	name, _, _ := strings.Cut(typeName, "_")
	return name
}

// layers returns the files that may have facts about a provider. A later one overrides an earlier one.
func (s *Set) layers(provider string) []*file {
	if load, ok := embedded()[provider]; ok && !s.noBuiltin {
		return slices.Concat(load(), s.files)
	}
	return s.files
}

// canonical returns the type that the entry for name gives as "same_as", or else name itself.
func (s *Set) canonical(name string) string {
	canonical := name
	for _, f := range s.layers(ProviderOf(name)) {
		if e := f.Types[name]; e != nil {
			override(&canonical, e.SameAs)
		}
	}
	return canonical
}

// resolve merges every entry that covers a type. A later file beats an earlier one, and within a file
// the type's own entry beats that of its canonical type, which beats the patterns.
func (s *Set) resolve(name string) *Type {
	canonical := s.canonical(name)
	keys := slices.Compact(append(patternsOf(canonical), canonical, name))
	var t *Type
	for _, f := range s.layers(ProviderOf(name)) {
		for _, key := range keys {
			e := f.Types[key]
			if e == nil {
				continue
			}
			if t == nil {
				t = newType(canonical)
			}
			t.merge(e)
			if !f.Partial && !strings.HasSuffix(key, "*") {
				t.listed, t.inBuiltinTable = true, t.inBuiltinTable || !slices.Contains(s.files, f)
			}
		}
	}
	if t == nil {
		return nil
	}
	if s.noBuiltin {
		// A file may amend a built-in link without repeating its targets. By itself that is no link.
		maps.DeleteFunc(t.links, func(_ string, link Link) bool { return link.To == nil })
	}
	t.finish()
	return t
}

// patternsOf returns the patterns that cover a type, least specific first: "aws_*" and "aws_iam_*" for "aws_iam_role".
func patternsOf(name string) []string {
	var patterns []string
	for i, c := range name {
		if c == '_' {
			patterns = append(patterns, name[:i+1]+"*")
		}
	}
	return patterns
}
