package change

import (
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/diff"
	"github.com/plangraph/plangraph/engine/internal/refgraph"
	"github.com/plangraph/plangraph/engine/internal/value"
	"github.com/plangraph/plangraph/engine/wire"
)

// assumeSameProviders records the objects that stay while the settings of their provider are edited.
// What a setting such as default_tags or region does to an object is up to the provider.
func (p *planner) assumeSameProviders() {
	edited := map[[2]*refgraph.Node]string{}
	for _, c := range p.Changes {
		if c.Action != wire.NoOp && c.Action != wire.Update || c.Prior == nil || c.Prior.Node == nil || c.Node.Provider == nil || p.Destroy {
			continue
		}
		pair := [2]*refgraph.Node{c.Prior.Node.Provider, c.Node.Provider}
		names, done := edited[pair]
		if !done {
			names = editedSettings(p.Prior.previous.Settings[pair[0]], p.Settings[pair[1]])
			edited[pair] = names
		}
		if names != "" {
			p.assume(assumptionKey{"provider-settings", c.Node.Provider, names}, c.Addr.String(), func() Assumption {
				return Assumption{Range: c.Node.Provider.Range, Remedy: passPlan, Text: "Some objects get other provider settings than before: " +
					names + " of " + c.Node.Provider.Name + ". That may update or replace them, but is taken to change nothing."}
			})
		}
	}
}

// editedSettings names the settings that differ, bar those that wait for the apply.
func editedSettings(before, after *value.Value) string {
	if after == nil {
		after = value.Object(nil)
	}
	if before == nil {
		before = value.Object(nil)
	}
	var names []string
	for _, d := range new(diff.Comparer).Arguments(after, diff.Object{Previous: before}).Changed {
		if d.Want == nil || !d.Want.HasAfterApply() {
			names = append(names, d.Top())
		}
	}
	return strings.Join(slices.Compact(names), ", ")
}

// assumeAboutLostModules records the module instances that go, when nothing says which objects they hold.
func (p *planner) assumeAboutLostModules() {
	if p.Prior.FromState || len(p.Targets) > 0 {
		return
	}
	for _, address := range slices.Sorted(maps.Keys(p.Prior.previous.frames)) {
		m := p.Prior.previous.frames[address].module
		if m.Opaque == nil || m.Broken || p.frames[address] != nil {
			continue
		}
		p.assume(assumptionKey{kind: "module", node: m.Opaque}, string(address), func() Assumption {
			return Assumption{
				Text: "The previous configuration has instances of " + m.Opaque.Name + " that this one lacks, and its source is not at hand. " +
					"Unless they are moved, expect destroys that are not shown.",
				Remedy: "Pass --state, or say where the module is with --module " + m.Call.Source + "=DIR.",
				Inputs: []wire.Input{{Kind: "module", Name: m.Call.Source}},
			}
		})
	}
}
