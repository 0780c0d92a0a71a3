package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file evaluates the arguments of the provisioners that an apply would run. The real tools do that only during the
// apply, so a mistake in one is a warning here: the plan passes, and the apply stops halfway.

// provisionerTypes are the types of the built-in provisioners' arguments.
var provisionerTypes = map[string]cty.Type{
	"environment": cty.Map(cty.String), "inline": cty.List(cty.String), "interpreter": cty.List(cty.String), "scripts": cty.List(cty.String),
	"command": cty.String, "content": cty.String, "destination": cty.String, "script": cty.String, "source": cty.String, "working_dir": cty.String,
	"quiet": cty.Bool,
}

// ReportProvisioners warns of the provisioners that would fail, except where validation has already found an error.
// Call it once every change is decided.
func (w *Walker) ReportProvisioners() {
	w.checkDestroyProvisioners()
	for _, failure := range w.provisionerFailures {
		if !slices.ContainsFunc(w.plan.Diagnostics, func(d *hcl.Diagnostic) bool { return d.Subject != nil && d.Subject.Overlaps(*failure.Subject) }) {
			w.plan.Report(failure)
		}
	}
}

// checkDestroyProvisioners evaluates the destroy-time provisioners of each object that the plan destroys.
// Their self is the object as it was last applied, which may lack what the same change adds.
func (w *Walker) checkDestroyProvisioners() {
	removed := w.plan.Graph.RemovedBlocks()
	for _, planned := range w.plan.Changes {
		for _, c := range planned.Outcomes() {
			// They do not run for an object that is tainted or deposed, and a create-first replacement deposes it.
			if c.Action != wire.Delete && c.Action != wire.Replace || c.Prior == nil || c.Prior.Tainted || c.Deposed != "" {
				continue
			}
			if provisioners := destroyProvisioners(c, removed); len(provisioners.Blocks) > 0 {
				s := w.scope(&Frame{ModuleInstance: &change.ModuleInstance{Addr: c.Addr.Module, Module: c.Node.Module}})
				s.member, s.self = memberOf(c.Addr.Key), attrs.NewResource(c.Node, &w.plan.Input).Existing(c, c.Prior)
				s.checkProvisioners(provisioners, "destroys "+c.Addr.String())
			}
		}
	}
}

// destroyProvisioners returns those of a change's resource block, or else of the removed block that names it.
func destroyProvisioners(c *change.Change, removed refgraph.RemovedBlocks) config.Body {
	if c.Node.Resource != nil {
		return c.Node.Resource.DestroyProvisioners
	}
	if block := removed[c.Node.Addr]; block != nil {
		return block.DestroyProvisioners
	}
	return config.Body{}
}

// memberOf returns the count.index or each.key of an existing object.
func memberOf(key addr.Key) member {
	m := member{index: value.Failure(), eachKey: value.Failure(), eachValue: value.Failure()}
	switch key.Kind {
	case addr.IntKey:
		m.index = value.Int(int64(key.Int))
	case addr.StringKey:
		m.eachKey = value.String(key.Str)
	default:
	}
	return m
}

// checkProvisioners evaluates a resource's provisioner and connection blocks. step says what the apply is doing when they run.
func (s *Scope) checkProvisioners(body config.Body, step string) {
	w := s.w
	if w.options.Applied || !slices.ContainsFunc(body.Blocks, func(b *config.Block) bool { return b.Type == "provisioner" }) {
		return
	}
	if w.provisionerEval == nil {
		options := eval.Options{Engine: w.plan.Dialect.Engine, Budget: w.plan.Budget, Files: w.plan.Files, Applying: true, Programs: w.programs}
		w.provisionerEval = eval.New(options)
		options.Files = noFiles()
		w.connectionEval = eval.New(options)
	}
	for _, block := range body.Blocks {
		s.checkArguments(block, step)
		if i := slices.IndexFunc(block.Body.Blocks, isConnection); i >= 0 {
			s.checkArguments(block.Body.Blocks[i], step)
		} else if (block.Label == "file" || block.Label == "remote-exec") && !block.ContinuesOnFailure && !isConnection(body.Blocks[0]) {
			w.noteFailure(block.Header, "It has no connection block.", step)
		}
	}
}

func isConnection(block *config.Block) bool { return block.Type == "connection" }

// noteFailure keeps the first failure at each place.
func (w *Walker) noteFailure(at hcl.Range, why, step string) {
	if !w.failedAt[at] {
		w.failedAt[at] = true
		w.provisionerFailures = append(w.provisionerFailures,
			diag.Warningf("provisioner-fails", at, "A provisioner would fail", "%s The apply stops at the latest when it %s.", why, step))
	}
}

// checkArguments evaluates each argument of a provisioner or connection block.
func (s *Scope) checkArguments(block *config.Block, step string) {
	w := s.w
	for _, attr := range block.Body.Attributes {
		if w.plan.Halted() || w.failedAt[attr.Range] {
			continue
		}
		for _, problem := range s.provisionerArgument(block, attr) {
			if limit.Reported(problem) {
				w.plan.Report(problem)
			} else {
				w.noteFailure(attr.Range, problem.Detail, step)
			}
		}
	}
}

// provisionerArgument returns the errors in one argument of a provisioner or connection block.
func (s *Scope) provisionerArgument(block *config.Block, attr *config.Attribute) hcl.Diagnostics {
	if isConnection(block) {
		_, diags := s.w.connectionEval.Expr(attr.Expr, s)
		return diags
	}
	v, diags := s.w.provisionerEval.Expr(attr.Expr, s)
	ty, typed := provisionerTypes[attr.Name]
	if !typed || len(diags) > 0 {
		return diags
	}
	if _, err := value.Convert(v, ty); err != nil {
		return hcl.Diagnostics{diag.Errorf("", attr.Range, "", "%s must be a %s.", attr.Name, ty.FriendlyName())}
	}
	if attr.Name == "command" && !block.ContinuesOnFailure && (v.IsNull() || v.Kind() == value.StringKind && v.Str() == "") {
		return hcl.Diagnostics{diag.Errorf("", attr.Range, "", "Its command is null or empty.")}
	}
	return nil
}
