package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// counted is a resource or module call with count.
type counted struct {
	node *refgraph.Node
	// in is the module that has the block, and name is how that refers to it.
	in   *refgraph.Module
	name string
	// depth is how many module calls lie around a module call, or -1 for a resource.
	depth int
	// list is the source of X in "count = length(X)", or "".
	list  string
	exprs []config.Expr
}

func newCounted(t *fix.Task, node *refgraph.Node) *counted {
	b := &counted{node: node, in: node.Module, name: node.Addr.Block.String(), depth: -1, exprs: edit.InstanceExpressions(node)}
	if node.Resource == nil {
		b.in, b.name = node.Module.Parent, "module."+node.Module.Call.Name
		b.depth = edit.Depth(b.in)
	}
	if length, ok := edit.Repetition(node).Count.(*hclsyntax.FunctionCallExpr); ok && length.Name == "length" && len(length.Args) == 1 {
		b.list = t.Text(length.Args[0].Range())
	}
	return b
}

// countedBlock returns the block whose indexes shift, or nil.
func countedBlock(t *fix.Task) *counted {
	m := t.First()
	if m.Subject.Node.Resource == nil {
		return nil
	}
	modules, theirs := edit.Descent(t.Plan.Graph.Root, m.Subject.Node.Module), m.Target.Addr.Module.Calls()
	for i, call := range m.Subject.Addr.Module.Calls() {
		if i < len(theirs) && call != theirs[i] {
			return newCounted(t, modules[i].Expand)
		}
	}
	return newCounted(t, m.Subject.Node)
}

