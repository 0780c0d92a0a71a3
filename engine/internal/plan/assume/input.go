package assume

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

func (l *Log) general(kind, address, text, remedy string) {
	l.assume(assumptionKey{kind: kind}, address, func() change.Assumption { return change.Assumption{Text: text, Remedy: remedy} })
}

func hasCurrentObject(c *change.Change) bool {
	return c.Prior != nil && c.Deposed == "" && c.Addr.Mode == addr.Managed
}

// StoredFlag records a guess if the change deletes an object, and the state does not say whether it has create_before_destroy.
func (l *Log) StoredFlag(c *change.Change) {
	prior := l.plan.Prior
	if hasCurrentObject(c) && c.Action == wire.Delete && !c.CreateFirst && prior.FromState && !prior.CreateBeforeDestroyKnown && !l.plan.Destroy {
		l.general(wire.AssumedStoredFlags, c.Addr.String(),
			"The output of show -json does not say which removed objects have create_before_destroy. They are taken not to.",
			"Pass the state file itself with --state, the previous configuration with --before or --since, or the saved plan with --plan.")
	}
}

// ProviderDefaults records a guess if the change's arguments were compared with state alone, where a removed argument looks like a default.
func (l *Log) ProviderDefaults(c *change.Change) {
	if hasCurrentObject(c) && c.Args != nil && c.Prior.Args == nil && c.Prior.Stored != nil && c.Node.Type.Model() == nil && !l.plan.Destroy {
		l.general(wire.AssumedProviderDefaults, "",
			"Nothing is refreshed, so the objects are taken to be as state has them. A value in state that no argument sets is taken "+
				"as the provider's own, so an argument that was removed may be missed.",
			"Pass the previous configuration too with --before or --since, or a real plan with --plan.")
	}
}

// DefaultWorkspace records a guess if no workspace is named, and the configuration or the previous one reads its name.
func (l *Log) DefaultWorkspace() {
	at, previous := l.plan.DefaultWorkspaceAt, l.plan.Prior.Previous
	if at == nil && (previous == nil || previous.DefaultWorkspaceAt == nil) || l.plan.Destroy && l.plan.Prior.FromState {
		return
	}
	l.assume(assumptionKey{kind: wire.AssumedWorkspace}, "", func() change.Assumption {
		return change.Assumption{
			Range:  *cmp.Or(at, &hcl.Range{}),
			Text:   `terraform.workspace is taken to be "default". In another workspace the plan may differ.`,
			Remedy: "To say which one the real run uses, pass --workspace NAME.",
		}
	})
}

// Outline records that the only configuration is the outline in plan JSON.
func (l *Log) Outline() {
	l.general(wire.AssumedPlanOutline, "", "Plan JSON leaves out locals, lifecycle settings, conditions and dynamic blocks. "+
		"Order that passes only through those is missing, unless state records it. Order taken from state may be out of date.",
		"Pass the configuration's folder too, or the saved plan file itself.")
}

// SameProviders records the objects that stay while their provider's settings differ from the previous configuration's.
// Only the provider knows what a setting such as default_tags or region does to an object.
func (l *Log) SameProviders() {
	edited := map[[2]*refgraph.Node]string{}
	for _, c := range l.plan.Changes {
		if c.Action != wire.NoOp && c.Action != wire.Update || c.Prior == nil || c.Prior.Node == nil || c.Node.Provider == nil || l.plan.Destroy {
			continue
		}
		pair := [2]*refgraph.Node{c.Prior.Node.Provider, c.Node.Provider}
		names, done := edited[pair]
		if !done {
			names = editedSettings(l.plan.Prior.Previous.Settings[pair[0]], l.plan.Settings[pair[1]])
			edited[pair] = names
		}
		if names != "" {
			l.assume(assumptionKey{wire.AssumedProviderSettings, c.Node.Provider, names}, c.Addr.String(), func() change.Assumption {
				return change.Assumption{Range: c.Node.Provider.Range, Remedy: passPlan, Text: "Some objects get other provider settings than before: " +
					names + " of " + c.Node.Provider.Name + ". That may update or replace them, but is taken to change nothing."}
			})
		}
	}
}

// editedSettings names the provider settings that differ, except those that are known only after apply.
func editedSettings(before, after *value.Value) string {
	before, after = cmp.Or(before, value.Object(nil)), cmp.Or(after, value.Object(nil))
	var names []string
	comparer := diff.Comparer{Type: provider.Guessed("provider")}
	for _, d := range comparer.Arguments(after, diff.Object{Previous: before}).Changed {
		if d.Want == nil || !d.Want.HasAfterApply() {
			names = append(names, d.Top())
		}
	}
	return strings.Join(slices.Compact(names), ", ")
}

// SameFiles records that some data sources read local files which could not be compared with the previous ones.
func (l *Log) SameFiles(reads []*change.Change) {
	for _, c := range reads {
		l.assume(assumptionKey{kind: wire.AssumedDataFiles}, c.Addr.String(), func() change.Assumption {
			return change.Assumption{Range: c.Node.Range, Remedy: passPlan,
				Text: "Some data sources read local files, such as " + c.Node.Name + ". Those files are taken as unchanged."}
		})
	}
}

// SameFunctionFiles records that a file which a function reads could not be compared with the previous one, because its path
// or its content is not known offline. Either may be nil.
func (l *Log) SameFunctionFiles(path, content *value.Value) {
	if l.plan.Prior.Previous == nil || l.plan.Prior.Applies > 1 || l.plan.Destroy {
		return
	}
	assume := func(kind string, unknown *value.Value, start, end string) {
		if unknown == nil {
			return
		}
		l.assume(assumptionKey{kind: kind}, "", func() change.Assumption {
			inputs, remedy := settledBy(unknown)
			return change.Assumption{Inputs: inputs, Remedy: remedy, Text: start + change.DescribeSources(unknown) + end}
		})
	}
	assume(wire.AssumedUnknownPath, path, "A function reads a file whose path depends on ", ", not known offline. That file is taken as unchanged.")
	assume(wire.AssumedUnreadFile, content, "A file or a folder that is not at hand is taken as unchanged: ", ".")
}
