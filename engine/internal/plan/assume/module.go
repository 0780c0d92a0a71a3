package assume

import (
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// MissingModule records that the source of a module instance is not at hand, so that the changes in it cannot be seen.
// node is the module's Opaque node, whose value is the call's arguments.
func (l *Log) MissingModule(node *refgraph.Node, f *change.ModuleInstance) {
	l.assume(assumptionKey{kind: wire.AssumedModule, node: node}, string(f.Addr), func() change.Assumption {
		call := node.Module.Call
		text := "The source of " + node.Name + " is not at hand, so the changes inside it are not shown. " +
			"All its outputs are taken to wait for all its arguments."
		remedy := node.Module.Remote.Remedy("--module " + call.Source + "=DIR")
		if strings.HasPrefix(call.Source, ".") {
			remedy = strings.TrimSpace("Supply the files in " + call.Source + ". " + l.plan.Files.Refusal(node.Module.Parent.Dir+"/"+call.Source))
		}
		return change.Assumption{Text: text, Remedy: remedy, Range: call.SourceRange, Inputs: []wire.Input{config.MissingModule(call.Source, call.Version)}}
	})
}

// MissingPreviousModules records the unseen module instances for which it is the previous source that is not at hand.
func (l *Log) MissingPreviousModules() {
	if l.plan.Destroy {
		return
	}
	for _, unseen := range l.plan.Unseen {
		address := addr.ModuleInstance(unseen.Address)
		old, now := l.plan.PreviousModules[address], l.plan.Modules[address]
		if old == nil || now != nil && now.Module.Opaque != nil {
			continue
		}
		call := old.Module.Call
		text := "The previous source of " + string(old.Module.Path) + " is not at hand. " + unseen.Causes[len(unseen.Causes)-1].Text
		l.assume(assumptionKey{wire.AssumedModule, old.Module.Expand, text}, unseen.Address, func() change.Assumption {
			return change.Assumption{Text: text, Remedy: unseen.Remedy, Inputs: []wire.Input{config.MissingModule(call.Source, call.Version)}}
		})
	}
}

// PreviousModuleVersions records the calls whose version constraint changes from one that allowed several releases.
// Nothing says which of those was applied.
func (l *Log) PreviousModuleVersions() {
	if l.plan.Destroy || l.plan.Prior.FromState {
		return
	}
	for _, address := range slices.Sorted(maps.Keys(l.plan.PreviousModules)) {
		old, now := l.plan.PreviousModules[address].Module, l.plan.Modules[address]
		if old.Remote.Version == "" || !old.Call.AllowsSeveralReleases() || now == nil || now.Module.Call.SameRelease(old.Call) {
			continue
		}
		l.assume(assumptionKey{kind: wire.AssumedModuleVersion, node: old.Expand}, string(address), func() change.Assumption {
			return change.Assumption{
				Text: "The previous version of " + string(old.Path) + " is taken to be " + old.Remote.Version +
					", the newest at hand that its call allowed. If an older one was applied, more may change.",
				Remedy: "Pass --state, or name the version that was applied with --module " + old.Call.Source + "@VERSION=DIR.",
				Range:  now.Module.Call.ReleaseRange(),
			}
		})
	}
}
