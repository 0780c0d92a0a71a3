// Package edit finds things in a configuration's source, and makes the edits that many fixes need.
// It writes to a draft.Draft, which keeps comments and layout.
package edit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// Block returns the block of a resource, module call or output for editing. Any other node spoils the draft.
func Block(d *draft.Draft, node *refgraph.Node) *draft.Block {
	switch {
	case node.Resource != nil:
		return d.Block(node.Resource.Whole)
	case node.Kind == refgraph.Expand:
		return d.Block(node.Module.Call.Whole)
	case node.Kind == refgraph.Output:
		return d.Block(node.Output.Whole)
	default:
		return d.Block(hcl.Range{})
	}
}

// Argument is an argument of a resource, with the nested block that it is in, if any.
type Argument struct {
	*config.Attribute
	Within *config.Block
}

// ArgumentsAt returns where a resource sets a dotted path. If an argument holds the rest of the path, it is that argument.
func ArgumentsAt(node *refgraph.Node, path string) []Argument {
	if node.Resource == nil {
		return nil
	}
	return argumentsIn(node.Resource.Body, nil, path)
}

func argumentsIn(body config.Body, within *config.Block, path string) []Argument {
	name, rest, _ := strings.Cut(path, ".")
	var found []Argument
	for _, attribute := range body.Attributes {
		if attribute.Name == name {
			found = append(found, Argument{attribute, within})
		}
	}
	for _, block := range body.Blocks {
		if block.Type == name {
			found = append(found, argumentsIn(block.Body, block, rest)...)
		}
	}
	return found
}

// Repetition returns the count, for_each or enabled of a resource or module call.
func Repetition(node *refgraph.Node) config.Repetition {
	if node.Resource != nil {
		return node.Resource.Repetition
	}
	return node.Module.Call.Repetition
}

// FileIn returns the file of a module that new blocks go to: the one with a customary name, or else the first that can be edited.
func FileIn(d *draft.Draft, m *config.Module, customary string) string {
	if m == nil {
		return ""
	}
	for _, name := range []string{path.Join(m.Dir, customary), path.Join(m.Dir, "main.tf")} {
		if slices.Contains(m.Files, name) {
			return name
		}
	}
	if i := slices.IndexFunc(m.Files, func(name string) bool { return d.CanEdit(name) && !strings.Contains(name, "override.") }); i >= 0 {
		return m.Files[i]
	}
	return path.Join(m.Dir, customary)
}

// AddBelow adds blocks to a module, below the resource there that is a node, or the module call that holds it.
func AddBelow(d *draft.Draft, in *refgraph.Module, node *refgraph.Node, blocks string) {
	switch node, _ = NameIn(in, node); {
	case !d.CanEdit(node.Range.Filename):
		d.Append(FileIn(d, in.Module, "moved.tf"), blocks)
	case node.Resource != nil:
		d.AddAfter(node.Resource.Whole, blocks)
	default:
		d.AddAfter(node.Module.Call.Whole, blocks)
	}
}

// FreeName returns name, with a number after it if it is taken.
func FreeName(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	return free
}