// pairedWith returns a block, and the others of its module that have as many instances and read one of these at count.index.
func pairedWith(t *fix.Task, lead *counted) []*counted {
	blocks := []*counted{lead}
	if !t.Spend(int64(len(t.Plan.Graph.Order))) {
		return blocks
	}
	for _, node := range t.Plan.Graph.Order {
		inModule := node.Resource != nil && node.Module == lead.in || node.Kind == refgraph.Expand && node.Module.Parent == lead.in
		if node == lead.node || !inModule || edit.Repetition(node).Count == nil {
			continue
		}
		b := newCounted(t, node)
		asMany := b.list == lead.list || slices.ContainsFunc(blocks, func(other *counted) bool { return b.list == other.name })
		if asMany && len(picks(t, b, blocks)) > 0 {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// pick is an expression that reads another block's instance at count.index. keyed is the same expression with each.key.
type pick struct {
	hcl.Range
	keyed string
}

// picks finds a[count.index], a.*.id[count.index] and element(a[*].id, count.index), where a is one of some blocks.
func picks(t *fix.Task, b *counted, from []*counted) []pick {
	var picks []pick
	edit.Visit(b.exprs, func(node hclsyntax.Node) {
		list, found := indexedByCount(t, node)
		if !found {
			return
		}
		source, rest := list.Range(), ""
		if splat, ok := list.(*hclsyntax.SplatExpr); ok {
			after := splat.Range()
			after.Start = splat.MarkerRange.End
			source, rest = splat.Source.Range(), t.Text(after)
		}
		if name := t.Text(source); slices.ContainsFunc(from, func(other *counted) bool { return other.name == name }) {
			picks = append(picks, pick{node.Range(), name + "[each.key]" + rest})
		}
	})
	return picks
}

// holds reports whether an object is an instance of the block, or inside one.
func (b *counted) holds(object addr.Instance) bool {
	if b.depth < 0 {
		return object.Resource() == b.node.Addr
	}
	return b.node.Module.Path.Contains(object.Module.Module())
}

// slot returns the instance of the block that is or holds an object.
func (b *counted) slot(object addr.Instance) slot {
	if b.depth < 0 {
		return slot{object.Module, object.Key}
	}
	calls := object.Module.Calls()
	return slot{edit.JoinCalls(calls[:b.depth]), calls[b.depth].Key}
}

// target returns the address of one of the block's instances.
func (b *counted) target(at slot) addr.Target {
	if b.depth < 0 {
		return addr.Target{Module: at.around, Block: b.node.Addr.Block, Key: at.key}
	}
	return addr.Target{Module: at.around.Child(b.node.Module.Call.Name, at.key)}
}

// rewriteToForEach makes some blocks use for_each over the list of the first, and rewrites other references to them so that they still see a list.
func rewriteToForEach(t *fix.Task, d *draft.Draft, blocks []*counted) {
	lead := blocks[0]
	var fields []string
	edit.Visit(lead.exprs, func(node hclsyntax.Node) {
		if read, ok := node.(*hclsyntax.RelativeTraversalExpr); ok && isElement(t, lead, read.Source) {
			fields = append(fields, edit.AttributeNames(eval.Ref{Rest: read.Traversal[:1]})...)
		}
	})
	forEach, key := "toset("+lead.list+")", "item"
	if len(fields) > 0 {
		key += "." + keyField(t, fields)
		forEach = fmt.Sprintf("{ for item in %s : %s => item }", lead.list, key)
	}
	var rewritten []hcl.Range
	replace := func(rng hcl.Range, text string) {
		if !slices.ContainsFunc(rewritten, rng.Overlaps) {
			rewritten = append(rewritten, rng)
			d.Replace(rng, text)
		}
	}
	for _, b := range blocks {
		edited := edit.Block(d, b.node)
		count, found := edited.Argument("count")
		if !found || edited.ReadsOutside("count", b.exprs) {
			d.Spoil()
			return
		}
		edited.Rewrite(count, "for_each", forEach)
		rewritten = append(rewritten, edit.Repetition(b.node).Count.Range())
		for _, p := range picks(t, b, blocks) {
			replace(p.Range, p.keyed)
		}
		edit.Visit(b.exprs, func(node hclsyntax.Node) {
			if isElement(t, lead, node) {
				replace(node.Range(), "each.value")
			}
		})
		for _, ref := range edit.References(b.exprs...) {
			if ref.Kind == eval.Count {
				replace(ref.Range, "index("+lead.list+", each.value)")
			}
		}
	}
	for _, b := range blocks {
		for _, ref := range edit.UsesOf(b.in, b.name) {
			whole := ref.Range
			whole.End.Byte = whole.Start.Byte + len(b.name)
			replace(whole, fmt.Sprintf("[for item in %s : %s[%s]]", lead.list, b.name, key))
		}
	}
}

// isElement reports whether a node is the element of a block's list at count.index.
func isElement(t *fix.Task, b *counted, node hclsyntax.Node) bool {
	list, found := indexedByCount(t, node)
	return found && t.Text(list.Range()) == b.list
}

// indexedByCount returns the list in list[count.index] or element(list, count.index).
func indexedByCount(t *fix.Task, node hclsyntax.Node) (config.Expr, bool) {
	switch node := node.(type) {
	case *hclsyntax.IndexExpr:
		return node.Collection, t.Text(node.Key.Range()) == "count.index"
	case *hclsyntax.FunctionCallExpr:
		if node.Name == "element" && len(node.Args) == 2 {
			return node.Args[0], t.Text(node.Args[1].Range()) == "count.index"
		}
	}
	return nil, false
}

// keyField picks the attribute of a list's objects that tells them apart: the one that the name is made from, if that shows.
func keyField(t *fix.Task, fields []string) string {
	m := t.First()
	var written string
	if arguments := edit.ArgumentsAt(m.Subject.Node, m.Path); len(arguments) > 0 {
		written = t.Text(arguments[0].Expr.Range())
	}
	if i := slices.IndexFunc(fields, func(field string) bool { return strings.Contains(written, "]."+field) }); i >= 0 {
		return fields[i]
	}
	// These objects are the user's own, so no provider knows which field is a name.
	return fields[max(0, slices.IndexFunc(fields, provider.Guessed("").Renamable))]
}
