package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/wire"
)

// conform checks a body against a grammar. It reports the arguments and blocks that are not allowed, and returns the body
// without them. That is a copy only where something is left out: the original is in the cache, and must not change.
func (d *decoder) conform(body *hclsyntax.Body, g *grammar) *hclsyntax.Body {
	arguments := body.Attributes
	for _, attr := range InSourceOrder(body) {
		if !d.allowArgument(attr, g) {
			if len(arguments) == len(body.Attributes) {
				arguments = maps.Clone(arguments)
			}
			delete(arguments, attr.Name)
		}
	}
	kept := hclsyntax.Body{Attributes: arguments}
	for _, block := range body.Blocks {
		inner := g.block(block.Type)
		if inner == nil && g.open {
			inner = providerBody
		} else if !d.allowBlock(block, g, inner, &kept) {
			continue
		}
		if conformed := d.conform(block.Body, inner); conformed != block.Body {
			block = new(*block)
			block.Body = conformed
		}
		kept.Blocks = append(kept.Blocks, block)
	}
	if len(arguments) == len(body.Attributes) && slices.Equal(kept.Blocks, body.Blocks) {
		return body
	}
	return new(kept)
}

func (d *decoder) allowArgument(attr *hclsyntax.Attribute, g *grammar) bool {
	arg, listed := g.arguments[attr.Name]
	switch {
	case arg.reserved:
		d.errorf("reserved-name", attr.NameRange, "Reserved argument name", "The language reserves the name %q in this block.", attr.Name)
	case listed && arg.newer == d.engine:
		d.newerRelease(attr.NameRange, "The argument "+attr.Name)
		return true
	case listed && (arg.only == "" || arg.only == d.engine):
		return true
	case listed && g == moduleBlock:
		// Only the other engine has this meta-argument, so here it sets an ordinary input variable.
		return true
	case listed:
		d.otherEngine(attr.NameRange, "The argument "+attr.Name, arg.only)
	case g.blocks[attr.Name] != nil && (!g.open || attr.Name == "lifecycle" && g == managedBlock):
		d.errorf("unsupported-argument", attr.NameRange, "Unsupported argument", `Here %q is a block. Write it without the "=".`, attr.Name)
	case g.open:
		return true
	default:
		d.errorf("unsupported-argument", attr.NameRange, "Unsupported argument", "An argument named %q is not expected here.%s",
			attr.Name, argumentHint(attr.Name, g))
	}
	return false
}

func argumentHint(name string, g *grammar) string {
	if g == fileGrammar {
		return " A configuration file holds only blocks. Values for variables go in a .tfvars file."
	}
	if _, managed := managedLifecycle.arguments[name]; managed && g == readLifecycle {
		return " Only a resource block can have it."
	}
	return diag.Suggest(name, slices.Collect(maps.Keys(g.arguments)))
}

func (d *decoder) allowBlock(block *hclsyntax.Block, outer, g *grammar, earlier *hclsyntax.Body) bool {
	switch {
	case g == nil:
		d.errorf("unsupported-block", block.TypeRange, "Unsupported block type", "A block of type %q is not expected here.%s",
			block.Type, blockHint(block.Type, outer))
	case g.reserved:
		d.errorf("reserved-name", block.TypeRange, "Reserved block type", "The language reserves the block type %q in this block.", block.Type)
	case g.only != "" && g.only != d.engine:
		d.otherEngine(block.TypeRange, "This "+block.Type+" block", g.only)
	case len(block.Labels) != len(g.labels):
		form := block.Type
		for _, label := range g.labels {
			form += ` "` + strings.ToUpper(label) + `"`
		}
		d.errorf("wrong-labels", block.DefRange(), "Wrong number of block labels", "This block starts with: %s {", form)
	case g.single && firstBlock(earlier, block.Type) != nil:
		d.duplicate(block.Type+" block", block.DefRange(), firstBlock(earlier, block.Type).DefRange())
	default:
		if g.newer == d.engine {
			d.newerRelease(block.TypeRange, "This "+block.Type+" block")
		}
		return true
	}
	return false
}

func blockHint(name string, g *grammar) string {
	if _, isArgument := g.arguments[name]; isArgument {
		return ` It is an argument: write "=" after its name.`
	}
	if g == fileGrammar && settingsBlock.blocks[name] != nil {
		return " It belongs inside a terraform block."
	}
	return diag.Suggest(name, slices.Collect(maps.Keys(g.blocks)))
}

func (d *decoder) otherEngine(rng hcl.Range, what string, only wire.Engine) {
	d.diags = append(d.diags, OtherEngine(rng, what, only))
}

// OtherEngine returns the error for something, such as "The argument enabled", that only the other tool has.
func OtherEngine(rng hcl.Range, what string, only wire.Engine) *hcl.Diagnostic {
	return diag.OnlyIn(only, diag.Errorf("other-engine", rng, "Not supported by "+dialect.Name(dialect.Other(only)),
		"%s exists only in %s. If that is your tool, use --engine %s.", what, dialect.Name(only), only))
}

// newerRelease reports something that came with OpenTofu 1.12. It is an error only if an older release was asked for.
func (d *decoder) newerRelease(rng hcl.Range, what string) {
	switch {
	case d.release == "":
		d.warningf("newer-release", rng, "Newer than the tested release",
			"%s needs OpenTofu 1.12, and plangraph is tested against 1.11. It is planned as 1.12 documents it.", what)
	case dialect.Older(d.release, dialect.OpenTofu112):
		d.errorf("newer-release", rng, "Not supported by this release", "%s needs OpenTofu 1.12, but the release is %s.", what, d.release)
	}
}

func firstBlock(body *hclsyntax.Body, name string) *hclsyntax.Block {
	for _, block := range body.Blocks {
		if block.Type == name {
			return block
		}
	}
	return nil
}

// nested returns the body of the first nested block of a type, or an empty body.
func nested(body *hclsyntax.Body, name string) *hclsyntax.Body {
	if block := firstBlock(body, name); block != nil {
		return block.Body
	}
	return &hclsyntax.Body{}
}
