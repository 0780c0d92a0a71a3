package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/change"
	"github.com/plangraph/plangraph/engine/internal/config"
	"github.com/plangraph/plangraph/engine/internal/diff"
	"github.com/plangraph/plangraph/engine/internal/eval"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/refgraph"
)

// counted is a resource or module call with count = length(list).
type counted struct {
	node *refgraph.Node
	// in is the module that has the block, and name is how that refers to it.
	in   *refgraph.Module
	name string
	// depth is the place of the call in a module instance, or -1 for a resource.
	depth int
	list  string
	exprs []config.Expr
}

// keyByName turns count into for_each, and moves each object that stays to the key of its name.
func keyByName(t *task) []*candidate {
	m := t.first()
	block := t.countedBlock()
	if block == nil || !t.Plan.Dialect.HasMoved {
		return nil
	}
	d := t.draft()
	t.iterate(d, block)
	texts := d.Texts()
	if d.Spoiled() {
		return nil
	}
	// Planning the block as it now stands tells which key each name gets.
	probe := t.plan(texts, t.Stage.Prior, change.Mode{})
	if probe == nil {
		return nil
	}
	type named struct {
		around addr.ModuleInstance
		name   string
	}
	keyed := map[named]addr.Target{}
	for _, c := range probe.Plan.Changes {
		if name := stringAt(c.Args, m.Path); c.Node.Addr == m.Subject.Node.Addr && name != "" {
			keyed[named{block.around(c.Addr), name}] = block.instance(c.Addr)
		}
	}
	heirs := map[*change.Change]*change.Change{}
	for _, m := range t.matches {
		heirs[m.Subject] = m.Target
	}
	var moves []move
	indexed := map[addr.Target]addr.Target{}
	for _, c := range t.byNode[m.Subject.Node] {
		to, found := keyed[named{block.around(c.Addr), stringAt(c.Args, m.Path)}]
		if !found {
			continue
		}
		if valueAt(c.Args, m.Path).IsSecret() {
			return nil
		}
		indexed[to] = block.instance(c.Addr)
		renamed := slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return d.Path == m.Path || strings.HasPrefix(m.Path, d.Path+".") })
		if owner := heirs[c]; owner != nil || c.Prior != nil && !renamed {
			moves = append(moves, move{block.instance(cmp.Or(owner, c).Addr), to})
		}
	}
	if len(moves) == 0 {
		return nil
	}
	// The keys are data of this one call, so the blocks go in the root module.
	t.addMoves(d, t.Plan.Graph.Root, block.node, slices.Compact(moves))
	c := t.edit(d, "Use for_each in "+block.node.Name+", with a moved block for each instance that stays", "")
	c.rekeys = func(instance addr.Instance) bool {
		return instance.Resource() == block.node.Addr || block.depth >= 0 && block.node.Module.Path.Contains(instance.Module.Module())
	}
	c.formerly = func(instance addr.Instance) addr.Instance {
		if !c.rekeys(instance) {
			return instance
		}
		now := block.instance(instance)
		switch was, found := indexed[now]; {
		case !found:
		case block.depth < 0:
			instance.Key = was.Key
		default:
			instance.Module = was.Module + instance.Module[len(now.Module):]
		}
		return instance
	}
	return one(c)
}

// instance returns the instance of the block that is or holds an object.
func (b *counted) instance(object addr.Instance) addr.Target {
	if b.depth < 0 {
		return instanceTarget(object)
	}
	return addr.Target{Module: joinCalls(object.Module.Calls()[:b.depth+1])}
}

// around returns the module instance in which the block makes an object.
func (b *counted) around(object addr.Instance) addr.ModuleInstance {
	if b.depth < 0 {
		return object.Module
	}
	return joinCalls(object.Module.Calls()[:b.depth])
}

