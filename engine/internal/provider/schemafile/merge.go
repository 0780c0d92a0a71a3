package schemafile

import (
	"cmp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

var nestingKinds = map[tfjson.SchemaNestingMode]pack.Kind{
	tfjson.SchemaNestingModeSingle: pack.Object, tfjson.SchemaNestingModeGroup: pack.Object,
	tfjson.SchemaNestingModeList: pack.List, tfjson.SchemaNestingModeSet: pack.Set, tfjson.SchemaNestingModeMap: pack.Map,
}

// Merge returns the schema's block, with the effects and defaults of a block that was read from the provider's source.
// That may be nil.
func Merge(read *pack.Block, schema *tfjson.SchemaBlock) *pack.Block {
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
		s = cmp.Or(s, &tfjson.SchemaAttribute{})
		a := add(name, kindOf(s.AttributeType), map[pack.Flags]bool{
			pack.Required: s.Required, pack.Optional: s.Optional, pack.Computed: s.Computed,
			pack.Sensitive: s.Sensitive, pack.WriteOnly: s.WriteOnly, pack.IsBlock: false,
		})
		if nested := s.AttributeNestedType; nested != nil {
			a.Kind, a.Nested = nestingKinds[nested.NestingMode], Merge(a.Nested, &tfjson.SchemaBlock{Attributes: nested.Attributes})
		}
	}
	for name, s := range schema.NestedBlocks {
		s = cmp.Or(s, &tfjson.SchemaBlockType{})
		a := add(name, nestingKinds[s.NestingMode], map[pack.Flags]bool{pack.Required: s.MinItems > 0, pack.Optional: s.MinItems == 0, pack.IsBlock: true})
		a.Nested = Merge(a.Nested, s.Block)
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
