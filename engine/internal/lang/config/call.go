package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/diag"
)

func (d *decoder) call(block *hclsyntax.Block) {
	if !d.declare(block) {
		return
	}
	body := d.body(block.Body, moduleBlock)
	for _, inner := range body.Blocks {
		d.errorf("unsupported-block", inner.Header, "Unsupported block type", `A module takes only arguments. Write "=" after %s.`, inner.Type)
	}
	c := &Call{
		Decl: declOf(block), Name: block.Labels[0], Arguments: body.Attributes,
		Repetition: d.repetition(block.Body), DependsOn: d.dependsOn(block.Body),
		Providers:  d.passedProviders(optional(block.Body, "providers")),
		SourceExpr: d.required(block, "source"), VersionExpr: optional(block.Body, "version"),
	}
	if c.SourceRange = c.Header; c.SourceExpr != nil {
		c.SourceRange = c.SourceExpr.Range()
	}
	d.module.Calls = append(d.module.Calls, c)
}

// checkCall compares a module block with the module that it calls.
func (l *loader) checkCall(child *Tree) {
	if child.Incomplete || child.Parent.Incomplete {
		return
	}
	l.checkProviderBlocks(child)
	pair := callPair{child.Call, child.Module}
	if !l.checked[pair] {
		l.checked[pair] = true
		l.checkArguments(child)
		l.checkPassedProviders(child)
	}
}

type callPair struct {
	call   *Call
	module *Module
}

func (l *loader) checkArguments(child *Tree) {
	call := child.Call
	given := make(map[string]bool, len(call.Arguments))
	for _, arg := range call.Arguments {
		given[arg.Name] = true
	}
	declared := make(map[string]bool, len(child.Variables))
	var unset []string
	for _, v := range child.Variables {
		if declared[v.Name] = true; given[v.Name] {
			continue
		}
		if unset = append(unset, v.Name); v.Default == nil {
			problem := diag.Errorf("missing-argument", call.Header, "Missing required argument",
				"The module %q needs the argument %q: its variable has no default.", call.Name, v.Name)
			diag.Of(problem).Related = []diag.Note{{Text: "The variable is declared here.", Range: v.Header}}
			l.report(problem)
		}
	}
	const maxSuggestions = 20
	suggestions := 0
	for _, arg := range call.Arguments {
		if declared[arg.Name] {
			continue
		}
		hint := ""
		if suggestions++; suggestions <= maxSuggestions {
			hint = diag.Suggest(arg.Name, append(unset, "source", "version", "count", "for_each", "depends_on", "providers"))
		}
		l.report(diag.Errorf("unsupported-argument", arg.Range, "Unsupported argument", "The module %q has no variable named %q.%s", call.Name, arg.Name, hint))
	}
}

func (l *loader) checkPassedProviders(child *Tree) {
	call := child.Call
	passed := map[string]bool{}
	for _, entry := range call.Providers {
		passed[providerName(entry.InChild.Name, entry.InChild.Alias)] = true
	}
	for _, p := range child.Providers {
		name := providerName(p.Name, p.Alias)
		if p.configured && passed[name] {
			l.report(diag.Errorf("provider-not-passable", call.Header, "Cannot override provider configuration",
				"The module %q configures %s itself, so it cannot be passed in providers.", call.Name, name))
		}
		passed[name] = true
	}
	for _, alias := range child.aliases {
		if name := providerName(alias.Name, alias.Alias); alias.Alias != "" && !passed[name] {
			l.report(diag.Errorf("provider-not-passed", call.Header, "Missing required provider configuration",
				"The module %q needs the provider configuration %s. Add it to the providers argument.", call.Name, name))
		}
	}
}

// checkProviderBlocks refuses a provider block below a call that is repeated or has depends_on.
func (l *loader) checkProviderBlocks(child *Tree) {
	at := slices.IndexFunc(child.Providers, func(p *Provider) bool { return p.configured })
	for t := child; at >= 0 && t.Call != nil; t = t.Parent {
		if c := t.Call; c.Count != nil || c.ForEach != nil || c.Enabled != nil || len(c.DependsOn) > 0 {
			problem := diag.Errorf("provider-in-repeated-module", c.Header, "Module is incompatible with count, for_each and depends_on",
				"A module that configures a provider itself cannot be repeated or wait for anything. Move the provider block to the root module, and pass it in providers.")
			diag.Of(problem).Related = []diag.Note{{Text: "The provider block.", Range: child.Providers[at].Header}}
			l.report(problem)
			return
		}
	}
}
