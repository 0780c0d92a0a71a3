package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// PerBlock returns the first change of each resource.
func PerBlock(changes []*change.Change) []*change.Change {
	seen := map[addr.Resource]bool{}
	return slices.DeleteFunc(slices.Clone(changes), func(c *change.Change) bool {
		repeated := seen[c.Node.Addr]
		seen[c.Node.Addr] = true
		return repeated
	})
}

// Names names some changes for a title: one by its address, and several by their resources.
func Names(changes []*change.Change) string {
	if len(changes) == 1 {
		return changes[0].Addr.String()
	}
	return BlockNames(changes)
}

// BlockNames names the resources of some changes.
func BlockNames(changes []*change.Change) string {
	var blocks []string
	for _, c := range PerBlock(changes) {
		blocks = append(blocks, c.Node.Name)
	}
	return Listed(blocks)
}

// Listed joins one or two names with "and". Of more it gives the first, and counts the others.
func Listed(names []string) string {
	if len(names) > 2 {
		return fmt.Sprintf("%s and %d others", names[0], len(names)-1)
	}
	return strings.Join(names, " and ")
}

// Sentences joins those of some sentences that are not empty.
func Sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
