// Package schemajson merges the output of "providers schema -json" into the types that were read from source.
// A schema is exact about names, kinds and flags, and says nothing about what a change does.
package schemajson

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plangraph/plangraph/engine/internal/packgen/extract"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
	"github.com/plangraph/plangraph/engine/internal/provider/schemafile"
)

// Merge corrects what was read from a provider's source by the schema of the same release.
// source is the provider's address as "namespace/type".
func Merge(p *extract.Provider, source string, text []byte) error {
	var schemas tfjson.ProviderSchemas
	if err := json.Unmarshal(text, &schemas); err != nil {
		return fmt.Errorf("the schema is not the output of \"providers schema -json\": %w", err)
	}
	for _, address := range slices.Sorted(maps.Keys(schemas.Schemas)) {
		if strings.HasSuffix("/"+strings.ToLower(address), "/"+source) {
			p.Resources = mergeTypes(p.Resources, schemas.Schemas[address].ResourceSchemas)
			p.DataSources = mergeTypes(p.DataSources, schemas.Schemas[address].DataSourceSchemas)
			return nil
		}
	}
	return fmt.Errorf("the schema has no provider %s", source)
}

func mergeTypes(read extract.Types, schemas map[string]*tfjson.Schema) extract.Types {
	merged := extract.Types{ByName: map[string]*pack.Type{}, Complete: true}
	for name, schema := range schemas {
		t := pack.Type{Name: name}
		if read.ByName[name] != nil {
			t = *read.ByName[name]
		}
		t.Block = schemafile.Merge(t.Block, schema.Block)
		merged.ByName[name] = &t
	}
	return merged
}
