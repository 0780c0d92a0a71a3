package change

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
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

// assumeSameFiles records the data sources that read local files, as archive_file does. An edit to those files does not show.
func (p *planner) assumeSameFiles() {
	for _, c := range p.PlanTimeReads {
		reads := func(name string) bool { return isSet(c.Args.Get(name)) }
		if !p.Destroy && p.Prior.previous.current[c.Addr] != nil && slices.ContainsFunc([]string{"filename", "source_dir", "source_file"}, reads) {
			p.assume(assumptionKey{kind: "data-files"}, c.Addr.String(), func() Assumption {
				return Assumption{Range: c.Node.Range, Remedy: passPlan,
					Text: "Some data sources read local files, such as " + c.Node.Name + ". Those files are taken as unchanged."}
			})
		}
	}
}

// assumeAboutPreviousModules records the module calls whose previous content is not at hand.
func (p *planner) assumeAboutPreviousModules() {
	previous := p.Prior.previous
	if p.Prior.FromState || p.Destroy {
		return
	}
	sameCopy := map[*refgraph.Module]bool{}
	for path, old := range previous.Graph.Modules {
		sameCopy[old] = p.sharesCopy(old, p.Graph.Modules[path])
	}
	for _, address := range slices.Sorted(maps.Keys(previous.frames)) {
		old, now := previous.frames[address].module, p.frames[address]
		name, text := string(old.Path), ""
		switch missing := old.Opaque != nil && !old.Broken; {
		case missing && now == nil && len(p.Targets) == 0:
			text = "The previous configuration has instances of " + name + " that this one lacks, and its source is not at hand. " +
				"Unless they are moved, expect destroys that are not shown."
		case missing && now != nil && now.module.Opaque == nil:
			text = "The previous source of " + name + " is not at hand, so all that it holds now is shown as new."
		case now != nil && sameCopy[old]:
			text = name + " asks for another source or version than before, but one copy stands for both. What the new one changes is not shown."
		default:
			continue
		}
		p.assume(assumptionKey{"module", old.Expand, text}, string(address), func() Assumption {
			return Assumption{
				Text: text, Inputs: []wire.Input{{Kind: "module", Name: old.Call.Source}},
				Remedy: "Pass --state, or --before with a folder in which init has installed the previous modules.",
			}
		})
	}
}

// sharesCopy reports whether the call of a remote module is edited, while both sides read the same files for it.
func (p *planner) sharesCopy(old, now *refgraph.Module) bool {
	if now == nil || old.Call == nil || old.Opaque != nil || now.Opaque != nil || strings.HasPrefix(now.Call.Source, ".") ||
		old.Call.Source == now.Call.Source && old.Call.Version == now.Call.Version {
		return false
	}
	return slices.Equal(old.Files, now.Files) && !slices.ContainsFunc(now.Files, func(name string) bool {
		before, _ := p.Prior.previous.Files.Text(name)
		after, _ := p.Files.Text(name)
		return !bytes.Equal(before, after)
	})
}
