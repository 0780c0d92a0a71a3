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
	ref.Alias = attrName(traversal, 1)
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
