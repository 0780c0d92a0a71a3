// Package schemajson merges the output of "providers schema -json" into the types that were read from source.
// A schema is exact about names, kinds and flags, and says nothing about what a change does.
package schemajson

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/packgen/extract"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// Merge corrects what was read from a provider's source by the schema of the same release.
// source is the provider's address as "namespace/type".
func Merge(p *extract.Provider, source string, text []byte) error {
	var schemas tfjson.ProviderSchemas
	if err := json.Unmarshal(text, &schemas); err != nil {
		return fmt.Errorf("the schema is not the output of \"providers schema -json\": %w", err)
	}
	for _, address := range slices.Sorted(maps.Keys(schemas.Schemas)) {
		if strings.HasSuffix("/"+strings.ToLower(address), "/"+source) {
			p.Resources = mergeTypes(p.Resources, schemas.Schemas[address].ResourceSchemas)
			p.DataSources = mergeTypes(p.DataSources, schemas.Schemas[address].DataSourceSchemas)
			return nil
		}
	}
	return fmt.Errorf("the schema has no provider %s", source)
}

func mergeTypes(read extract.Types, schemas map[string]*tfjson.Schema) extract.Types {
	merged := extract.Types{ByName: map[string]*pack.Type{}, Complete: true}
	for name, schema := range schemas {
		t := pack.Type{Name: name}
		if read.ByName[name] != nil {
			t = *read.ByName[name]
		}
		t.Block = mergeBlock(t.Block, schema.Block)
		merged.ByName[name] = &t
	}
	return merged
}

var nestingKinds = map[tfjson.SchemaNestingMode]pack.Kind{
	tfjson.SchemaNestingModeSingle: pack.Object, tfjson.SchemaNestingModeGroup: pack.Object,
	tfjson.SchemaNestingModeList: pack.List, tfjson.SchemaNestingModeSet: pack.Set, tfjson.SchemaNestingModeMap: pack.Map,
}

// mergeBlock returns the schema's block, with the effects and defaults of the block that was read. That may be nil.
func mergeBlock(read *pack.Block, schema *tfjson.SchemaBlock) *pack.Block {
	if schema == nil {
		schema = &tfjson.SchemaBlock{}
	}
	block := &pack.Block{Complete: true}
	add := func(name string, kind pack.Kind, flags map[pack.Flags]bool) *pack.Attribute {
		a := pack.Attribute{Name: name}
		if known := read.Attribute(name); known != nil {
			a = *known
		}
		a.Kind = kind
		for flag, set := range flags {
			if a.Flags &^= flag; set {
				a.Flags |= flag
			}
		}
		block.Attributes = append(block.Attributes, &a)
		return &a
	}
	for name, s := range schema.Attributes {
		a := add(name, kindOf(s.AttributeType), map[pack.Flags]bool{
			pack.Required: s.Required, pack.Optional: s.Optional, pack.Computed: s.Computed,
			pack.Sensitive: s.Sensitive, pack.WriteOnly: s.WriteOnly, pack.IsBlock: false,
		})
		if nested := s.AttributeNestedType; nested != nil {
			a.Kind, a.Nested = nestingKinds[nested.NestingMode], mergeBlock(a.Nested, &tfjson.SchemaBlock{Attributes: nested.Attributes})
		}
	}
	for name, s := range schema.NestedBlocks {
		a := add(name, nestingKinds[s.NestingMode], map[pack.Flags]bool{pack.Required: s.MinItems > 0, pack.Optional: s.MinItems == 0, pack.IsBlock: true})
		a.Nested = mergeBlock(a.Nested, s.Block)
	}
	slices.SortFunc(block.Attributes, func(a, b *pack.Attribute) int { return strings.Compare(a.Name, b.Name) })
	return block
}

func kindOf(t cty.Type) pack.Kind {
	switch {
	case t == cty.NilType:
	case t == cty.String:
		return pack.String
	case t == cty.Number:
		return pack.Number
	case t == cty.Bool:
		return pack.Bool
	case t.IsListType():
		return pack.List
	case t.IsSetType():
		return pack.Set
	case t.IsMapType():
		return pack.Map
	case t.IsObjectType():
		return pack.Object
	}
	return pack.UnknownKind
}
