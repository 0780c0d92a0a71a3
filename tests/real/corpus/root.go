package corpus

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

//go:embed roots/*.txtar
var roots embed.FS

// Root is a small root module that calls public modules, with what Terraform planned for it from an empty state.
type Root struct {
	Main []byte
	// Data holds the values of the data sources that decide which instances exist.
	Data      []byte
	Instances []string
	// Order is the order between whole resources, so its addresses have no instance keys.
	Order []scenario.Pair
}

// Roots returns the roots by name.
func Roots() (map[string]Root, error) {
	names, err := fs.Glob(roots, "roots/*.txtar")
	if err != nil {
		return nil, err
	}
	all := map[string]Root{}
	for _, name := range names {
		data, err := roots.ReadFile(name)
		if err != nil {
			return nil, err
		}
		all[strings.TrimSuffix(path.Base(name), ".txtar")] = parseRoot(data)
	}
	return all, nil
}

func parseRoot(data []byte) Root {
	sections := map[string][]byte{}
	for _, file := range txtar.Parse(data).Files {
		sections[file.Name] = file.Data
	}
	root := Root{Main: sections["main.tf"], Data: sections["data.json"]}
	for line := range strings.Lines(string(sections["instances"])) {
		root.Instances = append(root.Instances, strings.TrimSpace(line))
	}
	for line := range strings.Lines(string(sections["order"])) {
		before, after, _ := strings.Cut(strings.TrimSpace(line), " < ")
		root.Order = append(root.Order, scenario.Pair{Before: before, After: after})
	}
	return root
}

// Request returns a request for the root, given the files that Vendor returned.
func (r Root) Request(vendor scenario.Files) wire.Request {
	files := maps.Clone(vendor)
	files["main.tf"] = r.Main
	return wire.Request{Files: files, Options: wire.Options{Data: r.Data, Modules: Sources(".")}}
}
