package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

// decoder builds one Module from the blocks of its files.
type decoder struct {
	engine wire.Engine
	// release is the release that was asked for, or "".
	release string
	budget  *limit.Budget
	module  *Module
	diags   hcl.Diagnostics
	// declared holds the place of each declaration that must be unique. The key describes it, such as: resource "a" "b".
	declared map[string]hcl.Range
}

func (d *decoder) decode(block *hclsyntax.Block) {
	switch block.Type {
	case "terraform":
		d.settings(block)
	case "variable":
		d.variable(block)
	case "locals":
		d.locals(block)
	case "output":
		d.output(block)
	case "resource":
		d.resource(block, addr.Managed)
	case "data":
		d.resource(block, addr.Data)
	case "ephemeral":
		d.resource(block, addr.Ephemeral)
	case "module":
		d.call(block)
	case "provider":
		d.provider(block)
	case "check":
		d.check(block)
	case "moved":
		d.moved(block)
	case "removed":
		d.removed(block)
	case "import":
		d.importBlock(block)
	case "action":
		d.declare(block)
	}
}

func (d *decoder) errorf(id string, rng hcl.Range, summary, detail string, args ...any) {
	d.diags = append(d.diags, diag.Errorf(id, rng, summary, detail, args...))
}

func (d *decoder) warningf(id string, rng hcl.Range, summary, detail string, args ...any) {
	d.diags = append(d.diags, diag.Warningf(id, rng, summary, detail, args...))
}

func (d *decoder) duplicate(what string, again, first hcl.Range) {
	d.diags = append(d.diags, duplicate(what, again, first))
}

func duplicate(what string, again, first hcl.Range) *hcl.Diagnostic {
	problem := diag.Errorf("duplicate-declaration", again, "Duplicate declaration",
		"The %s is already declared on line %d. Rename or remove one of the two.", what, first.Start.Line)
	if first.Filename != again.Filename {
		problem.Detail = fmt.Sprintf("The %s is already declared in another file of this module. Rename or remove one of the two.", what)
	}
	diag.Of(problem).Related = []diag.Note{{Text: "The first declaration.", Range: first}}
	return problem
}

// unique records a declaration, and reports whether it is the first with this description.
func (d *decoder) unique(what string, rng hcl.Range) bool {
	if first, taken := d.declared[what]; taken {
		d.duplicate(what, rng, first)
		return false
	}
	d.declared[what] = rng
	return true
}

// declare reports whether a block's labels are valid names that no earlier block has.
func (d *decoder) declare(block *hclsyntax.Block) bool {
	for i, label := range block.Labels {
		if !d.validName(label, block.LabelRanges[i]) {
			return false
		}
	}
	return d.unique(describe(block), block.DefRange())
}

// describe names a block as it is written, such as: resource "a" "b".
func describe(block *hclsyntax.Block) string {
	if len(block.Labels) == 0 {
		return block.Type + " block"
	}
	return block.Type + ` "` + strings.Join(block.Labels, `" "`) + `"`
}

func (d *decoder) validName(name string, rng hcl.Range) bool {
	plain := name != "" && name[0] > '9' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
	if plain || hclsyntax.ValidIdentifier(name) {
		return true
	}
	d.errorf("invalid-name", rng, "Invalid name",
		"%q is not a valid name. A name starts with a letter or an underscore, and holds only letters, digits, underscores and dashes.", name)
	return false
}

func declOf(block *hclsyntax.Block) Decl {
	decl := Decl{Header: block.DefRange(), Whole: block.Range()}
	if decl.Whole.End.Byte < decl.Header.End.Byte {
		decl.Whole = decl.Header
	}
	return decl
}

func attributeOf(attr *hclsyntax.Attribute) *Attribute {
	return &Attribute{Name: attr.Name, Expr: attr.Expr, Range: attr.SrcRange}
}

// optional returns an argument's expression, or nil.
func optional(body *hclsyntax.Body, name string) Expr {
	if attr := body.Attributes[name]; attr != nil {
		return attr.Expr
	}
	return nil
}

// required returns an argument's expression. If there is none, it reports an error and returns nil.
func (d *decoder) required(block *hclsyntax.Block, name string) Expr {
	expr := optional(block.Body, name)
	if expr == nil {
		d.errorf("missing-argument", block.DefRange(), "Missing required argument", "This %s block needs the argument %q.", block.Type, name)
	}
	return expr
}

