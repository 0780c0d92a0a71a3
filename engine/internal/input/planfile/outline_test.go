package planfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

func TestWrittenReferences(t *testing.T) {
	for listed, want := range map[string]string{
		`a.b[0].id a.b[0] a.b a.bc`:                `a.b[0].id a.bc`,
		`module.m.x module.m module.m.y module.m`:  `module.m.x module.m.y`,
		`module.m.x module.m module.m`:             `module.m.x module.m`,
		`module.m["a"].x module.m["a"] module.m`:   `module.m["a"].x module.m`,
		`module.m["a"] module.m each.key var.x[0]`: `module.m["a"] each.key var.x[0]`,
	} {
		var references []*value.Value
		for text := range strings.FieldsSeq(listed) {
			references = append(references, value.String(text))
		}
		if got := strings.Join(withoutPrefixes(value.Tuple(references)), " "); got != want {
			t.Errorf("%s: got %s, want %s", listed, got, want)
		}
	}
}

// shape writes a body with the first name of each reference.
func shape(body config.Body) string {
	var parts []string
	for _, attr := range body.Attributes {
		part := attr.Name + "="
		for _, traversal := range attr.Expr.Variables() {
			part += traversal.RootName()
		}
		parts = append(parts, part)
	}
	for _, block := range body.Blocks {
		parts = append(parts, block.Type+"{"+shape(block.Body)+"}")
	}
	return strings.Join(parts, " ")
}

func TestRecordedOutline(t *testing.T) {
	for _, release := range releases {
		plan := mustRead(t, recorded(t, release+".json"))
		root := plan.Outline
		steady, user := root.Resources[3], root.Resources[4]
		got := fmt.Sprintln(plan.UsesLocals, shape(steady.Provisioners), shape(user.Body), user.Count != nil, user.Provider.Alias,
			shape(config.Body{Attributes: root.Calls[0].Arguments}), len(root.Calls[1].DependsOn), root.Children[1].Children[0].Path,
			plan.Variables["secret"].IsSensitive())
		if want := "[terraform_data.user] provisioner{command=module} input= true other parent=terraform_data 1 module.remote.module.leaf true\n"; got != want {
			t.Errorf("%s: got %swant %s", release, got, want)
		}
	}
}

func TestOutlineBlocksAndProviders(t *testing.T) {
	plan := mustRead(t, []byte(`{"planned_values": {}, "configuration": {
"provider_config": {"a.west": {"name": "a", "alias": "west", "full_name": "example.com/corp/a", "expressions": {"token": {"references": ["b.c"]}}}},
"root_module": {"module_calls": {"m": {"source": "./m", "module": {"resources": [{"address": "a_b.c", "provider_config_key": "a.west", "expressions": {
  "computed": {}, "key": {"references": ["quoted.x[\"a\"b\"]"]}, "list": [{"x": {"references": ["one.x"]}}, {}],
  "single": {"references": {"references": ["two.x"]}}}}]}}}}}}`))
	child := plan.Outline.Children[0]
	got := fmt.Sprintln(shape(child.Resources[0].Body), shape(plan.Outline.Providers[0].Body), child.Call.Providers[0].InParent.Alias, child.ProviderSources)
	if want := "computed= key=quoted list{x=one} list{} single{references=two} token=b west map[a:corp/a]\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}
