package analysis

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// staticEvaluator evaluates a module's source while the configuration is still loading, from variables and locals alone.
func staticEvaluator(
	engine wire.Engine, files *source.Tree, budget *limit.Budget, variables func(*config.Module) map[string]vars.Given,
) func(*config.Tree, config.Expr) (string, bool) {
	return func(tree *config.Tree, expr config.Expr) (string, bool) {
		left := maxStaticValues
		s := &staticScope{options: eval.Options{Engine: engine, Budget: budget, Files: files}, tree: tree, variables: variables, left: &left}
		v := s.expr(expr)
		return v.Str(), v.Kind() == value.StringKind && !v.IsSensitive()
	}
}

// maxStaticValues bounds the variables and locals that one module source may use, and so the depth of recursion.
const maxStaticValues = 24

// staticScope resolves variables, locals and path.module in one module. left counts down from maxStaticValues.
type staticScope struct {
	options   eval.Options
	tree      *config.Tree
	variables func(*config.Module) map[string]vars.Given
	left      *int
}

func (s *staticScope) expr(expr config.Expr) *value.Value {
	if *s.left--; *s.left < 0 || expr == nil {
		return value.Failure()
	}
	v, _ := eval.New(s.options).Expr(expr, s) // Planning evaluates the same values again, and reports their errors.
	return v
}

func (s *staticScope) Resolve(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	named := func(a *config.Attribute) bool { return a.Name == ref.Name }
	switch {
	case ref.Kind == eval.Path && ref.Name == "module":
		return value.String(s.tree.Dir), nil
	case ref.Kind == eval.Local:
		if i := slices.IndexFunc(s.tree.Locals, named); i >= 0 {
			return s.expr(s.tree.Locals[i].Expr), nil
		}
	case ref.Kind == eval.Var:
		i := slices.IndexFunc(s.tree.Variables, func(v *config.Variable) bool { return v.Name == ref.Name })
		if i < 0 || s.tree.Variables[i].Sensitive {
			break
		}
		if s.tree.Parent == nil {
			if given, ok := s.variables(s.tree.Module)[ref.Name]; ok {
				return given.Value, nil
			}
		} else if j := slices.IndexFunc(s.tree.Call.Arguments, named); j >= 0 {
			caller := *s
			caller.tree = s.tree.Parent
			return caller.expr(s.tree.Call.Arguments[j].Expr), nil
		}
		return s.expr(s.tree.Variables[i].Default), nil
	}
	return value.Failure(), nil
}
