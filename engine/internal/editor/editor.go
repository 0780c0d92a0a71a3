// Package editor serves a text editor: it formats a file, lists the names that a configuration declares,
// and lists the types and arguments that it could use.
package editor

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Format returns text in the canonical layout. Text that does not parse is an error, since formatting could change its meaning.
func Format(text string, limits wire.Limits) ([]byte, error) {
	budget, clean := limit.NewBudget(limits), source.Decode([]byte(text))
	if err := budget.SourceBytes.Check(int64(len(clean))); err != nil {
		return nil, err
	}
	_, _, diagnostics := syntax.ParseFile("", clean, budget)
	for _, d := range diagnostics {
		if d.Severity == hcl.DiagError && d.Subject != nil {
			return nil, fmt.Errorf("line %d: %s: %s", d.Subject.Start.Line, d.Summary, d.Detail)
		} else if d.Severity == hcl.DiagError {
			return nil, fmt.Errorf("%s: %s", d.Summary, d.Detail)
		}
	}
	return hclwrite.Format(clean), nil
}

// Symbols lists the names in the root module and in each module that it calls. From a file with errors it lists those that could be parsed.
// cache may be nil.
func Symbols(req *wire.Request, cache *config.Cache) []wire.Symbol {
	files, root := load(req, cache)
	list := &symbolList{symbols: []wire.Symbol{}, name: moduleName(req, files)}
	seen := map[*config.Module]bool{}
	for pending := []*config.Tree{root}; len(pending) > 0; pending = pending[1:] {
		if tree := pending[0]; tree.Module != nil && !seen[tree.Module] {
			seen[tree.Module] = true
			list.addModule(tree)
			pending = append(pending, tree.Children...)
		}
	}
	return list.symbols
}

type symbolList struct {
	symbols []wire.Symbol
	// name converts a path relative to the root module into the form that the request asks for.
	name func(string) string
}

var resourceKinds = map[addr.Mode]string{addr.Managed: wire.SymbolResource, addr.Data: wire.SymbolData, addr.Ephemeral: wire.SymbolEphemeral}

func (l *symbolList) addModule(tree *config.Tree) {
	add := func(kind, name string, r hcl.Range) {
		l.symbols = append(l.symbols, wire.Symbol{Name: name, Module: l.name(tree.Dir), Kind: kind, Range: wire.Range{
			Filename: l.name(r.Filename), Start: wire.Pos(r.Start), End: wire.Pos(r.End),
		}})
	}
	for _, variable := range tree.Variables {
		add(wire.SymbolVariable, "var."+variable.Name, variable.Header)
	}
	for _, local := range tree.Locals {
		add(wire.SymbolLocal, "local."+local.Name, local.Range)
	}
	for _, resource := range tree.Resources {
		add(resourceKinds[resource.Addr.Mode], resource.Addr.String(), resource.Header)
	}
	for _, child := range tree.Children {
		add(wire.SymbolModule, "module."+child.Call.Name, child.Call.Header)
		if child.Module == nil {
			continue
		}
		for _, output := range child.Outputs {
			add(wire.SymbolOutput, "module."+child.Call.Name+"."+output.Name, output.Header)
		}
	}
}

func load(req *wire.Request, cache *config.Cache) (*source.Tree, *config.Tree) {
	files := source.New(req.Files, req.Root, wire.SideCurrent, req.Answers).Sealed()
	root, _ := config.Load(files, config.Options{
		Engine: req.Options.Engine, Modules: req.Options.Modules, Budget: limit.NewBudget(req.Options.Limits), Cache: cache,
	})
	return files, root
}

// moduleName returns the function that converts a path relative to the root module into the form that the request asks for.
func moduleName(req *wire.Request, files *source.Tree) func(string) string {
	if req.Options.NamesFromRoot {
		return func(file string) string { return file }
	}
	return files.RequestPath
}
