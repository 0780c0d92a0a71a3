package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/wire"
)

func (d *decoder) provider(block *hclsyntax.Block) {
	body := block.Body
	p := &Provider{Decl: declOf(block), Name: block.Labels[0], Body: d.body(body, fileGrammar.blocks["provider"]), ForEach: optional(body, "for_each")}
	p.configured = len(p.Body.Attributes)+len(p.Body.Blocks) > 0 || optional(body, "version") != nil
	if !d.validName(p.Name, block.LabelRanges[0]) {
		return
	}
	if expr := optional(body, "alias"); expr != nil {
		alias, ok := d.text(expr)
		if !ok || !d.validName(alias, expr.Range()) {
			return
		}
		p.Alias = alias
	} else if p.ForEach != nil {
		d.errorf("missing-argument", p.Header, "Missing provider alias", "A provider block with for_each needs an alias.")
		p.ForEach = nil
	}
	if d.unique("provider configuration "+providerName(p.Name, p.Alias), p.Header) {
		d.module.Providers = append(d.module.Providers, p)
	}
}

func providerName(name, alias string) string { return strings.TrimSuffix(name+"."+alias, ".") }

// checkProviderKeys reports each reference to a provider that has a key though the provider has no for_each, or the reverse.
func (d *decoder) checkProviderKeys() {
	blocks := map[string]*Provider{}
	for _, p := range d.module.Providers {
		blocks[providerName(p.Name, p.Alias)] = p
	}
	check := func(ref ProviderRef) {
		name := providerName(ref.Name, ref.Alias)
		switch repeated := blocks[name] != nil && blocks[name].ForEach != nil; {
		case repeated && ref.Key == nil:
			d.errorf("provider-key", ref.Range, "Missing provider instance key", "%s has for_each. Pick one instance, as in %[1]s[each.key].", name)
		case !repeated && ref.Key != nil:
			d.errorf("provider-key", ref.Range, "Unexpected provider instance key", "%s has no for_each in this module. Remove the key.", name)
		}
	}
	for _, r := range d.module.Resources {
		check(r.Provider)
	}
	for _, call := range d.module.Calls {
		for _, passed := range call.Providers {
			check(passed.InParent)
		}
	}
}

// providerRef reads NAME, NAME.ALIAS or OpenTofu's NAME.ALIAS[KEY].
func (d *decoder) providerRef(expr Expr) (ProviderRef, bool) {
	ref := ProviderRef{Range: expr.Range()}
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		expr = key.Wrapped
	}
	expr = d.unquote(expr)
	if index, ok := expr.(*hclsyntax.IndexExpr); ok {
		expr, ref.Key = index.Collection, index.Key
	}
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	if len(traversal) == 3 && ref.Key == nil {
		if index, ok := traversal[2].(hcl.TraverseIndex); ok {
			traversal, ref.Key = traversal[:2], &hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange}
		}
	}
	ref.Alias = AttrName(traversal, 1)
	if diags.HasErrors() || len(traversal) > 2 || ref.Alias == "" && (len(traversal) == 2 || ref.Key != nil) {
		d.errorf("invalid-provider-reference", ref.Range, "Invalid provider configuration reference",
			"Name a provider configuration as NAME or NAME.ALIAS. It cannot be computed.")
		return ref, false
	}
	if ref.Name = traversal.RootName(); ref.Key != nil && d.engine != wire.OpenTofu {
		d.otherEngine(ref.Range, "A provider instance key", wire.OpenTofu)
		ref.Key = nil
	}
	return ref, true
}

func (d *decoder) passedProviders(expr Expr) []PassedProvider {
	if expr == nil {
		return nil
	}
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		d.errorf("not-static", expr.Range(), "Invalid expression", "The providers argument must be a map that is written out in braces.")
		return nil
	}
	passed, seen := []PassedProvider{}, map[string]hcl.Range{}
	for _, item := range object.Items {
		inChild, childOK := d.providerRef(item.KeyExpr)
		inParent, parentOK := d.providerRef(item.ValueExpr)
		if !childOK || !parentOK {
			continue
		}
		if inChild.Key != nil {
			d.errorf("invalid-provider-reference", inChild.Range, "Invalid provider configuration reference", "A module is given one instance, so the name on the left has no key.")
		}
		name := providerName(inChild.Name, inChild.Alias)
		if first, taken := seen[name]; taken {
			d.duplicate("entry for "+name, inChild.Range, first)
			continue
		}
		seen[name] = inChild.Range
		passed = append(passed, PassedProvider{InChild: inChild, InParent: inParent})
	}
	return passed
}
