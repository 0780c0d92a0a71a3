package funcs_test

import (
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

const moduleDir = "testdata/module"

// scope gives local values by name, and resources by address.
type scope map[string]*value.Value

func (s scope) Resolve(ref *eval.Ref) (*value.Value, *hcl.Diagnostic) {
	name := ref.Name
	if ref.Kind == eval.Resource {
		name = ref.Block.String()
	}
	if v, ok := s[name]; ok {
		return v, nil
	}
	return value.Failure(), &hcl.Diagnostic{Severity: hcl.DiagError, Summary: "The test has no " + name}
}

// moduleLocals mirrors the local values of testdata/module/main.tf.
func moduleLocals() scope {
	unknown := func(name string, ty cty.Type) *value.Value {
		return value.AfterApply(value.Source{Kind: "other", Name: name}).Typed(ty)
	}
	return scope{
		"any":             unknown("any", cty.DynamicPseudoType),
		"s":               unknown("s", cty.String),
		"n":               unknown("n", cty.Number),
		"b":               unknown("b", cty.Bool),
		"l":               unknown("l", cty.List(cty.String)).NotNull(),
		"m":               unknown("m", cty.Map(cty.String)).NotNull(),
		"template":        value.String("Hello, ${name}!"),
		"whole_template":  value.String("${name}"),
		"file_template":   value.String(`${file("files/a.txt")}`),
		"broken_template": value.String("${"),
	}
}

// moduleFiles returns testdata/module as a host would give it, having found nothing at the paths that end in "none".
func moduleFiles(t testing.TB) *source.Tree {
	t.Helper()
	dir, files := os.DirFS(moduleDir), map[string]wire.Content{}
	err := fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(dir, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return source.New(files, ".", "", []wire.Answer{
		{Need: wire.Need{Path: "files/none", Kind: wire.NeedFile}, Missing: true},
		{Need: wire.Need{Path: "templates/none", Kind: wire.NeedFile}, Missing: true},
		{Need: wire.Need{Path: "none", Kind: wire.NeedListing, Pattern: "*"}, Missing: true},
	})
}

// evaluate runs an expression in a new evaluator.
func evaluate(t testing.TB, options eval.Options, values scope, text string) (*value.Value, hcl.Diagnostics) {
	t.Helper()
	options.Budget = limit.NewBudget(wire.Limits{})
	expr, diags := syntax.ParseExpression("test", []byte(text), options.Budget)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", text, diags)
	}
	return eval.New(options).Expr(expr, values)
}

const failed = "error"

func showResult(v *value.Value, diags hcl.Diagnostics) string {
	if diags.HasErrors() {
		return failed
	}
	return show(v)
}

// show writes a value on one line, and otherwise as the real tools' console does.
func show(v *value.Value) string {
	switch {
	case v.IsAfterApply():
		return "(known after apply)"
	case v.IsOffline():
		return "(offline)"
	case v.IsSensitive():
		return "(sensitive value)"
	case v.IsNull():
		return showNull(v.Type())
	case v.Kind() == value.StringKind:
		return strconv.Quote(v.Str())
	case !v.IsSequence() && !v.IsMapping():
		return v.Text()
	}
	parts := make([]string, v.Len())
	for i := range parts {
		if parts[i] = show(v.At(i)); v.IsMapping() {
			parts[i] = strconv.Quote(v.Keys()[i]) + " = " + parts[i]
		}
	}
	around := map[value.Kind]string{
		value.TupleKind: "[%]", value.ListKind: "tolist([%])", value.SetKind: "toset([%])",
		value.ObjectKind: "{%}", value.MapKind: "tomap({%})",
	}
	return strings.Replace(around[v.Kind()], "%", strings.Join(parts, ", "), 1)
}

func showNull(ty cty.Type) string {
	switch {
	case ty == cty.DynamicPseudoType:
		return "null"
	case ty.IsPrimitiveType():
		return "to" + ty.FriendlyName() + "(null)"
	case ty.IsCollectionType():
		kind, elem, _ := strings.Cut(ty.FriendlyName(), " ")
		return "to" + kind + "(null) /* " + elem + " */"
	default:
		return "null /* " + ty.FriendlyName() + " */"
	}
}