// countedBlock returns the block whose indexes shift, if it counts a list.
func (t *task) countedBlock() *counted {
	m := t.first()
	b := &counted{node: m.Subject.Node, in: m.Subject.Node.Module, name: m.Subject.Addr.Block.String(), depth: -1}
	if b.node.Resource == nil {
		return nil
	}
	b.exprs = slices.Concat(expressions(b.node.Resource.Body), expressions(b.node.Resource.Provisioners))
	modules, theirs := descent(t.Plan.Graph.Root, b.in), m.Target.Addr.Module.Calls()
	for i, call := range m.Subject.Addr.Module.Calls() {
		if i < len(theirs) && call != theirs[i] {
			module := modules[i]
			b = &counted{node: module.Expand, in: module.Parent, name: "module." + call.Name, depth: i}
			b.exprs = expressions(config.Body{Attributes: module.Call.Arguments})
			break
		}
	}
	length, ok := repetitionOf(b.node).Count.(*hclsyntax.FunctionCallExpr)
	if !ok || length.Name != "length" || len(length.Args) != 1 {
		return nil
	}
	b.list = t.text(length.Args[0].Range())
	return b
}

// iterate rewrites a block to use for_each, and the references to it so that they still see a list.
func (t *task) iterate(d *draft.Draft, b *counted) {
	var elements []hcl.Range
	var fields []string
	for _, expr := range b.exprs {
		if expr == nil {
			continue
		}
		_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if read, ok := node.(*hclsyntax.RelativeTraversalExpr); ok && t.isElement(b, read.Source) {
				fields = append(fields, stepNames(eval.Ref{Rest: read.Traversal[:1]})...)
			} else if t.isElement(b, node) {
				elements = append(elements, node.Range())
			}
			return nil
		})
	}
	forEach, key := "toset("+b.list+")", "item"
	if len(fields) > 0 {
		key += "." + t.keyField(fields)
		forEach = fmt.Sprintf("{ for item in %s : %s => item }", b.list, key)
	}
	edited := blockOf(d, b.node)
	count, found := edited.Argument("count")
	if !found {
		d.Spoil()
		return
	}
	edited.Rewrite(count, "for_each", forEach)
	for _, element := range elements {
		d.Replace(element, "each.value")
	}
	for _, ref := range references(b.exprs...) {
		if ref.Kind == eval.Count && !slices.ContainsFunc(elements, ref.Range.Overlaps) {
			d.Replace(ref.Range, "index("+b.list+", each.value)")
		}
	}
	for _, ref := range uses(b.in, func(ref *eval.Ref) bool {
		return ref.Kind == eval.Resource && ref.Block.String() == b.name || ref.Kind == eval.Module && "module."+ref.Name == b.name
	}) {
		whole := ref.Range
		whole.End.Byte = whole.Start.Byte + len(b.name)
		d.Replace(whole, fmt.Sprintf("[for item in %s : %s[%s]]", b.list, b.name, key))
	}
}

// isElement reports whether a node is list[count.index], or the same with the function element.
func (t *task) isElement(b *counted, node hclsyntax.Node) bool {
	var list, index config.Expr
	switch node := node.(type) {
	case *hclsyntax.IndexExpr:
		list, index = node.Collection, node.Key
	case *hclsyntax.FunctionCallExpr:
		if node.Name != "element" || len(node.Args) != 2 {
			return false
		}
		list, index = node.Args[0], node.Args[1]
	default:
		return false
	}
	return t.text(index.Range()) == "count.index" && t.text(list.Range()) == b.list
}

// keyField picks the attribute of a list's objects that tells them apart: the one that the name is made from, if that shows.
func (t *task) keyField(fields []string) string {
	m := t.first()
	var written string
	if arguments := argumentsAt(m.Subject.Node, m.Path); len(arguments) > 0 {
		written = t.text(arguments[0].Expr.Range())
	}
	if i := slices.IndexFunc(fields, func(field string) bool { return strings.Contains(written, "]."+field) }); i >= 0 {
		return fields[i]
	}
	return fields[max(0, slices.IndexFunc(fields, isLabel))]
}
