package eval

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
)

func describeRefs(source string, refs []Ref) string {
	var out []string
	for _, ref := range refs {
		out = append(out, string(ref.Range.SliceBytes([]byte(source))))
	}
	return strings.Join(out, " ")
}

func TestParseRef(t *testing.T) {
	for text, want := range map[string]struct {
		kind RefKind
		// parts are the name, block, key, output and the number of remaining attributes and indexes.
		parts string
	}{
		`var.a.b[0]`:            {Var, `a . | | 2`},
		`local.a`:               {Local, `a . | | 0`},
		`aws_x.a[0].id`:         {Resource, ` aws_x.a |[0] | 1`},
		`resource.lazy.a.id`:    {Resource, ` lazy.a | | 1`},
		`data.aws_x.a["k"]`:     {Resource, ` data.aws_x.a |["k"] | 0`},
		`ephemeral.aws_x.a`:     {Resource, ` ephemeral.aws_x.a | | 0`},
		`module.m`:              {Module, `m . | | 0`},
		`module.m.out[0]`:       {Module, `m . | |out 1`},
		`module.m["k"].out.foo`: {Module, `m . |["k"] |out 1`},
		`count.index`:           {Count, `index . | | 0`},
		`each.value.a`:          {Each, `value . | | 1`},
		`self.id`:               {Self, ` . | | 1`},
		`path.module`:           {Path, `module . | | 0`},
		`tofu.workspace`:        {Terraform, `workspace . | | 0`},
	} {
		traversal, _ := hcl.AbsTraversalForExpr(parse(t, text))
		ref, problem := ParseRef(traversal)
		parts := fmt.Sprintf("%s %s |%s |%s %d", ref.Name, ref.Block, ref.Key, ref.Output, len(ref.Rest))
		if problem != nil || ref.Kind != want.kind || parts != want.parts {
			t.Errorf("%s: kind %d, %s, %v", text, ref.Kind, parts, problem)
		}
	}
}

func TestInvalidRefs(t *testing.T) {
	for _, text := range []string{`var`, `var["a"]`, `string`, `data.aws_x`, `aws_x["a"]`, `aws_x.a[1.5]`, `module.m[0][1]`, `lazy.a`} {
		if refs, diags := Refs(parse(t, text)); len(refs) > 0 || len(diags) != 1 {
			t.Errorf("%s: %v, %v", text, refs, diags)
		}
	}
}

func TestRefs(t *testing.T) {
	for text, want := range map[string]string{
		`false ? try(var.a, aws_x.b[0].id) : "${local.c}"`: `var.a aws_x.b[0] local.c`,
		`[for var in var.a : var.b if local.c]`:            `var.a local.c`,
		`aws_x.a[count.index].id`:                          `aws_x.a count.index`,
		`module.m[*].out`:                                  `module.m`,
		`{ name = 1, (var.a) = 2 }`:                        `var.a`,
		`convert(var.a, list(string))`:                     `var.a`,
	} {
		if refs, diags := Refs(parse(t, text)); diags != nil || describeRefs(text, refs) != want {
			t.Errorf("%s: %s, %v", text, describeRefs(text, refs), diags)
		}
	}
}
