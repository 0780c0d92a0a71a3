package pack

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// chunkBytes is the size at which a chunk is closed. Larger chunks compress better, and make one type slower to read.
const chunkBytes = 64 << 10

// Encode returns a pack file. The same facts give the same bytes, whatever the order of types and attributes.
func Encode(header Header, resources, dataSources []*Type) ([]byte, error) {
	byName := func(a, b *Type) int { return strings.Compare(a.Name, b.Name) }
	resources = slices.SortedFunc(slices.Values(resources), byName)
	dataSources = slices.SortedFunc(slices.Values(dataSources), byName)
	table := contents{Header: header, Resources: names(resources), DataSources: names(dataSources)}

	var chunks, lines []byte
	types, count := slices.Concat(resources, dataSources), 0
	for i, t := range types {
		line, err := encodeType(t)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Name, err)
		}
		lines, count = append(append(lines, line...), '\n'), count+1
		if len(lines) >= chunkBytes || i == len(types)-1 {
			packed := deflate(lines)
			table.Chunks = append(table.Chunks, chunk{Types: count, Bytes: len(packed)})
			chunks, lines, count = append(chunks, packed...), nil, 0
		}
	}
	text, err := json.Marshal(table)
	if err != nil {
		return nil, err
	}
	packed := deflate(text)
	return slices.Concat(binary.BigEndian.AppendUint32([]byte(magic), uint32(len(packed))), packed, chunks), nil
}

func names(types []*Type) []string {
	list := make([]string, len(types))
	for i, t := range types {
		list[i] = t.Name
	}
	return list
}

// deflate ignores errors, since the level is valid and a bytes.Buffer takes every write.
func deflate(data []byte) []byte {
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, flate.BestCompression)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func encodeType(t *Type) ([]byte, error) {
	table := blockTable{byPointer: map[*Block]int{}, byText: map[string]int{}}
	if _, err := table.add(t.Block); err != nil {
		return nil, err
	}
	return json.Marshal(storedType{Type: t, Blocks: table.blocks})
}

// blockTable lists the distinct blocks of one type, the innermost first.
type blockTable struct {
	blocks    []storedBlock
	byPointer map[*Block]int
	byText    map[string]int
}

// add returns one more than the block's position, or 0 for nil.
func (t *blockTable) add(block *Block) (int, error) {
	if number, done := t.byPointer[block]; done || block == nil {
		return number, nil
	}
	stored := storedBlock{Partial: !block.Complete, Details: map[int]storedDetail{}}
	byName := func(a, b *Attribute) int { return strings.Compare(a.Name, b.Name) }
	for i, a := range slices.SortedFunc(slices.Values(block.Attributes), byName) {
		nested, err := t.add(a.Nested)
		if err != nil {
			return 0, err
		}
		stored.Names, stored.Codes = append(stored.Names, a.Name), append(stored.Codes, code(a))
		if nested > 0 || a.ReplacesWhen != nil || a.Default != nil || a.Link != nil {
			stored.Details[i] = storedDetail{Attribute: *a, Block: nested}
		}
	}
	text, err := json.Marshal(stored)
	if err != nil {
		return 0, err
	}
	if t.byText[string(text)] == 0 {
		t.blocks = append(t.blocks, stored)
		t.byText[string(text)] = len(t.blocks)
	}
	t.byPointer[block] = t.byText[string(text)]
	return t.byPointer[block], nil
}
