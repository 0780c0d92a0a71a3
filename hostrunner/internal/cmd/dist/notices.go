package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesIntroduction = `plangraph's packages include the software below, unmodified. The source of each is published under
the name and version shown, as a Go module or an npm package.

@viz-js/viz includes Graphviz (Eclipse Public License; source and licence at https://graphviz.org)
and Expat (MIT License; source and licence at https://libexpat.github.io).
`

var legalFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

// component is a third-party library that plangraph ships.
type component struct {
	dir string
	// declared is the licence named in an npm package's package.json. It is used when the package has no licence file.
	declared string
}

// notices returns the licences of everything that is linked into a binary or the module, or bundled into the site.
func notices(platforms []string) ([]byte, error) {
	goRoot, err := output(exec.Command("go", "env", "GOROOT"))
	if err != nil {
		return nil, err
	}
	components := map[string]component{"The Go standard library": {dir: goRoot, declared: "BSD-3-Clause"}}
	if err := addGoModules(components, "wasip1/wasm", "./wasm"); err != nil {
		return nil, err
	}
	for _, platform := range platforms {
		if err := addGoModules(components, platform, commandPackage); err != nil {
			return nil, err
		}
	}
	if err := addSitePackages(components); err != nil {
		return nil, err
	}

	text := bytes.NewBufferString(noticesIntroduction)
	for _, name := range slices.Sorted(maps.Keys(components)) {
		licence, err := components[name].licence()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(text, "\n%s\n%s\n\n%s\n", strings.Repeat("=", 80), name, licence)
	}
	return text.Bytes(), nil
}

func addGoModules(components map[string]component, platform, pkg string) error {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	list, err := output(goCommand(platform, "list", "-deps", "-f", format, pkg))
	for line := range strings.SplitSeq(list, "\n") {
		if name, dir, found := strings.Cut(line, "\t"); found {
			components[name] = component{dir: dir}
		}
	}
	return err
}

func addSitePackages(components map[string]component) error {
	list, err := output(exec.Command("npm", "--prefix", "site", "query", ":root .prod"))
	if err != nil {
		return err
	}
	var packages []struct{ Name, Version, Path, License string }
	if err := json.Unmarshal([]byte(list), &packages); err != nil {
		return err
	}
	for _, p := range packages {
		components[p.Name+" "+p.Version] = component{dir: p.Path, declared: p.License}
	}
	return nil
}

func (c component) licence() ([]byte, error) {
	entries, err := os.ReadDir(c.dir)
	if err != nil {
		return nil, err
	}
	var texts [][]byte
	for _, entry := range entries {
		if entry.IsDir() || !legalFile.MatchString(entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(c.dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		texts = append(texts, bytes.TrimSpace(text))
	}
	switch {
	case len(texts) > 0:
		return bytes.Join(texts, []byte("\n\n")), nil
	case c.declared != "":
		return []byte("Licence: " + c.declared), nil
	}
	return nil, fmt.Errorf("no licence in %s", c.dir)
}
