package change

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/wire"
)

// MaxSources bounds how many sources or origins of one value are examined.
const MaxSources = 32

// DescribeSources names where the unknown parts of a value come from, such as "aws_vpc.main.id and var.name".
// If some parts are known only after apply, it names only those.
func DescribeSources(v *value.Value) string {
	var names []string
	for _, source := range v.Sources(MaxSources) {
		name := source.Name
		switch {
		case v.HasAfterApply() && !source.AfterApply:
			continue
		case source.Instance != nil && source.Attribute != "":
			name = source.Instance.String() + "." + source.Attribute
		case source.Instance != nil:
			name = source.Instance.String()
		case source.Kind == wire.InputVariable:
			name = "var." + name
		case source.Kind == wire.InputModule:
			name = "the outputs of " + name
		case source.Kind == wire.InputEnvironment:
			name = "the environment variable " + name
		case source.Kind == wire.InputFile:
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

// Locate returns the part of a body that sets a dotted path, and its place. When nothing sets it, the place is fallback.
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

// Sets reports whether the change's block has an argument or a nested block of that name. It is false if there is no block.
func (c *Change) Sets(name string) bool {
	if c.Node.Resource == nil {
		return false
	}
	written, _ := Locate(c.Node.Resource.Body, name, hcl.Range{})
	return len(written.Attributes)+len(written.Blocks) > 0
}
