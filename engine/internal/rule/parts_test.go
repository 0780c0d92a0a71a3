package rule_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/rule"
)

// missingParts names the fields of a rule, and of its Doc and Remedy, that are required and not set.
func missingParts(r *rule.Rule) []string {
	var missing []string
	for prefix, part := range map[string]any{"": *r, "Doc.": r.Doc} {
		for field, value := range reflect.ValueOf(part).Fields() {
			if value.IsZero() {
				missing = append(missing, prefix+field.Name)
			}
		}
	}
	if slices.ContainsFunc(r.Remedy.Strategies, func(s fix.Strategy) bool { return s.Propose == nil }) {
		missing = append(missing, "Remedy.Strategies")
	}
	if r.Remedy.Advise == nil {
		missing = append(missing, "Remedy.Advise")
	}
	slices.Sort(missing)
	return missing
}

func TestEveryRuleHasEveryPart(t *testing.T) {
	for _, r := range rule.All() {
		if missing := missingParts(r); len(missing) > 0 {
			t.Errorf("%s lacks %s", r.ID, strings.Join(missing, ", "))
		}
		if rule.ByID(r.ID) != r {
			t.Errorf("two rules have the id %s", r.ID)
		}
	}
}

func TestAMissingPartIsNoticed(t *testing.T) {
	r := *rule.Cycle
	r.Order, r.Doc.NotWhen, r.Remedy.Advise = nil, "", nil
	if got, want := missingParts(&r), []string{"Doc.NotWhen", "Order", "Remedy.Advise"}; !slices.Equal(got, want) {
		t.Errorf("the missing parts are %q, want %q", got, want)
	}
}

// "cycle" is left out, because it is also an outcome and the id of a diagnostic.
func TestNoCodeSwitchesOnARuleID(t *testing.T) {
	files := token.NewFileSet()
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			for _, expr := range comparedIn(node) {
				literal, ok := expr.(*ast.BasicLit)
				if !ok {
					continue
				}
				if r := rule.ByID(strings.Trim(literal.Value, `"`)); r != nil && r != rule.Cycle {
					t.Errorf("%s: what depends on %s belongs in its Rule", files.Position(expr.Pos()), r.ID)
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// comparedIn returns the operands of a comparison, the values of a case, or the key of a map entry.
func comparedIn(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		return []ast.Expr{node.X, node.Y}
	case *ast.CaseClause:
		return node.List
	case *ast.KeyValueExpr:
		return []ast.Expr{node.Key}
	default:
		return nil
	}
}
