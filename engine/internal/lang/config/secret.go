package config

import "github.com/hashicorp/hcl/v2"

// Secrets returns the source ranges that may spell out the value of a sensitive or ephemeral variable: its default, and
// the module argument that sets it.
func (tree *Tree) Secrets() []hcl.Range {
	if tree.Module == nil {
		return nil
	}
	var ranges []hcl.Range
	for _, v := range tree.Variables {
		if !v.Sensitive && !v.Ephemeral {
			continue
		}
		if v.Default != nil {
			ranges = append(ranges, v.Default.Range())
		}
		for i := 0; tree.Call != nil && i < len(tree.Call.Arguments); i++ {
			if argument := tree.Call.Arguments[i]; argument.Name == v.Name {
				ranges = append(ranges, argument.Range)
			}
		}
	}
	for _, child := range tree.Children {
		ranges = append(ranges, child.Secrets()...)
	}
	return ranges
}
