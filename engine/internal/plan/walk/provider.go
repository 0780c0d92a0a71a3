package walk

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// provider evaluates a provider block. If it has OpenTofu's for_each, one instance with an unknown key stands for all.
func (w *Walker) provider(node *refgraph.Node, f *Frame) {
	if node.Settings == nil {
		return
	}
	s := w.scope(f)
	if expr := node.Settings.ForEach; expr != nil {
		each := s.Expr(expr)
		if members, unknown := (&expander{plan: w.plan}).readForEach(each, expr.Range()); unknown == nil {
			w.providerKeys[node] = make(map[addr.Key]bool, len(members))
			for _, m := range members {
				w.providerKeys[node][m.key] = true
			}
		}
		unknown := value.Offline(value.Source{Kind: wire.InputOther, Name: "the instances of " + node.Name}, each)
		s.member = member{eachKey: unknown.Attr("key"), eachValue: unknown.Attr("value")}
	}
	s.quiet = !node.Used
	w.plan.Settings[node] = s.body(node.Settings.Body)
}

// providerKey returns the key of the provider instance that a resource instance uses, and reports one that does not exist.
func (w *Walker) providerKey(node *refgraph.Node, s *Scope) addr.Key {
	if node.ProviderKey == nil {
		return addr.Key{}
	}
	if node.ProviderKeyCall != nil {
		f := s.Frame
		for f.Module != node.ProviderKeyCall {
			f = f.parent
		}
		s = w.callerScope(f)
	}
	v, rng := s.Expr(node.ProviderKey), node.ProviderKey.Range()
	text, err := value.Convert(v, cty.String)
	switch {
	case v.IsOffline():
	case err != nil || v.IsNull() || !v.IsKnown() || v.IsSensitive() || isEphemeral(v):
		w.plan.Report(diag.Errorf("provider-key", rng, "Invalid provider instance key",
			"The key must be a string that is known when planning, and is neither sensitive nor ephemeral."))
	default:
		key := addr.Name(text.Str())
		if keys := w.providerKeys[node.Provider]; keys != nil && !keys[key] {
			shown := key.String()
			if v.IsSecret() {
				shown = " with this key"
			}
			w.plan.Report(diag.Errorf("provider-missing", rng, "Provider instance not found",
				"%s needs %s%s, but the provider's for_each does not make that instance.", node.Name, node.Provider.Name, shown))
		}
		return key
	}
	return addr.Key{Kind: addr.AnyKey}
}

// CheckStoredProvider reports an object with no configured instance, if the provider instance that made it is gone.
func (w *Walker) CheckStoredProvider(node *refgraph.Node, object *change.Object) {
	provider, key := node.Provider, object.ProviderKey
	// "show -json" leaves the keys out of a state.
	if provider == nil || provider.Settings == nil || key.Kind == addr.AnyKey || w.plan.Prior.FromState && !w.plan.Prior.Typed {
		return
	}
	keys := w.providerKeys[provider]
	if keys != nil && !keys[key] || provider.Settings.ForEach == nil && key.Kind != addr.NoKey && node.Kind == refgraph.Orphan {
		if w.plan.LostProvider == nil {
			w.plan.LostProvider = map[*change.Object]bool{}
		}
		w.plan.LostProvider[object] = true
		w.plan.Report(diag.Errorf("provider-missing", provider.Range, "Provider instance not found",
			"%s was made with %s%s, which is no longer in the configuration. Keep that instance until the object is destroyed.",
			object.Addr, provider.Name, key))
	}
}
