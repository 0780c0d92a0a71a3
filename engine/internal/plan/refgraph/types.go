package refgraph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// typeResolver finds a resource's provider.Type from what the configuration, the state and the plan say of its provider.
type typeResolver struct {
	resolver *provider.Resolver
	// versions holds the version constraint on each provider source.
	versions map[string]config.VersionConstraint
	// recorded holds the provider source that a plan, or else the state, records for each resource.
	recorded map[addr.Resource]string
}

func (r *typeResolver) resolve(resource addr.Resource, source string) provider.Type {
	return r.resolver.Resolve(provider.Key{Source: source, Version: r.versions[source].Text, Mode: resource.Mode, Type: resource.Type})
}

// resolveTypes sets the Type of every Resource and Orphan.
func (b *builder) resolveTypes(resolver *provider.Resolver, stored []Stored) {
	b.types = typeResolver{resolver: resolver, versions: VersionConstraints(b.Root.Tree), recorded: make(map[addr.Resource]string, len(stored))}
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

// VersionConstraints joins what all the modules ask of each provider, since one release must satisfy them all.
// The place of each is that in the outermost module.
func VersionConstraints(root *config.Tree) map[string]config.VersionConstraint {
	asked, places := map[string][]string{}, map[string]hcl.Range{}
	for _, m := range root.All() {
		if m.Module == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(m.ProviderVersions)) {
			if source, constraint := SourceOf(m.Module, name), m.ProviderVersions[name]; constraint != "" {
				asked[source], places[source] = append(asked[source], constraint), cmp.Or(places[source], m.ProviderRanges[name])
			}
		}
	}
	joined := make(map[string]config.VersionConstraint, len(asked))
	for source, constraints := range asked {
		slices.Sort(constraints)
		joined[source] = config.VersionConstraint{Text: strings.Join(slices.Compact(constraints), ", "), Range: places[source]}
	}
	return joined
}

// ProviderConstraints returns what the modules together ask of each provider's version, by its source. It must not be changed.
func (g *Graph) ProviderConstraints() map[string]config.VersionConstraint { return g.types.versions }

// HiddenResource returns a new Orphan node, outside the graph, for a resource whose module is not at hand.
func (g *Graph) HiddenResource(resource addr.Resource) *Node {
	return &Node{
		ID: -1, Kind: Orphan, Module: g.Root, Name: resource.String(), Addr: resource,
		Type: g.types.resolve(resource, g.types.recorded[resource]),
	}
}
