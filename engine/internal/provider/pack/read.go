package pack

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

// maxInflatedBytes bounds the table of contents and each chunk, so that a damaged pack cannot use up the memory.
const maxInflatedBytes = 8 << 20

var errCutShort = errors.New("the pack is cut short")

// Pack is an open pack file. It is safe for concurrent use. What it returns is shared, and must not be changed.
type Pack struct {
	Header
	resources, dataSources []string
	// types decodes each type once. It is in the order of resources and then dataSources.
	types []func() (*Type, error)
}

// Open reads a pack's table of contents. It keeps data, which must not change afterwards.
func Open(data []byte) (*Pack, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	switch {
	case !ok && bytes.HasPrefix(data, []byte(magicPrefix)):
		return nil, errors.New("the pack is not in format " + formatVersion + ", which this release of plangraph reads")
	case !ok:
		return nil, errors.New("the file is not a provider pack")
	case len(rest) < 4 || uint64(binary.BigEndian.Uint32(rest)) > uint64(len(rest)-4):
		return nil, errCutShort
	}
	end := 4 + int(binary.BigEndian.Uint32(rest))
	var table contents
	text, err := inflate(rest[4:end])
	if err == nil {
		err = json.Unmarshal(text, &table)
	}
	if err != nil {
		return nil, fmt.Errorf("the pack's table of contents is damaged: %w", err)
	}

	p := &Pack{Header: table.Header, resources: table.Resources, dataSources: table.DataSources}
	names, rest := slices.Concat(p.resources, p.dataSources), rest[end:]
	for _, c := range table.Chunks {
		if c.Bytes < 0 || c.Bytes > len(rest) || c.Types < 0 || c.Types > len(names) {
			return nil, errCutShort
		}
		p.addChunk(names[:c.Types], rest[:c.Bytes])
		names, rest = names[c.Types:], rest[c.Bytes:]
	}
	if len(names) > 0 {
		return nil, errCutShort
	}
	return p, nil
}

func (p *Pack) addChunk(names []string, packed []byte) {
	chunkLines := sync.OnceValues(func() ([][]byte, error) {
		text, err := inflate(packed)
		lines := bytes.SplitN(text, []byte("\n"), len(names))
		if err == nil && len(lines) < len(names) {
			err = errCutShort
		}
		return lines, err
	})
	for i, name := range names {
		p.types = append(p.types, sync.OnceValues(func() (*Type, error) {
			lines, err := chunkLines()
			if err != nil {
				return nil, err
			}
			return decodeType(name, lines[i])
		}))
	}
}

func inflate(packed []byte) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), maxInflatedBytes+1))
	if len(text) > maxInflatedBytes {
		return nil, fmt.Errorf("a part is larger than %d bytes", maxInflatedBytes)
	}
	return text, err
}

// Resources returns the names of the resource types, sorted.
func (p *Pack) Resources() []string { return p.resources }

// DataSources returns the names of the data source types, sorted.
func (p *Pack) DataSources() []string { return p.dataSources }

// Resource returns a resource type, or nil if the pack has none of that name. An error means that the pack is damaged.
func (p *Pack) Resource(name string) (*Type, error) { return p.find(p.resources, 0, name) }

// DataSource is like [Pack.Resource], for a data source type.
func (p *Pack) DataSource(name string) (*Type, error) {
	return p.find(p.dataSources, len(p.resources), name)
}

func (p *Pack) find(names []string, first int, name string) (*Type, error) {
	i, found := slices.BinarySearch(names, name)
	if !found {
		return nil, nil
	}
	t, err := p.types[first+i]()
	if err != nil {
		return nil, fmt.Errorf("the pack's entry for %s is damaged: %w", name, err)
	}
	return t, nil
}
