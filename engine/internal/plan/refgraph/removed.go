package refgraph

import (
	"maps"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
)

// RemovedBlocks holds the removed blocks by the full address of what they remove. A module's address has no Block.
type RemovedBlocks map[addr.Resource]*config.Removed

// RemovedBlocks collects the removed blocks of all modules.
func (g *Graph) RemovedBlocks() RemovedBlocks {
	blocks := RemovedBlocks{}
	for _, path := range slices.Sorted(maps.Keys(g.Modules)) {
		if m := g.Modules[path]; m.Opaque == nil {
			for _, removed := range m.Removed {
				module := addr.Module(path.Qualify(string(removed.From.Module)))
				if removed.From.Module == "" {
					module = path
				}
				blocks[addr.Resource{Module: module, Block: removed.From.Block}] = removed
			}
		}
	}
	return blocks
}

// Covering returns the most specific removed block that covers a resource, or nil.
func (blocks RemovedBlocks) Covering(resource addr.Resource) *config.Removed {
	found := blocks[resource]
	for module := resource.Module; found == nil && module != "" && len(blocks) > 0; module, _ = module.Parent() {
		found = blocks[addr.Resource{Module: module}]
	}
	return found
}
