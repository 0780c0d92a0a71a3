package extract

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// frameworkKinds is keyed by the name of a schema type, without "Nested", "Attribute" and "Block".
var frameworkKinds = map[string]pack.Kind{
	"String": pack.String, "Bool": pack.Bool, "Number": pack.Number, "Int32": pack.Number, "Int64": pack.Number,
	"Float32": pack.Number, "Float64": pack.Number, "List": pack.List, "Set": pack.Set, "Map": pack.Map,
	"Object": pack.Object, "Single": pack.Object,
}

// frameworkSchema converts the schema of one type that is written with the plugin framework.
type frameworkSchema struct {
	*reader
	blocks map[[2]*interp.Map]*pack.Block
	// unsteady holds the computed attributes that any update makes unknown, and that then replace the object.
	unsteady map[*pack.Attribute]bool
}

func (r *reader) frameworkType(t *pack.Type, object interp.Value, managed bool) {
	response := r.NewStruct(map[string]interp.Value{"Schema": nil})
	r.CallMethod(object, "Schema", interp.Unknown(), interp.Unknown(), response)
	schema := interp.AsStruct(response.Fields["Schema"])
	if schema == nil {
		return
	}
	s := &frameworkSchema{reader: r, blocks: map[[2]*interp.Map]*pack.Block{}, unsteady: map[*pack.Attribute]bool{}}
	t.Block = s.block(schema)
	if !managed {
		return
	}
	// The aws provider keeps its default limits in fields of the resource.
	t.Timeouts = readTimeouts(func(operation string) interp.Value {
		v, _ := r.Member(object, "default"+operation+"Timeout")
		return v
	})
	_, modifiesPlan := r.Member(object, "ModifyPlan")
	for _, a := range t.Block.Attributes {
		if s.unsteady[a] {
			c := cases{conditions: []pack.Condition{{{Op: pack.NewNull, Path: a.Name}}}}
			if modifiesPlan || !a.Settable() {
				c = cases{more: true}
			}
			t.Block = rewrite(t.Block, func(other *pack.Attribute) { replaceWhen(other, c) })
		}
	}
	if modifiesPlan {
		r.modifyPlan(t, object)
	}
}

// block converts a schema, a nested object or a nested block.
func (s *frameworkSchema) block(holder *interp.Struct) *pack.Block {
	var maps [2]*interp.Map
	block := &pack.Block{Complete: true}
	for i, field := range []string{"Attributes", "Blocks"} {
		maps[i], _ = holder.Fields[field].(*interp.Map)
		if holder.Fields[field] != nil && (maps[i] == nil || maps[i].Partial) {
			block.Complete = false
		}
	}
	if done := s.blocks[maps]; done != nil && done.Complete == block.Complete {
		return done
	}
	s.blocks[maps] = &pack.Block{Complete: block.Complete} // This is what a schema that contains itself sees.
	for _, m := range maps {
		for i := 0; m != nil && i < len(m.Keys); i++ {
			name, _ := m.Keys[i].(string)
			a := &pack.Attribute{Name: name}
			if !m.Escaped {
				s.attribute(a, m.Entries[name])
			}
			if m.Partial {
				a.Flags = notRequired(a.Flags)
			}
			block.Attributes = append(block.Attributes, a)
		}
	}
	s.blocks[maps] = sorted(block)
	return block
}

func (s *frameworkSchema) attribute(a *pack.Attribute, v interp.Value) {
	if call := term(v, interp.OpCall); call != nil && strings.Contains(call.Name, "/terraform-plugin-framework-timeouts/") {
		name := a.Name
		*a = *frameworkTimeouts(call)
		a.Name = name
		return
	}
	schema := interp.AsStruct(v)
	if schema == nil || !strings.Contains(schema.Type.Name, "/terraform-plugin-framework/") {
		return
	}
	fields := schema.Fields
	name, isBlock := strings.CutSuffix(strings.TrimSuffix(schema.Type.ShortName(), "Attribute"), "Block")
	name, isNested := strings.CutSuffix(name, "Nested")
	if a.Kind, a.Flags = frameworkKinds[name], readFlags(schema); isBlock {
		a.Flags = pack.Optional | pack.IsBlock
	}
	if call := term(fields["Default"], interp.OpCall); call != nil && strings.Contains(call.Name, "default.Static") {
		setDefault(a, interp.Args(call.Args).At(0))
	} else if fields["Default"] != nil {
		a.Flags |= pack.HasDefault
	}
	if s.comparesByMeaning(fields["CustomType"], name) {
		a.Flags |= pack.Normalized
	}
	modifiers := []interp.Value{fields["PlanModifiers"]}
	if isNested {
		a.Nested = &pack.Block{}
		if name == "Single" {
			a.Nested = s.block(schema)
		} else if object := interp.AsStruct(fields["NestedObject"]); object != nil {
			a.Nested, modifiers = s.block(object), append(modifiers, object.Fields["PlanModifiers"])
		}
	}
	if a.Settable() {
		a.Effect = pack.Updates
	} else {
		a.Nested = rewrite(a.Nested, onlyComputed)
	}
	for _, list := range modifiers {
		s.planModifiers(a, name, interp.AsSlice(list))
	}
	// The modifiers within an element are asked when it is added, and not when it is removed.
	if a.Nested != nil && !onlyUpdates(a.Nested) {
		mayReplace(a)
	}
}

// comparesByMeaning reports whether a custom type may take two different values as equal.
func (s *frameworkSchema) comparesByMeaning(custom interp.Value, kind string) bool {
	t := interp.AsStruct(custom)
	if t == nil {
		return custom != nil && kind == "String"
	}
	value := s.CallMethod(custom, "ValueType")
	_, has := s.Member(value, kind+"SemanticEquals")
	return has && kind == "String" || interp.AsStruct(value) == nil && kind == "String" || strings.Contains(strings.ToLower(t.Type.ShortName()), "multiset")
}

func frameworkTimeouts(call *interp.Term) *pack.Attribute {
	name, options := shortName(call.Name), interp.Args(call.Args).At(1)
	operations := []string{"Create", "Read", "Update", "Delete"}
	if strings.Contains(call.Name, "/datasource/") {
		operations = []string{"Read"}
	} else if interp.AsStruct(options) != nil {
		operations = slices.DeleteFunc(operations, func(operation string) bool { return interp.IsZero(fieldOf(options, operation)) })
	}
	if strings.HasPrefix(name, "Block") {
		return timeoutsAttribute(operations, pack.IsBlock)
	}
	return timeoutsAttribute(operations, 0)
}
