package editor

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// Schema lists providers, types or arguments, from the packs that a plan of the request would use.
func Schema(req *wire.Request, query wire.SchemaQuery, cache *config.Cache, packs *provider.Packs) wire.Schema {
	files, root := load(req, cache)
	resolver, _ := analysis.Providers(&req.Options, files, packs)
	module := findModule(root, func(dir string) bool { return moduleName(req, files)(dir) == query.Module })
	implied, _, _ := strings.Cut(query.Type, "_")
	name := cmp.Or(query.Provider, implied)
	if name == "" {
		return wire.Schema{Providers: providerNames(module, resolver)}
	}

	key := provider.Key{Source: refgraph.SourceOf(module.Module, name), Mode: addr.Managed, Type: query.Type}
	key.Version = refgraph.VersionConstraints(root)[key.Source].Text
	if query.Data {
		key.Mode = addr.Data
	}
	var schema wire.Schema
	choice := resolver.Choose(key.Source, key.Version)
	if choice != nil && !choice.Failed {
		schema.Source, schema.Release = choice.Source, choice.Release
	}
	if query.Type == "" {
		schema.Types, schema.Complete = choice.Types(key.Mode)
		return schema
	}
	typ := resolver.Resolve(key)
	if block := typ.Block(query.Path); block != nil {
		schema.Complete = block.Complete
		for _, attribute := range block.Attributes {
			effect := provider.Unknown
			if !query.Data && attribute.Settable() {
				effect = typ.Replaces(strings.TrimPrefix(query.Path+"."+attribute.Name, "."))
			}
			schema.Attributes = append(schema.Attributes, describe(attribute, effect))
		}
	}
	return schema
}

// findModule returns the first module whose folder matches, or else the root.
func findModule(root *config.Tree, matches func(dir string) bool) *config.Tree {
	for _, tree := range root.All() {
		if tree.Module != nil && matches(tree.Dir) {
			return tree
		}
	}
	return root
}

// providerNames returns the local names under which a module would reach a provider that has a pack.
func providerNames(module *config.Tree, resolver *provider.Resolver) []string {
	packed := resolver.PackedProviders()
	names := slices.Collect(maps.Keys(module.ProviderSources))
	for _, source := range packed {
		names = append(names, path.Base(source))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return !slices.Contains(packed, refgraph.SourceOf(module.Module, name))
	})
}

func describe(attribute *provider.Attribute, effect provider.Effect) wire.SchemaAttribute {
	described := wire.SchemaAttribute{
		Name: attribute.Name, Kind: provider.KindName(attribute), ReadOnly: !attribute.Settable(), Default: string(attribute.Default),
		Block:     attribute.Flags.Has(provider.IsBlock),
		Required:  attribute.Flags.Has(provider.Required),
		Sensitive: attribute.Flags.Has(provider.Sensitive),
	}
	if effect != provider.Unknown {
		described.Replaces = effect.String()
	}
	return described
}
