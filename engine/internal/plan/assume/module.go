package assume

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// MissingModule records that the source of a module instance is not at hand, so that the changes in it cannot be seen.
// node is the module's Opaque node, whose value is the call's arguments.
func (l *Log) MissingModule(node *refgraph.Node, f *change.ModuleInstance) {
	l.assume(assumptionKey{kind: "module", node: node}, string(f.Addr), func() change.Assumption {
		call := node.Module.Call
		text := "The source of " + node.Name + " is not at hand, so the changes inside it are not shown. " +
			"All its outputs are taken to wait for all its arguments."
		if previous := l.plan.Prior.Previous; previous != nil {
			old := previous.Modules[f.Addr]
			if old == nil || old.Module.Opaque == nil || old.Module.Call.Source != call.Source || old.Module.Call.Version != call.Version ||
				old.Values[old.Module.Opaque.Slot] == nil || !value.Same(old.Values[old.Module.Opaque.Slot], f.Values[node.Slot]) {
				text += " Its call differs from the previous configuration's, so expect changes there."
			}
		}
		remedy := "Run init in the root module, or say where the module is with --module " + call.Source + "=DIR."
		if strings.HasPrefix(call.Source, ".") {
			remedy = strings.TrimSpace("Supply the files in " + call.Source + ". " + l.plan.Files.Refusal(node.Module.Parent.Dir+"/"+call.Source))
		}
		return change.Assumption{Text: text, Remedy: remedy, Range: call.SourceRange, Inputs: []wire.Input{{Kind: "module", Name: call.Source}}}
	})
}

// MissingPreviousModules records the module calls whose source in the previous configuration is not at hand.
func (l *Log) MissingPreviousModules() {
	previous := l.plan.Prior.Previous
	if l.plan.Prior.FromState || l.plan.Destroy {
		return
	}
	sameCopy := map[*refgraph.Module]bool{}
	for path, old := range previous.Graph.Modules {
		sameCopy[old] = l.sharesCopy(old, l.plan.Graph.Modules[path])
	}
	for _, address := range slices.Sorted(maps.Keys(previous.Modules)) {
		old, now := previous.Modules[address].Module, l.plan.Modules[address]
		name, text := string(old.Path), ""
		switch missing := old.Opaque != nil && !old.Broken; {
		case missing && now == nil && len(l.plan.Targets) == 0:
			text = "The previous configuration has instances of " + name + " that this one lacks, and its source is not at hand. " +
				"Unless they are moved, expect destroys that are not shown."
		case missing && now != nil && now.Module.Opaque == nil:
			text = "The previous source of " + name + " is not at hand, so all that it holds now is shown as new."
		case now != nil && sameCopy[old]:
			text = name + " asks for another source or version than before, but one copy stands for both. What the new one changes is not shown."
		default:
			continue
		}
		l.assume(assumptionKey{"module", old.Expand, text}, string(address), func() change.Assumption {
			return change.Assumption{
				Text: text, Inputs: []wire.Input{{Kind: "module", Name: old.Call.Source}},
				Remedy: "Pass --state, or --before with a folder in which init has installed the previous modules.",
			}
		})
	}
}

// sharesCopy reports whether a remote module's source or version is edited, while both configurations read the same files for it.
func (l *Log) sharesCopy(old, now *refgraph.Module) bool {
	if now == nil || old.Call == nil || old.Opaque != nil || now.Opaque != nil || strings.HasPrefix(now.Call.Source, ".") ||
		old.Call.Source == now.Call.Source && old.Call.Version == now.Call.Version {
		return false
	}
	return slices.Equal(old.Files, now.Files) && !slices.ContainsFunc(now.Files, func(name string) bool {
		before, _ := l.plan.Prior.Previous.Files.Text(name)
		after, _ := l.plan.Files.Text(name)
		return !bytes.Equal(before, after)
	})
}
