package blame

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// Defaults are the inputs behind an error that the request leaves at their defaults. The real run may well set them.
type Defaults struct {
	Workspace bool
	// Variables are the names of variables of the root module, nearest to the error first.
	Variables []string
}

// valueErrors are the ids of the errors that other values could avoid. A misspelt name, say, is an error for any value.
var valueErrors = []string{
	"condition-failed", "condition-value", "function-failed", "import-id", "invalid-collection", "invalid-condition",
	"invalid-function-argument", "invalid-index", "invalid-interpolation", "invalid-key", "invalid-operand",
	"invalid-repetition", "missing-key", "unsupported-attribute", "variable-value",
}

// DefaultsBehind follows the references of the expression that an error is about. It goes through variables, locals and
// outputs, and into the count or for_each of a resource or module, which decides whether an index is valid.
func DefaultsBehind(plan *change.Plan, d *hcl.Diagnostic) Defaults {
	if d.Subject == nil || d.Severity != hcl.DiagError || plan.IsImported() || !slices.Contains(valueErrors, diag.Of(d).ID) {
		return Defaults{}
	}
	return defaultsAt(plan, *d.Subject)
}

func defaultsAt(plan *change.Plan, expression hcl.Range) Defaults {
	const maxFollowed = 200
	var found Defaults
	read, seen := readAt(plan.Graph, expression), map[*refgraph.Node]bool{}
	for i := 0; i < len(read.nodes) && len(seen) < maxFollowed; i++ {
		node := read.nodes[i]
		if node.Kind == refgraph.Whole {
			node = node.Module.Expand
		}
		if seen[node] {
			continue
		}
		seen[node] = true
		exprs, scope := expressions(node)
		switch {
		case node.Kind == refgraph.Variable && node.Module.Parent == nil:
			if _, given := plan.Variables[node.Variable.Name]; !given && node.Variable.Default != nil {
				found.Variables = append(found.Variables, node.Variable.Name)
			}
		case node.Resource != nil:
			exprs = append(exprs[:0], config.RepeatedBy(node.Resource.Repetition))
		case node.Kind == refgraph.Opaque:
			exprs = nil
		}
		for _, expr := range exprs {
			refs, _ := eval.Refs(expr)
			read.add(node, scope, refs)
		}
	}
	found.Workspace = read.workspace && plan.Workspace == ""
	return found
}