// body returns a block's own arguments and nested blocks, without the meta-arguments that its grammar lists.
func (d *decoder) body(from *hclsyntax.Body, g *grammar) Body {
	var body Body
	if g.blocks["_"] != nil {
		// The escaping block, written _ { }, holds arguments whose names would otherwise be meta-arguments.
		body = d.body(nested(from, "_"), providerBody)
	}
	for name, attr := range from.Attributes {
		if arg, listed := g.arguments[name]; !listed || arg.only != "" && arg.only != d.engine {
			body.Attributes = append(body.Attributes, attributeOf(attr))
		}
	}
	slices.SortStableFunc(body.Attributes, func(a, b *Attribute) int { return strings.Compare(a.Name, b.Name) })
	body.Attributes = slices.CompactFunc(body.Attributes, func(a, b *Attribute) bool {
		if a.Name == b.Name {
			d.duplicate("argument "+a.Name, a.Range, b.Range)
		}
		return a.Name == b.Name
	})
	for _, block := range from.Blocks {
		switch {
		case block.Type == "dynamic":
			body.Blocks = append(body.Blocks, d.dynamic(block, g)...)
		case g.blocks[block.Type] == nil:
			body.Blocks = append(body.Blocks, &Block{Decl: declOf(block), Type: block.Type, Body: d.body(block.Body, providerBody)})
		}
	}
	return body
}

// dynamic decodes a dynamic block. It returns a list of one block, or an empty list after an error.
func (d *decoder) dynamic(block *hclsyntax.Block, outer *grammar) []*Block {
	name, content := block.Labels[0], firstBlock(block.Body, "content")
	if outer.blocks[name] != nil {
		d.errorf("unsupported-block", block.DefRange(), "Unsupported dynamic block", "A %s block cannot be dynamic: it is read before any value is known.", name)
		return nil
	}
	if content == nil {
		d.errorf("missing-block", block.DefRange(), "Missing content block", "A dynamic block needs a content block, with the body of the blocks that it makes.")
	}
	forEach := d.required(block, "for_each")
	if content == nil || forEach == nil {
		return nil
	}
	iterator := name
	if expr := optional(block.Body, "iterator"); expr != nil {
		if iterator = hcl.ExprAsKeyword(expr); iterator == "" {
			d.errorf("invalid-iterator", expr.Range(), "Invalid iterator", "An iterator is a single name, with no quotes.")
			return nil
		}
	}
	return []*Block{{Decl: declOf(block), Type: name, Body: d.body(content.Body, providerBody), ForEach: forEach, Iterator: iterator}}
}

func (d *decoder) conditions(body *hclsyntax.Body, blockType string) []Condition {
	var list []Condition
	for _, block := range body.Blocks {
		if block.Type != blockType {
			continue
		}
		c := Condition{Decl: declOf(block), Condition: d.required(block, "condition"), Message: d.required(block, "error_message")}
		if c.Condition == nil || c.Message == nil {
			continue
		}
		if len(c.Condition.Variables()) == 0 {
			d.errorf("constant-condition", c.Condition.Range(), "Invalid condition", "This condition refers to nothing, so it checks nothing.")
			continue
		}
		list = append(list, c)
	}
	return list
}

func (d *decoder) repetition(body *hclsyntax.Body) Repetition {
	r := Repetition{Count: optional(body, "count"), ForEach: optional(body, "for_each"), Enabled: optional(nested(body, "lifecycle"), "enabled")}
	conflict := func(expr Expr, first, second string) {
		d.errorf("conflicting-repetition", expr.Range(), fmt.Sprintf("Invalid combination of %q and %q", first, second),
			"Each of these decides which instances the block has. Keep only one.")
	}
	if r.Count != nil && r.ForEach != nil {
		conflict(r.ForEach, "count", "for_each")
		r.ForEach = nil
	}
	if r.Enabled != nil && r.Count != nil {
		conflict(r.Enabled, "count", "enabled")
		r.Enabled = nil
	}
	if r.Enabled != nil && r.ForEach != nil {
		conflict(r.Enabled, "for_each", "enabled")
		r.Enabled = nil
	}
	return r
}
