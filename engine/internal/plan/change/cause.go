package change

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

// maxSources bounds how many origins or sources of one value are looked at.
// maxDescribed is the same where only some of them are wanted.
const (
	maxSources   = 8
	maxDescribed = 32
)

// argumentCauses explains each of a change's differences, those that replace first. s may be nil.
func (p *planner) argumentCauses(s *scope, c *Change) []Cause {
	slices.SortStableFunc(c.Differences, func(a, b diff.Difference) int { return int(b.Effect) - int(a.Effect) })
	causes := make([]Cause, len(c.Differences))
	for i := range c.Differences {
		d := &c.Differences[i]
		cause := Cause{Kind: "argument", Difference: d, Range: c.Node.Range}
		var written config.Body
		if c.Node.Resource != nil {
			written, cause.Range = Locate(c.Node.Resource.Body, d.Path, c.Node.Range)
		}
		switch {
		case d.MarkOnly:
			cause.Text = d.Path + " keeps its value, and changes only in what is sensitive"
		case d.Want == nil || d.Want.IsNull():
			cause.Text = d.Path + " is no longer set"
		case d.Want.HasAfterApply() && c.Args == nil:
			cause.Text = d.Path + " is known only after apply"
		case d.Want.HasAfterApply():
			cause.Text = d.Path + " uses " + describeSources(d.Want) + ", known only after apply"
		default:
			cause.Text = d.Path + " changes"
		}
		cause.Text += [...]string{
			facts.Unknown:   ", which may force replacement.",
			facts.Never:     ".",
			facts.Sometimes: ", which forces replacement for some values.",
			facts.Always:    ", which forces replacement.",
		}[d.Effect]
		if d.Want != nil && c.Args != nil {
			cause.From = p.changedOrigins(d.Want)
		}
		if s != nil && len(cause.From) == 0 && p.Prior.previous != nil {
			refs, _ := eval.BodyRefs(written)
			cause.Edits = p.editsBehind(s.frame, refs)
			if c.Node.Resource.ForEach != nil && slices.ContainsFunc(refs, func(ref eval.Ref) bool { return ref.Kind == eval.Each }) && cause.Edits == nil {
				refs, _ = eval.Refs(c.Node.Resource.ForEach)
				cause.Edits = p.editsBehind(s.frame, refs)
			}
		}
		causes[i] = cause
	}
	return causes
}

// Locate returns the part of a body that sets a dotted path, and its place. When none does, the place is fallback.
func Locate(body config.Body, path string, fallback hcl.Range) (config.Body, hcl.Range) {
	name, rest, nested := strings.Cut(path, ".")
	for i, attribute := range body.Attributes {
		if attribute.Name == name {
			return config.Body{Attributes: body.Attributes[i : i+1]}, attribute.Range
		}
	}
	var blocks config.Body
	for _, block := range body.Blocks {
		if block.Type == name {
			blocks.Blocks = append(blocks.Blocks, block)
		}
	}
	if len(blocks.Blocks) == 0 {
		return blocks, fallback
	}
	first := blocks.Blocks[0]
	if !nested || len(blocks.Blocks) > 1 {
		return blocks, first.Header
	}
	inner, rng := Locate(first.Body, rest, first.Header)
	if first.ForEach != nil {
		inner = blocks
	}
	return inner, rng
}

// changedOrigins returns the instances that a value reads and whose changes alter what it reads.
func (p *planner) changedOrigins(v *value.Value) []addr.Instance {
	var from []addr.Instance
	for _, origin := range v.Origins(maxDescribed) {
		c := p.current[*origin.Instance]
		if c == nil || c.Value == nil || c.Action == wire.NoOp || slices.Contains(from, c.Addr) {
			continue
		}
		top, _, _ := strings.Cut(origin.Attribute, ".")
		if read := c.Value.Get(top); c.Action != wire.Update || top == "" || read != nil && read.HasAfterApply() ||
			slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return d.Top() == top }) {
			from = append(from, c.Addr)
		}
	}
	slices.SortFunc(from, addr.Instance.Compare)
	return from
}

// describeSources names where the unknown parts of a value come from: those known after apply, if it has any.
func describeSources(v *value.Value) string {
	var names []string
	for _, source := range v.Sources(maxDescribed) {
		name := source.Name
		switch {
		case v.HasAfterApply() && !source.AfterApply:
			continue
		case source.Instance != nil && source.Attribute != "":
			name = source.Instance.String() + "." + source.Attribute
		case source.Instance != nil:
			name = source.Instance.String()
		case source.Kind == "variable":
			name = "var." + name
		case source.Kind == "module":
			name = "the outputs of " + name
		case source.Kind == "file":
			name = "the file " + name
		}
		if name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	switch names = slices.Compact(names); len(names) {
	case 0:
		return "a value"
	case 1:
		return names[0]
	case 2:
		return names[0] + " and " + names[1]
	default:
		return names[0] + ", " + names[1] + " and more"
	}
}

type editKey struct {
	frame *frame
	node  *refgraph.Node
}

// longestTrace bounds the named values through which an edit is traced.
const longestTrace = 12

// editsBehind follows references through the variables, locals and outputs whose values differ from the previous
// configuration's, and returns them, nearest first. The last is where the edit was made.
func (p *planner) editsBehind(f *frame, refs []eval.Ref) []diag.Note {
	first, found := p.firstEdited(f, refs)
	if !found {
		return nil
	}
	notes, done := p.edits[first]
	for at := first; !done && found && len(notes) < longestTrace; {
		f, node := at.frame, at.node
		note := diag.Note{Text: "The value of " + node.Name + " changes.", Range: node.Range}
		var expr config.Expr
		switch {
		case node.Output != nil:
			expr = node.Output.Value
		case node.Kind == refgraph.Local:
			expr = node.Value.Expr
		case node.Value != nil:
			expr, f = node.Value.Expr, f.parent
		case f.parent == nil && p.Variables[node.Variable.Name].From != "":
			given := p.Variables[node.Variable.Name]
			if note.Text = "The value of " + node.Name + ", from " + given.From + ", changes."; given.Range.Filename != "" {
				note.Range = given.Range
			}
		}
		notes, refs = append(notes, note), nil
		if expr != nil {
			refs, _ = eval.Refs(expr)
		}
		at, found = p.firstEdited(f, refs)
	}
	p.edits[first] = notes
	return notes
}

func (p *planner) firstEdited(f *frame, refs []eval.Ref) (editKey, bool) {
	for i := range refs {
		ref := &refs[i]
		node, owner := f.module.Target(ref), f
		if node == nil || node.Kind != refgraph.Variable && node.Kind != refgraph.Local && node.Kind != refgraph.Output {
			continue
		}
		if node.Kind == refgraph.Output {
			owner = p.frames[f.addr.Child(ref.Name, ref.Key)]
		}
		if owner == nil || owner.values[node.Slot] == nil {
			continue
		}
		old := p.Prior.previous.frames[f.addr]
		if old == nil || old.module.Opaque != nil {
			continue
		}
		oldNode := old.module.Target(ref)
		if old = p.Prior.previous.frames[owner.addr]; old == nil || oldNode == nil || old.values[oldNode.Slot] == nil ||
			!value.Same(old.values[oldNode.Slot], owner.values[node.Slot]) {
			return editKey{owner, node}, true
		}
	}
	return editKey{}, false
}
