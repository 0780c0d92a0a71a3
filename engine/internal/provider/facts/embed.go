package facts

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
)

//go:embed data/*.json
var data embed.FS

// embedded maps each provider name to a function that parses its file once.
// The files are validated by the tests and not at run time, so a failure here is a bug.
var embedded = sync.OnceValue(func() map[string]func() *file {
	entries, err := data.ReadDir("data")
	if err != nil {
		panic(fmt.Errorf("listing the built-in facts: %w", err))
	}
	loaders := make(map[string]func() *file, len(entries))
	for _, e := range entries {
		loaders[strings.TrimSuffix(e.Name(), ".json")] = sync.OnceValue(func() *file { return readEmbedded(e.Name()) })
	}
	return loaders
})

func readEmbedded(name string) *file {
	var f file
	text, err := data.ReadFile("data/" + name)
	if err == nil {
		err = json.Unmarshal(text, &f)
	}
	if err != nil {
		panic(fmt.Errorf("reading the built-in facts %s: %w", name, err))
	}
	return &f
}
