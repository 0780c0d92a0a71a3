package unseen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/wire"
)

// compareCalls says how the call of a module that is not at hand differs from the previous one.
// changed holds the sources of the unseen modules that are known to differ.
func (m *modules) compareCalls(old, now *change.ModuleInstance, changed map[string]bool) []change.Cause {
	call := now.Module.Call
	causes := compareSources(old.Module.Call, call)
	if old.Arguments() != nil {
		causes = append(causes, editedArguments(old.Arguments(), now.Arguments(), config.Body{Attributes: call.Arguments}, call.Header)...)
	}
	if passedProviders(old.Module.Call) != passedProviders(call) {
		causes = append(causes, change.Cause{Kind: wire.CauseProvider, Text: "It is passed other provider configurations than before.", Range: call.Header})
	}
	if m.keysDiffer(old, now) {
		causes = append(causes, change.Cause{
			Kind: wire.CauseInstances, Range: call.Header,
			Text: "Its instances are not known offline, and are computed in another way than before. Some may come or go.",
		})
	}
	if len(causes) > 0 {
		return causes
	}
	readsChanged := func(s value.Source) bool {
		return s.Kind == wire.InputModule && changed[s.Name] && s.Name != call.Source
	}
	switch {
	case call.IsLocal() || old.Module.Opaque == nil:
		return []change.Cause{{Kind: wire.CauseNotCompared, Text: "Its call is the same, but its files are not at hand, and may have been edited."}}
	case slices.ContainsFunc(now.Arguments().Sources(change.MaxSources), readsChanged):
		return []change.Cause{{Kind: wire.CauseUpstream, Text: "It reads the outputs of another unseen module, which may change."}}
	default:
		return nil
	}
}

// compareSources says how the module that a call asks for differs. It quotes no source, which may hold a credential.
func compareSources(old, now *config.Call) []change.Cause {
	switch {
	case !old.SameModule(now):
		return []change.Cause{{Kind: wire.CauseSource, Text: "Its source changes.", Range: now.SourceRange}}
	case !old.SameRelease(now):
		text := fmt.Sprintf("Its version changes from %s to %s.", cmp.Or(old.Release(), "any"), cmp.Or(now.Release(), "any"))
		return []change.Cause{{Kind: wire.CauseVersion, Text: text, Range: now.ReleaseRange()}}
	default:
		return nil
	}
}

// editedArguments gives a cause for each argument whose value differs between two objects, either of which may be nil.
// Nothing is known of what the arguments mean, so any difference counts: a list in another order, and false for not set.
func editedArguments(before, after *value.Value, body config.Body, header hcl.Range) []change.Cause {
	before, after = cmp.Or(before, value.Object(nil)), cmp.Or(after, value.Object(nil))
	names := slices.Concat(before.Keys(), after.Keys())
	slices.Sort(names)
	var causes []change.Cause
	for _, name := range slices.Compact(names) {
		was, will := before.Get(name), after.Get(name)
		var text string
		switch {
		case diff.Failed(was) || diff.Failed(will) || was != nil && will != nil && SameArgument(was, will):
			continue
		case was == nil:
			text = " is now set."
		case will == nil:
			text = " is no longer set."
		case will.HasAfterApply():
			text = " is known only after apply."
		default:
			text = " changes."
		}
		_, place := change.Locate(body, name, header)
		causes = append(causes, change.Cause{Kind: wire.CauseArgument, Text: name + text, Range: place, Difference: &diff.Difference{Path: name, Want: will}})
	}
	return causes
}

// SameArgument reports whether two values of an argument are the same, whatever their types and marks.
func SameArgument(a, b *value.Value) bool {
	switch {
	case a.IsMapping() && b.IsMapping() && a.Rest() == nil && b.Rest() == nil && slices.Equal(a.Keys(), b.Keys()),
		a.IsSequence() && b.IsSequence() && a.Rest() == nil && b.Rest() == nil && a.Len() == b.Len() && !value.Same(a, b):
		for i := range a.Len() {
			if !SameArgument(a.At(i), b.At(i)) {
				return false
			}
		}
		return true
	default:
		return a.IsNull() && b.IsNull() || value.Same(a, b)
	}
}

// passedProviders spells the providers argument of a call. An entry that passes a default configuration under its own name says nothing.
func passedProviders(call *config.Call) string {
	var entries []string
	for _, p := range call.Providers {
		if inChild, inParent := p.InChild.Name+"."+p.InChild.Alias, p.InParent.Name+"."+p.InParent.Alias; inChild != inParent || p.InChild.Alias != "" {
			entries = append(entries, inChild+"="+inParent)
		}
	}
	slices.Sort(entries)
	return strings.Join(entries, " ")
}

// keysDiffer reports whether the count or for_each of a call, or of a call around it, is not known offline and was something else before.
func (m *modules) keysDiffer(old, now *change.ModuleInstance) bool {
	for ; old.Parent != nil && now.Parent != nil; old, now = old.Parent, now.Parent {
		was := m.plan.Prior.Previous.UnknownKeys[change.Repeated{Module: old.Parent.Addr, Call: old.Module.Call.Name}]
		will := m.plan.UnknownKeys[change.Repeated{Module: now.Parent.Addr, Call: now.Module.Call.Name}]
		if was != nil && will != nil && now.Addr.HasWildcard() && !value.Same(was, will) {
			return true
		}
	}
	return false
}
