package config

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// ParseValues reads a variables file from its bytes as they were given, in source order. A name that ends in ".json" selects
// JSON, whose strings are literal. OpenTofu also takes JSON under any name that does not end in ".tfvars".
// The file may hold secrets, so its diagnostics quote no value and ask for no snippet.
func ParseValues(name string, raw []byte, engine wire.Engine, budget *limit.Budget) ([]*Attribute, hcl.Diagnostics) {
	text := source.Decode(raw)
	if problem := syntax.CheckText(name, text); problem != nil {
		return nil, hcl.Diagnostics{problem}
	}
	isJSON := strings.HasSuffix(name, ".json")
	if !isJSON && !strings.HasSuffix(name, ".tfvars") && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if isJSON = true; engine != wire.OpenTofu {
			problem := diag.Errorf("other-engine", syntax.RangeAt(name, text, 0), "Not supported by Terraform",
				"Terraform reads a variables file as JSON only if its name ends in .json. If OpenTofu is your tool, use --engine opentofu.")
			diag.Of(problem).NoSnippet = true
			return nil, hcl.Diagnostics{diag.OnlyIn(wire.OpenTofu, problem)}
		}
	}
	parse := nativeValues
	if isJSON {
		parse = jsonValues
	}
	body, diags := parse(name, text, budget)
	if ends := source.LineEndsOf(raw); len(ends) > 0 && !isJSON {
		syntax.RestoreCRLF(body, ends.IsCRLF)
	}
	var values []*Attribute
	for _, attr := range InSourceOrder(body) {
		values = append(values, attributeOf(attr))
	}
	for _, d := range diags {
		if _, ours := d.Extra.(*diag.Extra); !ours {
			d.Extra = diag.Of(d)
			d.Detail = "The syntax is not valid here. The text is not shown, since a variable's value may be sensitive."
		}
		diag.Of(d).NoSnippet = true
	}
	return values, diags
}

func nativeValues(name string, text []byte, budget *limit.Budget) (*hclsyntax.Body, hcl.Diagnostics) {
	body, _, diags := syntax.ParseFile(name, text, budget)
	if diags.HasErrors() {
		return body, diags
	}
	for _, block := range body.Blocks {
		hint := `Write each value as NAME = VALUE.`
		if block.Type == "variable" {
			hint = "Declare the variable in a .tf file, and give its value here as NAME = VALUE."
		}
		diags = append(diags, diag.Errorf("unsupported-block", block.TypeRange, "Block in a variables file", "A variables file holds no blocks. %s", hint))
	}
	return body, diags
}

func jsonValues(name string, text []byte, budget *limit.Budget) (*hclsyntax.Body, hcl.Diagnostics) {
	root, _, diags := syntax.ParseJSON(name, text, budget)
	if root == nil {
		return &hclsyntax.Body{}, diags
	}
	reader := &jsonReader{budget: budget, diags: diags}
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, p := range reader.properties(root, "the values by variable name") {
		if p.name != commentKey {
			reader.argument(body, p, asLiteral, fileGrammar)
		}
	}
	return body, reader.diags
}
