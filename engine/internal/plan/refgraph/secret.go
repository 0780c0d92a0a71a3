package refgraph

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Secrets returns the source ranges that may spell out a sensitive value: those of config.Tree.Secrets,
// and the arguments that a provider marks as sensitive.
func (g *Graph) Secrets() []hcl.Range {
	ranges, seen := g.Root.Secrets(), map[*config.Resource]bool{}
	for _, n := range g.Nodes {
		if n.Kind == Resource && !seen[n.Resource] && n.Type.MayConceal("") {
			seen[n.Resource], ranges = true, appendSensitive(ranges, n.Type, "", n.Resource.Body)
		}
	}
	return ranges
}

func appendSensitive(ranges []hcl.Range, t provider.Type, prefix string, body config.Body) []hcl.Range {
	for _, argument := range body.Attributes {
		if t.MayConceal(prefix + argument.Name) {
			ranges = append(ranges, argument.Range)
		}
	}
	for _, block := range body.Blocks {
		ranges = appendSensitive(ranges, t, prefix+block.Type+".", block.Body)
	}
	return ranges
}
