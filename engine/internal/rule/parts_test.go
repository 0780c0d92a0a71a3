package rule_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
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
	if len(r.Remedy.Strategies) == 0 || slices.ContainsFunc(r.Remedy.Strategies, func(s fix.Strategy) bool { return s.Propose == nil }) {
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

// A rule's id is spelt once in the engine, in the rule. "cycle" is also an outcome and the id of a diagnostic.
func TestNoCodeNamesARuleByItsID(t *testing.T) {
	places := map[string][]string{}
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok {
				text, _ := strconv.Unquote(literal.Value)
				places[text] = append(places[text], path)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range rule.All() {
		if r != rule.Cycle && len(places[r.ID]) != 1 {
			t.Errorf("%s is spelt in %q, want only its own file", r.ID, places[r.ID])
		}
	}
}
