package pack

import (
	"encoding/json"
	"fmt"
)

// A pack file is the line in magic, the length of the table of contents as four big-endian bytes, the table of contents,
// and then the chunks. The table and each chunk are compressed with DEFLATE, each on its own. The table is JSON.
// A chunk has one line of JSON for each of its types.
const (
	magicPrefix = "plangraph pack "
	// formatVersion rises when an older reader would misread a pack. A new JSON field or flag does not raise it.
	formatVersion = "1"
	magic         = magicPrefix + formatVersion + "\n"
)

// contents is a pack's table of contents.
type contents struct {
	Header
	// Resources and DataSources are sorted. The chunks hold the resources and then the data sources, in that order.
	Resources   []string `json:"resources"`
	DataSources []string `json:"data_sources"`
	Chunks      []chunk  `json:"chunks"`
}

// chunk says how many types a chunk holds, and how long it is when compressed.
type chunk struct {
	Types int `json:"types"`
	Bytes int `json:"bytes"`
}

// storedType is a Type as it is written. A block refers only to earlier blocks, and the last is the type's own.
type storedType struct {
	*Type
	Blocks []storedBlock `json:"blocks"`
}

// storedBlock is a Block as it is written. Names and Codes have one element for each attribute.
type storedBlock struct {
	Partial bool     `json:"partial,omitempty"`
	Names   []string `json:"names"`
	Codes   []uint32 `json:"codes"`
	// Details is keyed by position in Names, and has the attributes that a code does not fully describe.
	Details map[int]storedDetail `json:"details,omitempty"`
}

type storedDetail struct {
	Attribute
	// Block is one more than the position of Nested in storedType.Blocks, or 0.
	Block int `json:"block,omitempty"`
}

// code packs an attribute's Effect into 2 bits, its Kind into the next 3, and its Flags into the rest.
func code(a *Attribute) uint32 {
	return uint32(a.Effect) | uint32(a.Kind)<<2 | uint32(a.Flags)<<5
}

func (a *Attribute) setCode(code uint32) {
	a.Effect, a.Kind, a.Flags = Effect(code&3), Kind(code>>2&7), Flags(code>>5)
}

func decodeType(name string, line []byte) (*Type, error) {
	stored := storedType{Type: &Type{Name: name}}
	if err := json.Unmarshal(line, &stored); err != nil {
		return nil, err
	}
	stored.Block = &Block{}
	var blocks []*Block
	for _, s := range stored.Blocks {
		if len(s.Names) != len(s.Codes) {
			return nil, fmt.Errorf("a block has %d names and %d codes", len(s.Names), len(s.Codes))
		}
		block := &Block{Complete: !s.Partial}
		for i, name := range s.Names {
			detail := s.Details[i]
			if detail.Block < 0 || detail.Block > len(blocks) {
				return nil, fmt.Errorf("%s refers to a block that does not precede it", name)
			}
			a := &detail.Attribute
			a.Name = name
			a.setCode(s.Codes[i])
			if detail.Block > 0 {
				a.Nested = blocks[detail.Block-1]
			}
			block.Attributes = append(block.Attributes, a)
		}
		blocks, stored.Block = append(blocks, block), block
	}
	return stored.Type, nil
}
