package extract

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// opWhole stands for the whole state, plan or configuration of an object that is being updated.
const opWhole = "whole object"

// planModifiers records when an attribute's plan modifiers ask for a replacement. kind is a word such as "String".
func (s *frameworkSchema) planModifiers(a *pack.Attribute, kind string, list *interp.Slice) {
	// self lets a condition look up the attribute's own kind.
	self := &pack.Type{Block: &pack.Block{Attributes: []*pack.Attribute{a}}}
	unknown := list.Partial
	for _, modifier := range list.Elements {
		replaces, known := s.planModifier(a, kind, modifier)
		if unknown = unknown || !known; !known || list.Partial {
			continue
		}
		c := translate(replaces, a.Name, self)
		if replaceWhen(a, c); c.always() {
			a.Nested = rewrite(a.Nested, alwaysReplace)
			s.unsteady[a] = len(list.Elements) == 1 && term(modifier, interp.OpCall) != nil && a.Flags&(pack.Computed|pack.HasDefault) == pack.Computed
		} else if isIfConfigured(modifier) {
			a.Nested = rewrite(a.Nested, alwaysReplace)
		} else if !c.never() {
			a.Nested = rewrite(a.Nested, mayReplace)
		}
	}
	if unknown {
		doubt(a)
		a.Nested = rewrite(a.Nested, doubt)
	}
}

func isIfConfigured(modifier interp.Value) bool {
	call := term(modifier, interp.OpCall)
	return call != nil && shortName(call.Name) == "RequiresReplaceIfConfigured"
}

// planModifier returns the condition under which one modifier asks for a replacement.
func (s *frameworkSchema) planModifier(a *pack.Attribute, kind string, modifier interp.Value) (replaces interp.Value, known bool) {
	before, after := valueOf(opOld, a.Name), valueOf(opNew, a.Name)
	planned := after
	if a.Flags.Has(pack.Computed) {
		// The planned value of a computed attribute is not null when the configured one is.
		planned = &interp.Term{Op: opNew, Name: a.Name, Args: []interp.Value{"planned"}}
	}
	whole := &interp.Term{Op: opWhole}
	request := s.NewStruct(map[string]interp.Value{
		"StateValue": before, "PlanValue": planned, "ConfigValue": after, "State": whole, "Plan": whole, "Config": whole,
	})
	response := s.NewStruct(map[string]interp.Value{"RequiresReplace": false, "PlanValue": planned})

	var function interp.Value
	if call := term(modifier, interp.OpCall); call != nil && strings.Contains(call.Name, "/terraform-plugin-framework/") {
		switch name := shortName(call.Name); {
		case name == "RequiresReplace":
			return true, true
		case isIfConfigured(modifier):
			return interp.Not(&interp.Term{Op: opNull, Args: []interp.Value{after}}), true
		case name != "RequiresReplaceIf":
			return false, strings.HasPrefix(name, "Use")
		}
		function = interp.Args(call.Args).At(0)
	} else if method, ok := s.Member(modifier, "PlanModify"+kind); ok {
		function = method
	} else if function, ok = s.Member(modifier, "PlanModifyObject"); !ok {
		function, _ = s.Member(modifier, "PlanModifyDynamic")
	}
	known = s.followWith(response, nil, func() { s.Call(function, interp.Unknown(), request, response) })
	if side(response.Fields["PlanValue"]) == nil && a.Settable() && !a.Flags.Has(pack.Computed) {
		a.Flags |= pack.Normalized
	}
	return response.Fields["RequiresReplace"], known
}

// followWith follows a function that fills in a response. It returns false if the response reached code that was not followed.
// appended, which may be nil, is told of each path that is appended to the response's RequiresReplace.
func (r *reader) followWith(response interp.Pointer, appended func(interp.Args), f func()) bool {
	escaped := false
	model := interp.Model{
		Method: func(receiver interp.Value, name string, args interp.Args) (interp.Value, bool) {
			if _, isList := receiver.(*interp.Slice); isList && name == "Append" && appended != nil {
				appended(args)
				return nil, true
			}
			return valueMethod(receiver, name, args)
		},
		Escape: func(call *interp.Term) {
			escaped = escaped || slices.ContainsFunc(call.Args, func(arg interp.Value) bool { return interp.AsStruct(arg) == response.Struct })
		},
	}
	return r.runWith(model, functionFuel, f) && !escaped
}

// valueMethod models the methods of the framework's values, for an update whose values are all known.
func valueMethod(receiver interp.Value, name string, args interp.Args) (interp.Value, bool) {
	if raw := term(receiver, interp.OpField); raw != nil && term(raw.Args[0], opWhole) != nil && name == "IsNull" {
		return false, true
	}
	value := side(receiver)
	switch {
	case value == nil:
	case name == "IsUnknown":
		return false, true
	case name == "IsNull" && len(value.Args) == 0:
		return &interp.Term{Op: opNull, Args: []interp.Value{value}}, true
	case name == "Equal" && side(args.At(0)) != nil:
		return &interp.Term{Op: "==", Args: []interp.Value{value, args.At(0)}}, true
	case slices.Contains([]string{"ValueString", "ValueBool", "ValueInt32", "ValueInt64", "ValueFloat64", "Elements"}, name):
		return value, true
	}
	return nil, false
}

// modifyPlan records the paths for which a resource's ModifyPlan method may ask for a replacement.
func (r *reader) modifyPlan(t *pack.Type, object interp.Value) {
	whole := &interp.Term{Op: opWhole}
	request := r.NewStruct(map[string]interp.Value{"State": whole, "Plan": whole, "Config": whole})
	response := r.NewStruct(map[string]interp.Value{"RequiresReplace": &interp.Slice{}, "Plan": whole})
	var paths []interp.Value
	known := r.followWith(response, func(args interp.Args) { paths = append(paths, args...) }, func() {
		r.CallMethod(object, "ModifyPlan", interp.Unknown(), request, response)
	})
	list, ok := response.Fields["RequiresReplace"].(*interp.Slice)
	if known = known && ok && (!list.Partial || len(list.Elements) > 0); ok {
		paths = append(paths, list.Elements...)
	}
	for _, v := range paths {
		names := []interp.Value{frameworkPath(v)}
		if root := term(v, interp.OpCall); root != nil && strings.HasSuffix(root.Name, "/path.Root") {
			names = interp.Alternatives(interp.Args(root.Args).At(0))
		}
		for _, name := range names {
			path, ok := name.(string)
			known = known && ok && (path != "" || len(names) > 1)
			t.Block = editAt(t.Block, path, mayReplaceWithin, mayReplace)
		}
	}
	if !known {
		r.note("could not follow the ModifyPlan of %s", t.Name)
		t.Block = rewrite(t.Block, doubt)
	}
}

// frameworkPath returns the path that an expression such as path.Root("disk").AtListIndex(0).AtName("size") names, or "".
func frameworkPath(v interp.Value) string {
	t, ok := v.(*interp.Term)
	if !ok || len(t.Args) == 0 {
		return ""
	}
	name, _ := t.Args[len(t.Args)-1].(string)
	switch {
	case t.Op == interp.OpCall && strings.HasSuffix(t.Name, "/path.Root"):
		return name
	case t.Op != interp.OpMethod:
		return ""
	}
	outer := frameworkPath(t.Args[0])
	if t.Name == "AtName" && name != "" && outer != "" {
		return outer + "." + name
	}
	return outer
}
