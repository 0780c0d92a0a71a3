package funcs

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
)

// terraformProvider holds the functions of the provider that is built into both tools.
var terraformProvider = named(map[string]*Function{
	"provider::terraform::decode_tfvars": define(opaque, decodeVariables, anything, str).withoutCache(),
	"provider::terraform::encode_expr":   define(opaque, encodeExpression, str, anything),
	"provider::terraform::encode_tfvars": define(opaque, encodeVariables, str, anything),
})

func providerFunction(name string) *Function {
	parts := strings.Split(name, "::")
	// OpenTofu may name an alias too.
	if len(parts) != 3 && len(parts) != 4 {
		return nil
	}
	if parts[1] == "terraform" {
		return terraformProvider[name]
	}
	f := define(manual, callProvider, anything).more(orNull)
	f.name = name
	return f
}

func callProvider(c *call) (*value.Value, error) {
	return value.Derive(c.name, c.result, append(c.args, c.offline())...), nil
}

func encodeExpression(c *call) (*value.Value, error) {
	converted, err := c.toCty(c.args[0])
	if err != nil {
		return nil, err
	}
	return guarded(func() (*value.Value, error) {
		return value.String(strings.TrimSpace(string(hclwrite.TokensForValue(converted[0]).Bytes()))), nil
	})
}

func encodeVariables(c *call) (*value.Value, error) {
	variables := c.args[0]
	if !variables.IsMapping() || variables.Kind() == value.MapKind && c.isOpenTofu() {
		return nil, c.wrongKind(0, "an object")
	}
	converted, err := c.toCty(variables.Elements()...)
	if err != nil {
		return nil, err
	}
	return guarded(func() (*value.Value, error) {
		file := hclwrite.NewEmptyFile()
		for i, name := range variables.Keys() {
			if !hclsyntax.ValidIdentifier(name) {
				return nil, argErrorf(0, "every key must be a valid variable name")
			}
			// SetAttributeValue searches all the attributes, so each is written on its own.
			line := hclwrite.NewEmptyFile().Body()
			line.SetAttributeValue(name, converted[i])
			file.Body().AppendUnstructuredTokens(line.BuildTokens(nil))
		}
		return value.String(string(file.Bytes())), nil
	})
}

func decodeVariables(c *call) (*value.Value, error) {
	const name = "(variables)"
	text := []byte(c.str(0))
	if err := c.Budget.Spend(int64(len(text))); err != nil {
		return nil, err
	}
	file, _, diags := syntax.ParseFile(name, text, c.Budget)
	if slices.ContainsFunc(diags, limit.Reported) {
		return nil, c.exceededBy(diags)
	} else if diags.HasErrors() {
		return nil, &ArgError{0, c.libraryError(errors.New(diags.Error()))}
	}
	if len(file.Blocks) > 0 {
		return nil, argErrorf(0, "variable definitions cannot have blocks")
	}
	attrs := make(map[string]*value.Value, len(file.Attributes))
	for _, variable := range slices.Sorted(maps.Keys(file.Attributes)) {
		attr := file.Attributes[variable]
		if callsFunction(attr.Expr) {
			return nil, argErrorf(0, "variable definitions cannot call functions")
		}
		// The evaluator keeps to the budget. A template of one interpolation gives its value unconverted.
		template := "${[" + string(attr.Expr.Range().SliceBytes(text)) + "\n][0]}"
		v, err := c.Template(name, []byte(template), value.Object(nil))
		if isExceeded(err) {
			return nil, err
		} else if err != nil {
			return nil, &ArgError{0, c.libraryError(errors.New(err.Error()))}
		}
		attrs[attr.Name] = v
	}
	return value.Object(attrs), nil
}

// exceededBy turns the parser's diagnostic about a limit into a *limit.Exceeded, which try and can do not catch.
func (c *call) exceededBy(diags hcl.Diagnostics) error {
	reported := diags[slices.IndexFunc(diags, limit.Reported)]
	for _, l := range []limit.Limit{c.Budget.OperatorChain, c.Budget.Exponent, c.Budget.SourceBytes} {
		if l.Diagnostic(hcl.Range{}).Detail == reported.Detail {
			return &limit.Exceeded{Limit: l}
		}
	}
	return &limit.Exceeded{Limit: c.Budget.Nesting}
}

func callsFunction(expr hclsyntax.Expression) (calls bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		_, isCall := node.(*hclsyntax.FunctionCallExpr)
		calls = calls || isCall
		return nil
	})
	return calls
}
