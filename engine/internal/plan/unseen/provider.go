package unseen

import (
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

const passPlan = "Only the provider knows what that does. Pass a real plan with --plan."

// keepsObject reports whether a change leaves an existing object in the care of a provider that has an API.
func keepsObject(c *change.Change) bool {
	return (c.Action == wire.NoOp || c.Action == wire.Update) && c.Prior != nil && c.Addr.Mode == addr.Managed &&
		c.Node.Provider != nil && !c.Node.Type.Provider().NoAPI
}

// switchedProviders finds the resources whose objects get another provider configuration, with other settings.
// In another account or region the provider does not find the object, and makes a new one.
func switchedProviders(plan *change.Plan) []*change.Unseen {
	var entries []*change.Unseen
	done := map[*refgraph.Node]bool{}
	configured := providerNodes(plan.Graph)
	for _, c := range plan.Changes {
		if !keepsObject(c) || done[c.Node] {
			continue
		}
		now := c.Node.Provider
		// With only a state, the settings that the object was made with are taken to be those that its configuration has now.
		was, settings := configured[c.Prior.Provider], plan.Settings
		if c.Prior.Node != nil {
			was, settings = c.Prior.Node.Provider, plan.Prior.Previous.Settings
		}
		if was == nil || was.ProviderAddr == now.ProviderAddr {
			continue
		}
		done[c.Node] = true
		text := "It moves from " + was.Name + " to " + now.Name
		if was.ProviderAddr.Source != now.ProviderAddr.Source {
			text = "It moves from the provider " + was.ProviderAddr.Source + " to " + now.ProviderAddr.Source + "."
		} else if edited := editedSettings(settings[was], plan.Settings[now], now); len(edited) > 0 {
			text += ", which differs in " + settingNames(edited) + "."
		} else {
			continue
		}
		place := c.Node.Resource.Provider.Range
		if place.Filename == "" {
			place = c.Node.Range
		}
		entries = append(entries, &change.Unseen{
			Address: c.Node.Name, Action: wire.Update, Range: c.Node.Range, Remedy: passPlan,
			Causes: []change.Cause{{Kind: wire.CauseProvider, Text: text, Range: place}},
		})
	}
	return entries
}

func providerNodes(g *refgraph.Graph) map[state.Provider]*refgraph.Node {
	nodes := map[state.Provider]*refgraph.Node{}
	for _, node := range g.Nodes {
		if node.Kind == refgraph.Provider {
			nodes[node.ProviderAddr] = node
		}
	}
	return nodes
}

// editedProviders finds the provider configurations whose settings are edited while objects stay in their care.
// A setting such as region or default_tags may update or replace every one of them.
func editedProviders(plan *change.Plan) []*change.Unseen {
	if plan.Prior.Previous == nil {
		return nil
	}
	used := map[*refgraph.Node]bool{}
	for _, c := range plan.Changes {
		if keepsObject(c) {
			used[c.Node.Provider] = true
		}
	}
	// Any provider may have objects inside a module that is not at hand.
	anyMayBeUsed := keepsOpaqueModule(plan)
	var entries []*change.Unseen
	previous := providerNodes(plan.Prior.Previous.Graph)
	for _, now := range plan.Graph.Nodes {
		was := previous[now.ProviderAddr]
		if now.Kind != refgraph.Provider || was == nil || !used[now] && !anyMayBeUsed || now.Settings != nil && plan.Settings[now] == nil {
			continue
		}
		if causes := editedSettings(plan.Prior.Previous.Settings[was], plan.Settings[now], now); len(causes) > 0 {
			entries = append(entries, &change.Unseen{Address: now.Name, Action: wire.Update, Range: now.Range, Causes: causes, Remedy: passPlan})
		}
	}
	return entries
}

// placeSettings are the provider settings that an object takes over, and records under the same name or in its ARN.
var placeSettings = []string{"project", "region", "zone"}

// relocatedProviders finds the provider configurations that name another place than state has for one of their objects.
func relocatedProviders(plan *change.Plan) []*change.Unseen {
	if plan.IsImported() {
		return nil
	}
	var entries []*change.Unseen
	done := map[*refgraph.Node]bool{}
	for _, c := range plan.Changes {
		if !keepsObject(c) || c.Prior.Stored == nil || c.Args == nil {
			continue
		}
		now := c.Node.Provider
		if done[now] || c.Prior.Provider != now.ProviderAddr {
			continue
		}
		for _, name := range placeSettings {
			if isElsewhere(c, name, textAt(plan.Settings[now], name)) {
				done[now] = true
				text := "Its " + name + " is not the one that state has for " + c.Addr.String() + "."
				causes := []change.Cause{{Kind: wire.CauseProvider, Text: text, Range: now.Range}}
				entries = append(entries, &change.Unseen{Address: now.Name, Action: wire.Update, Range: now.Range, Causes: causes, Remedy: passPlan})
			}
		}
	}
	return entries
}

// isElsewhere reports whether an object leaves a setting to its provider, and state has another value for it than want.
func isElsewhere(c *change.Change, setting, want string) bool {
	t := c.Node.Type
	if want == "" || !slices.Contains(t.Provider().Scope, setting) || t.Spans(setting) {
		return false
	}
	if own := c.Args.Get(setting); own != nil && !own.IsNull() {
		return false
	}
	stored := textAt(c.Prior.Stored, setting)
	if stored == "" {
		places, _ := t.PlacesInID(textAt(c.Prior.Stored, "arn"))
		stored = places[setting]
	}
	// Some types store a URL that ends in the name.
	return stored != "" && path.Base(stored) != want
}

// textAt returns an attribute that is a known string, or else "".
func textAt(object *value.Value, name string) string {
	if object != nil && object.IsMapping() {
		if v := object.Get(name); v != nil && v.Kind() == value.StringKind {
			return v.Str()
		}
	}
	return ""
}

func keepsOpaqueModule(plan *change.Plan) bool {
	for address, instance := range plan.Modules {
		if isOpaque(instance.Module) && plan.PreviousModules[address] != nil {
			return true
		}
	}
	return false
}

// editedSettings compares the settings of two provider configurations. One that is known only after apply is left out:
// the change behind it is in the plan, and provider-depends-on-resource reports it.
func editedSettings(before, after *value.Value, now *refgraph.Node) []change.Cause {
	var body config.Body
	if now.Settings != nil {
		body = now.Settings.Body
	}
	return slices.DeleteFunc(editedArguments(before, after, body, now.Range), func(cause change.Cause) bool {
		want := cause.Difference.Want
		return want != nil && want.HasAfterApply()
	})
}

func settingNames(causes []change.Cause) string {
	names := make([]string, len(causes))
	for i, cause := range causes {
		names[i] = cause.Difference.Path
	}
	return strings.Join(names, ", ")
}
