package rule

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// useKnownKeys turns a set of unknown values into a map that has them as its values, under keys that are known.
func useKnownKeys(t *fix.Task) []*fix.Candidate {
	node := t.First().Block
	if node == nil || node.Resource == nil && node.Kind != refgraph.Expand {
		return nil
	}
	set, ok := edit.Repetition(node).ForEach.(*hclsyntax.FunctionCallExpr)
	if !ok || set.Name != "toset" || len(set.Args) != 1 || keysAreRead(t, node) {
		return nil
	}
	d := t.Draft()
	edit.Block(d, node)
	switch list := set.Args[0].(type) {
	case *hclsyntax.TupleConsExpr:
		labelElements(t, d, set, list)
	case *hclsyntax.SplatExpr:
		rest := list.Range()
		rest.Start = list.MarkerRange.End
		d.Replace(set.Range(), fmt.Sprintf("{ for index, item in %s : index => item%s }", t.Text(list.Source.Range()), t.Text(rest)))
	case *hclsyntax.ForExpr:
		if list.KeyExpr != nil || list.CondExpr != nil {
			return nil
		}
		key := list.KeyVar
		if key == "" || key == "_" {
			key = edit.FreeName("key", func(name string) bool { return name == list.ValVar })
		}
		d.Replace(set.Range(), fmt.Sprintf("{ for %s, %s in %s : %[1]s => %[4]s }", key, list.ValVar, t.Text(list.CollExpr.Range()), t.Text(list.ValExpr.Range())))
	default:
		return nil
	}
	// In a set the key is the value.
	exprs := edit.InstanceExpressions(node)
	if edit.Block(d, node).ReadsOutside("each", exprs) {
		return nil
	}
	for _, ref := range edit.References(exprs...) {
		if ref.Kind == eval.Each && ref.Name == "key" {
			d.Replace(ref.Range, "each.value")
		}
	}
	return fix.One(t.Edit(d, "Give the for_each of "+node.Name+" keys that are known when planning", ""))
}

// ignoresKeys matches the source just before a reference that reads only the values of a map, such as "values(".
var ignoresKeys = regexp.MustCompile(`(\b(values|length)\(|\bfor\s+(_\s*,\s*)?[\w-]+\s+in)\s*$`)

// keysAreRead reports whether anything may rely on the keys that a block has now. They are unknown, so verifying would not show the harm.
func keysAreRead(t *fix.Task, node *refgraph.Node) bool {
	in := node.Module
	if node.Kind == refgraph.Expand {
		in = in.Parent
	}
	_, name := edit.NameIn(in, node)
	return slices.ContainsFunc(edit.UsesOf(in, name), func(ref eval.Ref) bool {
		lead := ref.Range
		lead.Start.Byte, lead.End.Byte = max(0, lead.Start.Byte-maxLookBehind), lead.Start.Byte
		return len(ref.Rest) == 0 && !ignoresKeys.MatchString(t.Text(lead))
	})
}

// maxLookBehind bounds the text before a reference that is examined.
const maxLookBehind = 80

// labelElements rewrites toset([...]) as a map, and leaves the elements and their comments where they are.
// A constant is its own key, so that an instance that exists keeps its address.
func labelElements(t *fix.Task, d *draft.Draft, set *hclsyntax.FunctionCallExpr, list *hclsyntax.TupleConsExpr) {
	opening, closing := set.Range(), set.Range()
	opening.End.Byte, closing.Start.Byte = list.SrcRange.Start.Byte+1, list.SrcRange.End.Byte-1
	d.Replace(opening, "{")
	taken := map[string]bool{}
	for _, element := range list.Exprs {
		key, isLiteral := edit.Literal(element)
		if !isLiteral {
			key = "item"
			if refs := edit.References(element); len(refs) > 0 {
				key = cmp.Or(refs[0].Output, refs[0].Block.Name, refs[0].Name, key)
			}
			key = edit.FreeName(key, func(name string) bool { return taken[name] })
		}
		if taken[key] = true; isLiteral || key == "for" {
			key = addr.Quote(key)
		}
		start := element.Range()
		start.End = start.Start
		d.Replace(start, key+" = ")
	}
	d.Replace(closing, "}")
}
