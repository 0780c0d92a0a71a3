package extract

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

var sdkKinds = map[string]pack.Kind{
	"TypeString": pack.String, "TypeInt": pack.Number, "TypeFloat": pack.Number, "TypeBool": pack.Bool,
	"TypeList": pack.List, "TypeSet": pack.Set, "TypeMap": pack.Map,
}

// sdkSchema converts the schema of one type that is written with the plugin SDK.
type sdkSchema struct {
	*reader
	blocks map[*interp.Struct]*pack.Block
	// single holds the blocks of which there is at most one.
	single map[*pack.Block]bool
	// forceNewSet holds the attributes whose schema sets ForceNew, even those that only the provider sets.
	forceNewSet map[*pack.Attribute]bool
	// forcing holds the top-level attributes that replace the object when the provider plans a new value for them.
	forcing map[string]bool
}

func (r *reader) sdkType(t *pack.Type, v interp.Value, managed bool) {
	resource := interp.AsStruct(v)
	if resource == nil || !isSDK(resource.Type.Name) {
		return
	}
	s := &sdkSchema{
		reader: r, blocks: map[*interp.Struct]*pack.Block{}, single: map[*pack.Block]bool{},
		forceNewSet: map[*pack.Attribute]bool{}, forcing: map[string]bool{},
	}
	t.Block = s.block(resource)
	if t.Block.Attribute("id") == nil {
		t.Block = with(t.Block, &pack.Attribute{Name: "id", Kind: pack.String, Flags: pack.Optional | pack.Computed})
	}
	if timeouts := interp.AsStruct(resource.Fields["Timeouts"]); timeouts != nil && t.Block.Attribute("timeouts") == nil {
		operations := slices.DeleteFunc([]string{"Create", "Read", "Update", "Delete", "Default"}, func(name string) bool { return timeouts.Fields[name] == nil })
		t.Block = with(t.Block, timeoutsAttribute(operations, pack.IsBlock))
		t.Timeouts = readTimeouts(func(operation string) interp.Value {
			return cmp.Or(timeouts.Fields[operation], timeouts.Fields["Default"])
		})
	} else if !interp.Known(resource.Fields["Timeouts"]) {
		t.Block.Complete = false
	}
	if managed {
		for _, a := range t.Block.Attributes {
			s.forcing[a.Name] = s.forceNewSet[a]
		}
		s.customizeDiff(t, resource.Fields["CustomizeDiff"])
		r.readCreate(t, resource)
	}
}

func (r *reader) sdkSchemaMap(resource *interp.Struct) interp.Value {
	if f := resource.Fields["SchemaFunc"]; f != nil {
		return r.Call(f)
	}
	return resource.Fields["Schema"]
}

func (s *sdkSchema) block(resource *interp.Struct) *pack.Block {
	if block := s.blocks[resource]; block != nil {
		return block
	}
	s.blocks[resource] = &pack.Block{} // This is what a schema that contains itself sees.
	schema := s.sdkSchemaMap(resource)
	m, ok := schema.(*interp.Map)
	block := &pack.Block{Complete: schema == nil || ok && !m.Partial}
	for i := 0; ok && i < len(m.Keys); i++ {
		name, _ := m.Keys[i].(string)
		a := &pack.Attribute{Name: name}
		if schema := interp.AsStruct(m.Entries[name]); schema != nil && !m.Escaped {
			s.attribute(a, schema)
		}
		if m.Partial {
			a.Flags = notRequired(a.Flags)
		}
		block.Attributes = append(block.Attributes, a)
	}
	s.blocks[resource] = sorted(block)
	return block
}

// notRequired is for an argument that may not be in the schema at all.
func notRequired(flags pack.Flags) pack.Flags { return flags &^ pack.Required }

func (s *sdkSchema) attribute(a *pack.Attribute, schema *interp.Struct) {
	fields := schema.Fields
	a.Kind, a.Flags = sdkKinds[nameOf(fields["Type"])], readFlags(schema)
	if fields["Default"] != nil {
		setDefault(a, fields["Default"])
	} else if fields["DefaultFunc"] != nil {
		if a.Flags |= pack.HasDefault; a.Flags.Has(pack.Required) {
			a.Flags ^= pack.Required | pack.Optional
		}
	}
	element := interp.AsStruct(fields["Elem"])
	for _, holder := range []*interp.Struct{schema, element} {
		if holder != nil && (holder.Fields["DiffSuppressFunc"] != nil || holder.Fields["StateFunc"] != nil) {
			a.Flags |= pack.Normalized
		}
	}
	s.forceNewSet[a] = fields["ForceNew"] == true
	if forceNew := fields["ForceNew"]; forceNew == true && a.Settable() {
		a.Effect = pack.Replaces
	} else if interp.IsZero(forceNew) && a.Settable() {
		a.Effect = pack.Updates
	}
	switch {
	case a.Kind != pack.List && a.Kind != pack.Set:
	case element == nil:
		a.Effect = pack.UnknownEffect
	case element.Type.ShortName() == "Resource":
		s.nested(a, schema, element)
	}
}

// nested works out the effects within a block. ForceNew on a block concerns only the number of its elements.
func (s *sdkSchema) nested(a *pack.Attribute, schema, element *interp.Struct) {
	a.Nested = s.block(element)
	if !a.Settable() {
		a.Nested = rewrite(a.Nested, onlyComputed)
		return
	}
	if nameOf(schema.Fields["ConfigMode"]) != "SchemaConfigModeAttr" {
		a.Flags |= pack.IsBlock
	}
	if a.Flags.Has(pack.Normalized) {
		a.Nested = rewrite(a.Nested, func(a *pack.Attribute) { a.Flags |= pack.Normalized })
	}
	inner := a.Nested.Attributes
	keyed := slices.ContainsFunc(inner, func(a *pack.Attribute) bool { return a.Flags.Has(pack.Required) && a.Effect == pack.Replaces })
	if a.Kind == pack.Set {
		// An element that changes gets a new hash, and so is removed and added with all its arguments.
		if keyed && schema.Fields["Set"] == nil {
			a.Nested = rewrite(a.Nested, alwaysReplace)
		} else if !onlyUpdates(a.Nested) || a.Effect != pack.Updates {
			a.Nested = rewrite(a.Nested, mayReplace)
		}
	}
	switch {
	case keyed:
		alwaysReplace(a)
	case !onlyUpdates(a.Nested):
		// An inner argument that the provider fills in replaces the object without being set.
		more := !a.Nested.Complete || slices.ContainsFunc(inner, func(a *pack.Attribute) bool {
			plain := a.Effect == pack.Replaces && a.Nested == nil && a.Flags&(pack.Computed|pack.HasDefault) == 0
			return a.Settable() && a.Effect != pack.Updates && !plain
		})
		replaceWhen(a, cases{conditions: []pack.Condition{{{Op: pack.InnerReplaces}}}, more: more})
	}
	if schema.Fields["MaxItems"] == int64(1) && a.Kind == pack.List {
		own := *a.Nested
		a.Nested, s.single[&own] = &own, true
	}
}

// onlyComputed is for an attribute within one that only the provider sets.
func onlyComputed(a *pack.Attribute) {
	a.Effect, a.ReplacesWhen, a.Default = pack.UnknownEffect, nil, nil
	a.Flags = a.Flags&pack.Sensitive | pack.Computed
}
