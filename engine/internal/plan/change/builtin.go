package change

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/source"
)

// The built-in provider's types, which are modelled exactly.
const (
	builtinResource = "terraform_data"
	builtinLookup   = "terraform_remote_state"
)

var (
	builtinArgumentNames  = []string{"input", "triggers_replace"}
	builtinAttributeNames = []string{"id", "input", "output", "triggers_replace"}
)

func isBuiltin(node *refgraph.Node) bool {
	return node.Addr.Mode == addr.Managed && node.Addr.Type == builtinResource
}

func (r *resource) isBuiltin() bool { return isBuiltin(r.Node) }

func argumentOrNull(args *value.Value, name string) *value.Value {
	if v := args.Get(name); v != nil {
		return v
	}
	return null
}

// builtinArguments returns both arguments of a terraform_data, set or not.
func builtinArguments(args *value.Value) *value.Value {
	return value.SortedObject(builtinArgumentNames, []*value.Value{argumentOrNull(args, "input"), argumentOrNull(args, "triggers_replace")})
}

// existingBuiltin returns the value of a terraform_data that does not change.
func existingBuiltin(args, stored, rest *value.Value) *value.Value {
	input := argumentOrNull(args, "input")
	elems := []*value.Value{rest.Attr("id").Typed(cty.String), input, input.Nonsensitive(), argumentOrNull(args, "triggers_replace")}
	for i, name := range builtinAttributeNames {
		if stored == nil {
			break
		}
		if v := stored.Get(name); v != nil && name == "output" {
			elems[i] = v
		} else if v != nil {
			elems[i] = v.MarkedLike(elems[i])
		}
	}
	return value.SortedObject(builtinAttributeNames, elems)
}

// plannedBuiltin returns the value of a terraform_data that is created, replaced or updated.
func plannedBuiltin(c *Change) *value.Value {
	pending, input := afterApply(c), argumentOrNull(c.Args, "input")
	id, output := pending.Attr("id").Typed(cty.String).NotNull(), pending.Attr("output")
	if !input.HasInexactType() || input.IsWhollyKnown() {
		output = output.Typed(input.Type())
	}
	if !c.Creates() {
		existing := existingBuiltin(cmp.Or(c.Prior.Args, c.Args), c.Prior.Stored, c.Prior.rest)
		id = existing.Get("id")
		if !slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return !d.MarkOnly }) {
			output = existing.Get("output")
		}
	} else if input.IsNull() {
		output = input
	}
	elems := []*value.Value{id, input, output, argumentOrNull(c.Args, "triggers_replace")}
	return value.SortedObject(builtinAttributeNames, elems).OwnedBy(&c.Addr)
}

func checkBuiltinArguments(node *refgraph.Node) hcl.Diagnostics {
	if !isBuiltin(node) {
		return nil
	}
	var diags hcl.Diagnostics
	refuse := func(name string, rng hcl.Range) {
		diags = append(diags, diag.Errorf("unknown-argument", rng, "Unknown argument",
			"%s takes input and triggers_replace, and not %q.%s", builtinResource, name, diag.Suggest(name, builtinArgumentNames)))
	}
	for _, attribute := range node.Resource.Body.Attributes {
		if !slices.Contains(builtinArgumentNames, attribute.Name) {
			refuse(attribute.Name, attribute.Range)
		}
	}
	for _, block := range node.Resource.Body.Blocks {
		refuse("a "+block.Type+" block", block.Header)
	}
	for _, path := range node.Resource.IgnoreChanges {
		if name, _, _ := stepKey(path[0]); !slices.Contains(builtinAttributeNames, name) {
			refuse(name, path.SourceRange())
		}
	}
	return diags
}

// checkBuiltinAttribute reports a reference to an attribute that terraform_data does not have.
func checkBuiltinAttribute(ref *eval.Ref, node *refgraph.Node) *hcl.Diagnostic {
	if node.Kind != refgraph.Resource || !isBuiltin(node) || len(ref.Rest) == 0 || node.Resource.ForEach != nil && ref.Key.Kind == addr.NoKey {
		return nil
	}
	step, ok := ref.Rest[0].(hcl.TraverseAttr)
	if !ok || slices.Contains(builtinAttributeNames, step.Name) {
		return nil
	}
	return diag.Errorf("unknown-attribute", step.SrcRange, "Unknown attribute",
		"%s has no attribute %q.%s", node.Addr.Block, step.Name, diag.Suggest(step.Name, builtinAttributeNames))
}

// remoteOutputs reads a terraform_remote_state on a local file. It returns nil for any other, or when the file is not at hand.
func (p *planner) remoteOutputs(c *Change) *value.Value {
	text := func(v *value.Value, name, fallback string) (string, bool) {
		if !v.IsKnown() {
			return "", false
		}
		if v = v.Get(name); v == nil || v.IsNull() {
			return fallback, true
		}
		return v.Str(), v.Kind() == value.StringKind && !v.IsSensitive()
	}
	backend, _ := text(c.Args, "backend", "")
	workspace, _ := text(c.Args, "workspace", "default")
	path, known := text(argumentOrNull(c.Args, "config"), "path", "terraform.tfstate")
	defaults := argumentOrNull(c.Args, "defaults")
	if c.Addr.Type != builtinLookup || backend != "local" || workspace != "default" || !known || !defaults.IsKnown() {
		return nil
	}
	raw, status := p.Files.Read(path)
	if status != source.Found && p.Fallback != nil {
		raw, status = p.Fallback.Read(path)
	}
	if status == source.Missing && p.outcome == nil {
		p.report(diag.Errorf("remote-state-missing", c.Node.Range, "Remote state not found", "%s reads a state file that does not exist.", c.Addr))
	}
	if status != source.Found {
		return nil
	}
	remote, diags := state.Read(path, raw, p.Budget)
	if p.report(diags...); diags.HasErrors() {
		return value.Failure()
	}
	outputs := map[string]*value.Value{}
	for _, layer := range []*value.Value{defaults, remote.Outputs} {
		for i := 0; layer != nil && layer.IsMapping() && i < layer.Len(); i++ {
			outputs[layer.Keys()[i]] = layer.At(i)
		}
	}
	return value.Object(outputs)
}
