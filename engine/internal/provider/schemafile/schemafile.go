// Package schemafile reads the output of "providers schema -json". A schema is exact about names, kinds and flags,
// and says nothing about what a change does.
package schemafile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plangraph/plangraph/engine/internal/input/state"
)

// maxDepth bounds the nesting of the JSON, because decoding recurses. Each level of blocks takes three.
const maxDepth = 150

// Is reports whether a file is a schema, and not a facts file: it is an object with the key "provider_schemas".
func Is(text []byte) bool {
	var head struct {
		Schemas json.RawMessage `json:"provider_schemas"`
	}
	return bytes.Contains(text, []byte(`"provider_schemas"`)) && json.Unmarshal(text, &head) == nil && head.Schemas != nil
}

// Read returns each provider's schema by its source address, as "namespace/type".
func Read(text []byte) (map[string]*tfjson.ProviderSchema, error) {
	var file tfjson.ProviderSchemas
	err := checkDepth(text)
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		return nil, fmt.Errorf(`it is not the output of "providers schema -json": %w`, err)
	}
	bySource := map[string]*tfjson.ProviderSchema{}
	for _, address := range slices.Sorted(maps.Keys(file.Schemas)) {
		if schema := file.Schemas[address]; schema != nil {
			bySource[state.ProviderSource(address)] = schema
		}
	}
	return bySource, nil
}

func checkDepth(text []byte) error {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			if depth++; depth > maxDepth {
				return errors.New("it is nested too deeply")
			}
		}
	}
	return nil
}
