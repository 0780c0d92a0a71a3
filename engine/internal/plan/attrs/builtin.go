package attrs

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// builtinResource is the built-in provider's resource type, which is modelled exactly.
const builtinResource = "terraform_data"

var (
	builtinArgumentNames  = []string{"input", "triggers_replace"}
	builtinAttributeNames = []string{"id", "input", "output", "triggers_replace"}
)

// IsBuiltin reports whether a resource is a terraform_data.
func IsBuiltin(node *refgraph.Node) bool {
	return node.Addr.Mode == addr.Managed && node.Addr.Type == builtinResource
}

// IsBuiltin reports whether the resource is a terraform_data.
func (r *Resource) IsBuiltin() bool { return IsBuiltin(r.Node) }

// ArgumentOrNull returns an argument, or null if it is not set.
func ArgumentOrNull(args *value.Value, name string) *value.Value {
	if v := args.Get(name); v != nil {
		return v
	}
	return null
}

// BuiltinArguments returns both arguments of a terraform_data, with null for one that is not set.
func BuiltinArguments(args *value.Value) *value.Value {
	return value.SortedObject(builtinArgumentNames, []*value.Value{ArgumentOrNull(args, "input"), ArgumentOrNull(args, "triggers_replace")})
}

// ImportedBuiltin returns the attributes of a terraform_data that is imported with an id.
func ImportedBuiltin(id *value.Value) *value.Value {
	return value.Object(map[string]*value.Value{"id": id, "input": null, "output": null, "triggers_replace": null})
}

// existingBuiltin returns the value of a terraform_data that does not change.
func existingBuiltin(args, stored, rest *value.Value) *value.Value {
	input := ArgumentOrNull(args, "input")
	elems := []*value.Value{rest.Attr("id").Typed(cty.String), input, input.Nonsensitive(), ArgumentOrNull(args, "triggers_replace")}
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
func plannedBuiltin(c *change.Change) *value.Value {
	pending, input := AfterApply(c), ArgumentOrNull(c.Args, "input")
	id, output := pending.Attr("id").Typed(cty.String).NotNull(), pending.Attr("output")
	if !input.HasInexactType() || input.IsWhollyKnown() {
		output = output.Typed(input.Type())
	}
	if !c.Creates() {
		existing := existingBuiltin(cmp.Or(c.Prior.Args, c.Args), c.Prior.Stored, c.Prior.Rest)
		id = existing.Get("id")
		if !slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return !d.MarkOnly }) {
			output = existing.Get("output")
		}
	} else if input.IsNull() {
		output = input
	}
	elems := []*value.Value{id, input, output, ArgumentOrNull(c.Args, "triggers_replace")}
	return value.SortedObject(builtinAttributeNames, elems).OwnedBy(&c.Addr)
}

// CheckBuiltinArguments reports the arguments, blocks and ignore_changes entries that a terraform_data does not have.
func CheckBuiltinArguments(node *refgraph.Node) hcl.Diagnostics {
	if !IsBuiltin(node) {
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
		if name, _, _ := nameOrIndex(path[0]); !slices.Contains(builtinAttributeNames, name) {
			refuse(name, path.SourceRange())
		}
	}
	return diags
}

// CheckBuiltinAttribute reports a reference to an attribute that a terraform_data does not have.
func CheckBuiltinAttribute(ref *eval.Ref, node *refgraph.Node) *hcl.Diagnostic {
	if node.Kind != refgraph.Resource || !IsBuiltin(node) || len(ref.Rest) == 0 || node.Resource.ForEach != nil && ref.Key.Kind == addr.NoKey {
		return nil
	}
	attribute, ok := ref.Rest[0].(hcl.TraverseAttr)
	if !ok || slices.Contains(builtinAttributeNames, attribute.Name) {
		return nil
	}
	return diag.Errorf("unknown-attribute", attribute.SrcRange, "Unknown attribute",
		"%s has no attribute %q.%s", node.Addr.Block, attribute.Name, diag.Suggest(attribute.Name, builtinAttributeNames))
}

// Retyped converts a null_resource that a moved block turns into a terraform_data. It returns any other object as it is.
func Retyped(object change.Object) change.Object {
	if object.Previous.Type != "null_resource" || object.Addr.Type != builtinResource {
		return object
	}
	convert := func(old *value.Value) *value.Value {
		if old == nil {
			return nil
		}
		attributes := map[string]*value.Value{"input": value.Null(cty.DynamicPseudoType)}
		for from, to := range map[string]string{"id": "id", "triggers": "triggers_replace"} {
			if v := old.Get(from); v != nil {
				attributes[to] = v
			}
		}
		return value.Object(attributes)
	}
	object.Stored, object.Args = convert(object.Stored), convert(object.Args)
	return object
}
