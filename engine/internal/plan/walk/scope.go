package walk

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Scope evaluates expressions for one instance of a block.
type Scope struct {
	Frame *Frame

	w      *Walker
	member member
	self   *value.Value
	// quiet drops the errors of what is evaluated, except those about a limit.
	quiet bool
	// validated is the variable whose validation blocks are being checked, or nil.
	validated *refgraph.Node
}

func (w *Walker) scope(f *Frame) *Scope { return &Scope{w: w, Frame: f} }

// callerScope returns the scope in which the arguments of a module instance's call are evaluated.
func (w *Walker) callerScope(f *Frame) *Scope { return &Scope{w: w, Frame: f.parent, member: f.member} }

// Expr evaluates an expression, and reports its errors to the draft.
func (s *Scope) Expr(expr config.Expr) *value.Value {
	v, diags := s.w.eval.Expr(expr, s)
	s.report(diags)
	return v
}

func (s *Scope) body(body config.Body) *value.Value {
	v, diags := s.w.eval.Body(body, s)
	s.report(diags)
	return v
}

func (s *Scope) report(diags hcl.Diagnostics) {
	for _, d := range diags {
		if !s.quiet || limit.Reported(d) {
			s.w.plan.Report(d)
		}
	}
}

// Constant evaluates an expression that has no references. It drops any errors.
func (w *Walker) Constant(expr config.Expr) *value.Value {
	v, _ := w.eval.Constant(expr)
	return v
}

// Traversal evaluates the keys in an address such as a.b[count.index].id. It returns false when a key is unknown or sensitive.
func (s *Scope) Traversal(expr config.Expr) (hcl.Traversal, bool) {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal, true
	case *hclsyntax.RelativeTraversalExpr:
		head, known := s.Traversal(expr.Source)
		return slices.Concat(head, expr.Traversal), known
	case *hclsyntax.IndexExpr:
		head, known := s.Traversal(expr.Collection)
		key := s.Expr(expr.Key)
		if !key.IsWhollyKnown() || key.HasSensitive() {
			return nil, false
		}
		return append(slices.Clone(head), hcl.TraverseIndex{Key: key.Cty(), SrcRange: expr.Range()}), known
	default:
		return nil, false
	}
}

// Resolve returns the value that a reference names. It is silent about an undeclared name, which the reference graph has reported.
func (s *Scope) Resolve(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	if ref.InContent {
		if problem := s.Frame.Module.Validate(ref, s.Frame.Module.Target(ref)); problem != nil {
			return value.Failure(), problem
		}
	}
	if s.Frame.validating {
		if v, problem := s.beforePlanning(ref); v != nil {
			return v, problem
		}
	}
	switch ref.Kind {
	case eval.Count:
		return available(s.member.index, ref, "count.index", "a block that has count")
	case eval.Each:
		if ref.Name == "key" {
			return available(s.member.eachKey, ref, "each.key", "a block that has for_each")
		}
		return available(s.member.eachValue, ref, "each.value", "a block that has for_each")
	case eval.Self:
		return available(s.self, ref, "self", "a postcondition, provisioner or connection block")
	case eval.Path, eval.Terraform:
		return s.pathOrTerraform(ref)
	case eval.Module:
		return s.Frame.callValue(ref), nil
	default:
		node := s.Frame.Module.Target(ref)
		if node == nil || s.Frame.Values[node.Slot] == nil || node.CheckKey(ref) != nil {
			return value.Failure(), nil
		}
		if problem := attrs.CheckAttribute(ref, node); problem != nil {
			return value.Failure(), problem
		}
		return s.Frame.Values[node.Slot], nil
	}
}

// available returns v, or an error if the block has no such value, as with count.index in a block without count.
func available(v *value.Value, ref *eval.Ref, name, where string) (*value.Value, *hcl.Diagnostic) {
	if v == nil {
		return value.Failure(), diag.Errorf("misplaced-reference", ref.Range, "Reference out of place", "%s exists only in %s.", name, where)
	}
	return v, nil
}

// pathOrTerraform returns the value of path.NAME or terraform.NAME.
func (s *Scope) pathOrTerraform(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	known := []string{"workspace", "applying"}
	if ref.Kind == eval.Path {
		known = []string{"module", "root", "cwd"}
	}
	switch path := ref.Kind == eval.Path; {
	case s.lacksName(ref):
		return value.Failure(), config.OtherEngine(ref.Range, "The name tofu", wire.OpenTofu)
	case path && ref.Name == "module":
		return value.String(s.Frame.Module.PathModule()), nil
	case path && ref.Name == "root":
		return value.String("."), nil
	case path && ref.Name == "cwd":
		const name = "path.cwd"
		return value.Offline(value.Source{Kind: wire.InputOther, Name: name}, value.String(name)).Typed(cty.String).NotNull(), nil
	case !path && ref.Name == "workspace" && s.w.plan.AnyWorkspace:
		const name = "terraform.workspace"
		return value.Offline(value.Source{Kind: wire.InputOther, Name: name}, value.String(name)).Typed(cty.String).NotNull(), nil
	case !path && ref.Name == "workspace":
		if plan := s.w.plan; plan.Workspace == "" && plan.DefaultWorkspaceAt == nil {
			plan.DefaultWorkspaceAt = new(ref.Range)
		}
		return value.String(cmp.Or(s.w.plan.Workspace, "default")), nil
	case !path && ref.Name == "applying":
		return s.w.ephemeral(value.Bool(false), "applying"), nil
	default:
		return value.Failure(), diag.Errorf("undeclared-reference", ref.Range, "Unknown attribute",
			"There is no attribute %q here.%s", ref.Name, diag.Suggest(ref.Name, known))
	}
}

// lacksName reports whether a reference starts with "tofu", and the engine has no such name.
func (s *Scope) lacksName(ref *eval.Ref) bool {
	return ref.Tofu && s.w.plan.Dialect.Engine != wire.OpenTofu
}

// Existed returns the condition under which the instance is not new although it has no object. See Key.Existed.
func (s *Scope) Existed() *value.Value {
	return cmp.Or(s.member.existed, s.Frame.existed, value.Bool(false))
}

// UnknownKey evaluates an address such as a.b[each.key].id whose one key is not known offline.
// It returns the address without that key, and the key. The key is nil for any other address.
func (s *Scope) UnknownKey(expr config.Expr) (hcl.Traversal, *value.Value) {
	switch expr := expr.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		head, key := s.UnknownKey(expr.Source)
		return slices.Concat(head, expr.Traversal), key
	case *hclsyntax.IndexExpr:
		if head, ok := expr.Collection.(*hclsyntax.ScopeTraversalExpr); ok {
			if key := s.Expr(expr.Key); key.IsOffline() && !diff.Failed(key) {
				return head.Traversal, key
			}
		}
	}
	return nil, nil
}
