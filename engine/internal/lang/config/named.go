package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
	"github.com/plangraph/plangraph/engine/wire"
)

func (d *decoder) variable(block *hclsyntax.Block) {
	if !d.declare(block) {
		return
	}
	name, body := block.Labels[0], block.Body
	if arg, listed := moduleBlock.arguments[name]; listed && (arg.only == "" || arg.only == d.engine) || moduleBlock.blocks[name] != nil {
		d.errorf("reserved-name", block.LabelRanges[0], "Invalid variable name", "The name %q is reserved, because it has a meaning in a module block.", name)
	}
	v := &Variable{
		Decl: declOf(block), Name: name, Default: optional(body, "default"),
		Nullable: d.flag(body, "nullable", true), Sensitive: d.flag(body, "sensitive", false),
		Ephemeral: d.flag(body, "ephemeral", false), Const: d.flag(body, "const", false),
		Validations: d.conditions(body, "validation"),
	}
	d.deprecation(body)
	if v.Type, v.Defaults = d.typeConstraint(optional(body, "type")); v.Type != cty.NilType {
		v.ValueType = v.Type.WithoutOptionalAttributesDeep()
	}
	if v.Const && (v.Sensitive || v.Ephemeral) {
		d.errorf("invalid-const", body.Attributes["const"].SrcRange, "Invalid const variable", "A const variable cannot be sensitive or ephemeral.")
	}
	for _, c := range v.Validations {
		if !slices.ContainsFunc(c.Condition.Variables(), func(t hcl.Traversal) bool { return readsVariable(t, name) }) {
			d.errorf("invalid-validation", c.Condition.Range(), "Invalid variable validation condition", "This condition must refer to var.%s.", name)
		}
	}
	d.module.Variables = append(d.module.Variables, v)
}

// deprecation reports whether a variable or an output is deprecated.
func (d *decoder) deprecation(body *hclsyntax.Body) bool {
	expr := optional(body, "deprecated")
	if text, quoted := stringLiteral(expr); quoted && strings.TrimSpace(text) == "" && d.engine == wire.OpenTofu {
		d.errorf("invalid-deprecation", expr.Range(), "Empty deprecation message", "OpenTofu needs a message here that says what to use instead.")
	}
	return expr != nil
}

// readsVariable reports whether a traversal may read the named variable. Any use of var with no attribute name, such as
// var["x"], counts.
func readsVariable(t hcl.Traversal, name string) bool {
	return t.RootName() == "var" && (AttrName(t, 1) == name || AttrName(t, 1) == "")
}

// typeConstraint returns cty.NilType when there is none, or after an error.
func (d *decoder) typeConstraint(expr Expr) (cty.Type, *typeexpr.Defaults) {
	if expr == nil || !d.cheapToEvaluate(expr) {
		return cty.NilType, nil
	}
	if _, quoted := stringLiteral(expr); quoted {
		d.errorf("invalid-type", expr.Range(), "Invalid quoted type constraint", "Write the type with no quotes, as in string, list(string) or map(string).")
		return cty.NilType, nil
	}
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		return cty.List(cty.DynamicPseudoType), nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	for _, problem := range diags {
		problem.Extra = &diag.Extra{ID: "invalid-type"}
		problem.Detail += diag.Suggest(hcl.ExprAsKeyword(expr), []string{"string", "number", "bool", "any"})
	}
	if d.diags = append(d.diags, diags...); diags.HasErrors() {
		return cty.NilType, nil
	}
	return ty, defaults
}

func (d *decoder) locals(block *hclsyntax.Block) {
	for _, attr := range InSourceOrder(block.Body) {
		if d.validName(attr.Name, attr.NameRange) && d.unique("local value "+attr.Name, attr.NameRange) {
			d.module.Locals = append(d.module.Locals, attributeOf(attr))
		}
	}
	for _, inner := range block.Body.Blocks {
		d.errorf("unsupported-block", inner.TypeRange, "Unsupported block type", `A locals block holds only values. Write "=" after %s.`, inner.Type)
	}
}

func (d *decoder) output(block *hclsyntax.Block) {
	if !d.declare(block) {
		return
	}
	body := block.Body
	o := &Output{
		Decl: declOf(block), Name: block.Labels[0], Value: d.required(block, "value"),
		Sensitive: d.flag(body, "sensitive", false), Ephemeral: d.flag(body, "ephemeral", false),
		DependsOn: d.dependsOn(body), Preconditions: d.conditions(body, "precondition"),
	}
	if deprecated := d.deprecation(body); d.module.Dir == "." && deprecated && d.engine == wire.Terraform {
		d.diags = append(d.diags, diag.OnlyIn(wire.OpenTofu, diag.Errorf("invalid-output", o.Header, "A root output is deprecated",
			"In Terraform, only an output of a child module can be deprecated.")))
	}
	if d.module.Dir == "." && o.Ephemeral {
		d.errorf("ephemeral-not-allowed", o.Header, "A root output is ephemeral", "State holds the outputs of the root module, so they cannot be ephemeral.")
	}
	if o.Value == nil {
		o.Value = syntax.Unreadable(o.Header)
	}
	o.Type, o.Defaults = d.typeConstraint(optional(body, "type"))
	d.module.Outputs = append(d.module.Outputs, o)
}
