package refgraph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// typeResolver finds a resource's provider.Type from what the configuration, the state and the plan say of its provider.
type typeResolver struct {
	resolver *provider.Resolver
	// versions holds the version constraint on each provider source.
	versions map[string]string
	// recorded holds the provider source that a plan, or else the state, records for each resource.
	recorded map[addr.Resource]string
}

func (r *typeResolver) resolve(resource addr.Resource, source string) provider.Type {
	return r.resolver.Resolve(provider.Key{Source: source, Version: r.versions[source], Mode: resource.Mode, Type: resource.Type})
}

// resolveTypes sets the Type of every Resource and Orphan.
func (b *builder) resolveTypes(resolver *provider.Resolver, stored []Stored) {
	b.types = typeResolver{resolver: resolver, versions: b.versionConstraints(), recorded: make(map[addr.Resource]string, len(stored))}
	planned := map[addr.Resource]string{}
	for _, s := range stored {
		if s.FromPlan {
			planned[s.Addr] = s.Provider.Source
		}
		b.types.recorded[s.Addr] = cmp.Or(planned[s.Addr], s.Provider.Source, b.types.recorded[s.Addr])
	}
	for _, n := range b.Nodes {
		switch n.Kind {
		case Resource:
			n.Type = b.types.resolve(n.Addr, cmp.Or(planned[n.Addr], n.configuredSource()))
		case Orphan:
			n.Type = b.types.resolve(n.Addr, b.types.recorded[n.Addr])
		default:
		}
	}
}

// configuredSource returns the source of the provider that a Resource's block uses.
func (n *Node) configuredSource() string {
	if n.Provider != nil {
		return n.Provider.ProviderAddr.Source
	}
	return n.Module.source(n.Resource.Provider.Name)
}

// versionConstraints joins what all the modules ask of each provider, since one release must satisfy them all.
func (b *builder) versionConstraints() map[string]string {
	asked := map[string][]string{}
	for _, m := range b.modules {
		if m.Opaque != nil {
			continue
		}
		for name, constraint := range m.ProviderVersions {
			if source := m.source(name); constraint != "" {
				asked[source] = append(asked[source], constraint)
			}
		}
	}
	joined := make(map[string]string, len(asked))
	for source, constraints := range asked {
		slices.Sort(constraints)
		joined[source] = strings.Join(slices.Compact(constraints), ", ")
	}
	return joined
}

// HiddenResource returns a new Orphan node, outside the graph, for a resource whose module is not at hand.
func (g *Graph) HiddenResource(resource addr.Resource) *Node {
	return &Node{
		ID: -1, Kind: Orphan, Module: g.Root, Name: resource.String(), Addr: resource,
		Type: g.types.resolve(resource, g.types.recorded[resource]),
	}
}
