package config

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func isOverride(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	name = strings.TrimSuffix(name, path.Ext(name))
	return name == "override" || strings.HasSuffix(name, "_override")
}

// applyOverrides merges the blocks of override files into those of the other files, and returns the merged list.
func (d *decoder) applyOverrides(primary, overrides hclsyntax.Blocks) hclsyntax.Blocks {
	if len(overrides) == 0 {
		return primary
	}
	primary, overrides = copyBlocks(primary), copyBlocks(overrides)
	bases, locals := map[string]*hclsyntax.Block{}, map[string]*hclsyntax.Body{}
	var settings hclsyntax.Blocks
	for _, block := range slices.Backward(primary) {
		bases[identity(block)] = block
		switch block.Type {
		case "terraform":
			settings = append(settings, block)
		case "locals":
			for name := range block.Body.Attributes {
				locals[name] = block.Body
			}
		}
	}
	for _, block := range overrides {
		switch base := bases[identity(block)]; {
		case block.Type == "locals":
			d.overrideLocals(locals, block)
		case block.Type == "terraform":
			overrideSettings(settings, block)
			primary, settings = append(primary, block), append(settings, block)
		case slices.Contains([]string{"moved", "removed", "import", "check"}, block.Type):
			d.errorf("invalid-override", block.DefRange(), "Unsupported override", "An override file cannot hold a %s block.", block.Type)
		case base != nil:
			d.refuseOverrides(block.Body)
			merge(base.Body, block.Body)
		case block.Type == "provider" && optional(block.Body, "alias") == nil:
			// Every provider has a default configuration, even with no block.
			primary, bases[identity(block)] = append(primary, block), block
		default:
			d.errorf("invalid-override", block.DefRange(), "Nothing to override", "No other file of this module declares %s.", identity(block))
		}
	}
	return primary
}

// copyBlocks copies blocks and all that is nested in them, so that merging leaves those in the cache alone.
func copyBlocks(blocks hclsyntax.Blocks) hclsyntax.Blocks {
	copies := make(hclsyntax.Blocks, len(blocks))
	for i, block := range blocks {
		copies[i] = new(*block)
		copies[i].Body = &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, Blocks: copyBlocks(block.Body.Blocks)}
		maps.Copy(copies[i].Body.Attributes, block.Body.Attributes)
	}
	return copies
}

func identity(block *hclsyntax.Block) string {
	if alias, ok := stringLiteral(optional(block.Body, "alias")); ok && block.Type == "provider" {
		return describe(block) + " with the alias " + alias
	}
	return describe(block)
}

func (d *decoder) overrideLocals(bases map[string]*hclsyntax.Body, block *hclsyntax.Block) {
	for _, attr := range InSourceOrder(block.Body) {
		if base := bases[attr.Name]; base != nil {
			base.Attributes[attr.Name] = attr
		} else {
			d.errorf("invalid-override", attr.NameRange, "Nothing to override", "No other file of this module declares the local value %s.", attr.Name)
		}
	}
}

// overrideSettings removes from the earlier terraform blocks each setting that an override file's terraform block sets
// again.
func overrideSettings(earlier hclsyntax.Blocks, block *hclsyntax.Block) {
	setting := func(b *hclsyntax.Block) string {
		if b.Type == "backend" || b.Type == "cloud" || b.Type == "state_store" {
			return "storage"
		}
		return describe(b)
	}
	for _, base := range earlier {
		for name := range block.Body.Attributes {
			delete(base.Body.Attributes, name)
		}
		base.Body.Blocks = slices.DeleteFunc(base.Body.Blocks, func(old *hclsyntax.Block) bool {
			at := slices.IndexFunc(block.Body.Blocks, func(b *hclsyntax.Block) bool { return setting(b) == setting(old) })
			if at >= 0 && old.Type == "required_providers" {
				merge(old.Body, block.Body.Blocks[at].Body)
				block.Body.Blocks[at].Body = old.Body
			}
			return at >= 0
		})
	}
}

// refuseOverrides reports and drops what no override file may set.
func (d *decoder) refuseOverrides(body *hclsyntax.Body) {
	if expr := optional(body, "depends_on"); len(d.list(expr)) > 0 {
		d.errorf("invalid-override", expr.Range(), "Unsupported override", "An override file cannot set depends_on.")
	}
	delete(body.Attributes, "depends_on")
	for _, holder := range []*hclsyntax.Body{body, nested(body, "lifecycle")} {
		holder.Blocks = slices.DeleteFunc(holder.Blocks, func(block *hclsyntax.Block) bool {
			refused := block.Type == "precondition" || block.Type == "postcondition"
			if refused {
				d.errorf("invalid-override", block.DefRange(), "Unsupported override", "An override file cannot hold a %s block.", block.Type)
			}
			return refused
		})
	}
}

// merge applies an override to base. An argument replaces the one of the same name, and nested blocks replace all those of
// their type.
func merge(base, override *hclsyntax.Body) {
	replaced := map[string]bool{}
	var added hclsyntax.Blocks
	for _, block := range override.Blocks {
		if block.Type == "lifecycle" {
			dropIgnoredSettings(block.Body)
			if own := firstBlock(base, "lifecycle"); own != nil {
				merge(own.Body, block.Body)
				continue
			}
		}
		added, replaced[effectiveType(block)] = append(added, block), true
		delete(base.Attributes, effectiveType(block))
	}
	base.Blocks = slices.DeleteFunc(base.Blocks, func(block *hclsyntax.Block) bool {
		return replaced[effectiveType(block)] || override.Attributes[effectiveType(block)] != nil
	})
	base.Blocks = append(base.Blocks, added...)
	maps.Copy(base.Attributes, override.Attributes)
}

// dropIgnoredSettings removes the lifecycle settings that both tools accept in an override file, and then ignore.
func dropIgnoredSettings(lifecycle *hclsyntax.Body) {
	delete(lifecycle.Attributes, "replace_triggered_by")
	if list, ok := optional(lifecycle, "ignore_changes").(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) == 0 {
		delete(lifecycle.Attributes, "ignore_changes")
	}
}

// effectiveType returns a block's type, which for dynamic "x" is x.
func effectiveType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) > 0 {
		return block.Labels[0]
	}
	return block.Type
}
