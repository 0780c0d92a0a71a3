package facts

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
)

//go:embed data/*.json data/behaviour/*.json
var data embed.FS

// folders hold the built-in files: the tables of arguments, and the partial files about how each API behaves, which override them.
var folders = []string{"data", "data/behaviour"}

// embedded maps each provider name to a function that parses its files once. The first of them describes the provider.
// The files are validated by the tests and not at run time, so a failure here is a bug.
var embedded = sync.OnceValue(func() map[string]func() []*file {
	loaders := map[string]func() []*file{}
	for provider, names := range embeddedNames() {
		loaders[provider] = sync.OnceValue(func() []*file {
			var files []*file
			for _, name := range names {
				files = append(files, readEmbedded(name))
			}
			return files
		})
	}
	return loaders
})

// embeddedNames returns the paths of each provider's files.
func embeddedNames() map[string][]string {
	names := map[string][]string{}
	for _, folder := range folders {
		entries, err := data.ReadDir(folder)
		if err != nil {
			panic(fmt.Errorf("listing the built-in facts: %w", err))
		}
		for _, e := range entries {
			if provider, isFile := strings.CutSuffix(e.Name(), ".json"); isFile {
				names[provider] = append(names[provider], folder+"/"+e.Name())
			}
		}
	}
	return names
}

func readEmbedded(name string) *file {
	var f file
	text, err := data.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(text, &f)
	}
	if err != nil {
		panic(fmt.Errorf("reading the built-in facts %s: %w", name, err))
	}
	return &f
}
