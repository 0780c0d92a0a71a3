package realtool

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/plangraph/plangraph/tests/scenario"
)

// cacheFormat is a part of each cache key. Raise it when a change to this package alters what a run records.
const cacheFormat = 1

// Cache is a folder that keeps the results of runs, keyed by the tool's release and the inputs.
type Cache string

// Apply returns the cached result of Tool.Apply, and runs it if there is none.
func (c Cache) Apply(ctx context.Context, t Tool, files scenario.Files, args []string) ([]byte, error) {
	return remember(c, []any{"apply", t.Engine, t.Version, files, args}, func() ([]byte, error) {
		return t.Apply(ctx, files, args)
	})
}

// Record returns the cached result of Tool.Record, and runs it if there is none.
func (c Cache) Record(ctx context.Context, t Tool, files scenario.Files, state []byte, args []string) (Run, error) {
	return remember(c, []any{"record", t.Engine, t.Version, files, state, args}, func() (Run, error) {
		return t.Record(ctx, files, state, args)
	})
}

// Plan returns the cached result of Tool.Plan, and runs it if there is none.
func (c Cache) Plan(ctx context.Context, t Tool, before, after scenario.Files) (Planned, error) {
	return remember(c, []any{"plan", t.Engine, t.Version, before, after}, func() (Planned, error) {
		return t.Plan(ctx, before, after)
	})
}

func remember[T any](c Cache, inputs []any, compute func() (T, error)) (value T, err error) {
	key, err := json.Marshal(append(inputs, cacheFormat))
	if err != nil {
		return value, err
	}
	path := filepath.Join(string(c), fmt.Sprintf("%x.json", sha256.Sum256(key)))
	// An entry that was cut short does not parse, and is made again.
	if stored, err := os.ReadFile(path); err == nil && json.Unmarshal(stored, &value) == nil {
		return value, nil
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	stored, err := json.Marshal(value)
	if err != nil {
		return value, err
	}
	return value, scenario.Files{filepath.Base(path): stored}.Write(string(c))
}
