package eval

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

func parseBody(t testing.TB, text string) config.Body {
	t.Helper()
	file, diags := hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos)
	source, ok := file.Body.(*hclsyntax.Body)
	if diags.HasErrors() || !ok {
		t.Fatal(diags)
	}
	return configBody(source)
}

func configBody(source *hclsyntax.Body) config.Body {
	var body config.Body
	for name, attr := range source.Attributes {
		body.Attributes = append(body.Attributes, &config.Attribute{Name: name, Expr: attr.Expr})
	}
	slices.SortFunc(body.Attributes, func(a, b *config.Attribute) int { return strings.Compare(a.Name, b.Name) })
	for _, nested := range source.Blocks {
		block := &config.Block{Type: nested.Type, Body: configBody(nested.Body)}
		if nested.Type == "dynamic" {
			block = &config.Block{
				Type: nested.Labels[0], Iterator: nested.Labels[0],
				ForEach: nested.Body.Attributes["for_each"].Expr, Body: configBody(nested.Body.Blocks[0].Body),
			}
		}
		body.Blocks = append(body.Blocks, block)
	}
	return body
}

func dynamicBlock(name, forEach, content string) string {
	return `dynamic "` + name + "\" {\nfor_each = " + forEach + "\ncontent {\n" + content + "\n}\n}\n"
}

func evaluateBody(t *testing.T, text string) *value.Value {
	t.Helper()
	v, diags := newEvaluator().Body(parseBody(t, text), world(t))
	if diags != nil {
		t.Fatal(diags)
	}
	return v
}

func TestBody(t *testing.T) {
	got := evaluateBody(t, "absent = null\nrule { port = 1 }\n"+dynamicBlock("none", `[]`, ``)+
		dynamicBlock("rule", `{ a = [2, 3] }`, dynamicBlock("inner", `rule.value`, `name = "${rule.key}${inner.key}${inner.value}"`)))
	want := `{ absent = null, none = [], rule = [{ port = 1 }, { inner = [{ name = "a02" }, { name = "a13" }] }] }`
	if !value.Same(got, evaluate(t, want, nil)) || !got.Get("none").IsBlocks() || !got.Get("rule").IsBlocks() {
		t.Errorf("got %#v", got.Cty())
	}
}

func TestUnknownDynamicBlock(t *testing.T) {
	rules := func(forEach, content string) *value.Value {
		return evaluateBody(t, dynamicBlock("rule", forEach, content)).Get("rule")
	}
	base := rules(`var.a`, `to = "${aws_x.new.id}:${rule.value}"`)
	if origins := base.Origins(10); !base.IsOffline() || len(origins) != 1 || origins[0].Attribute != "id" {
		t.Errorf("offline %t, origins %v", base.IsOffline(), origins)
	}
	if value.Same(base, rules(`var.a`, `to = "${aws_x.new.id}:${rule.key}"`)) || value.Same(base, rules(`var.b`, `to = "${aws_x.new.id}:${rule.value}"`)) {
		t.Error("an edit should change the term")
	}
	if later := rules(`aws_x.new.rules`, `to = 1`); !later.IsAfterApply() || later.IsPartial() {
		t.Error("nothing should be known of blocks that wait for the apply")
	}
}

func TestBodyKeepsSoundArguments(t *testing.T) {
	v, diags := newEvaluator().Body(parseBody(t, "bad = [][0]\ngood = 1\n"+dynamicBlock("rule", `null`, ``)), nil)
	if len(diags) != 2 || !value.Same(v.Get("bad"), value.Failure()) || !v.Get("rule").IsOffline() || !v.Get("good").IsKnown() {
		t.Errorf("got %#v, %v", v.Cty(), diags)
	}
}

func TestBodyRefs(t *testing.T) {
	text := "a = var.a\n" + dynamicBlock("rule", `rule.outer`, `b = [rule.value, local.b]`)
	if refs, diags := BodyRefs(parseBody(t, text)); diags != nil || describeRefs(text, refs) != "var.a rule.outer local.b" {
		t.Errorf("got %s, %v", describeRefs(text, refs), diags)
	}
}
