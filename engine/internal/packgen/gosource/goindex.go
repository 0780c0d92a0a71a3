package gosource

import (
	"bytes"
	"path"
	"strings"
)

// An index is a copy of a module that is split into one file for each declaration, such as
// index/internal/service/sqs/func.resourceQueue.goindex. A file's package clause holds the whole import path, and a
// declaration that stood in a group lacks its keyword.
const (
	indexRoot   = "index/"
	indexSuffix = ".goindex"
)

func isIndexFile(name string) bool {
	return strings.HasPrefix(name, indexRoot) && strings.HasSuffix(name, indexSuffix)
}

// indexModule returns the path of the module that an index file came from.
func indexModule(name string, text []byte) string {
	clause, _, _ := bytes.Cut(text, []byte("\n"))
	importPath := strings.TrimPrefix(string(clause), "package ")
	return strings.TrimSuffix(importPath, "/"+path.Dir(strings.TrimPrefix(name, indexRoot)))
}

func (p *Program) parseIndexFile(pkg *Package, name, text string) error {
	clause := "package " + strings.ReplaceAll(path.Base(path.Dir(name)), "-", "_") + "\n"
	_, body, _ := strings.Cut(text, "\n")
	imports := ""
	if strings.HasPrefix(body, "import (") {
		imports, body, _ = strings.Cut(body, ")\n")
		imports += ")\n"
	} else if strings.HasPrefix(body, "import ") {
		imports, body, _ = strings.Cut(body, "\n")
	}
	keyword, _, _ := strings.Cut(path.Base(name), ".")
	first, _, _ := strings.Cut(strings.TrimSpace(body), " ")
	if (keyword == "var" || keyword == "type") && first != keyword && first != "const" {
		if code, _, _ := strings.Cut(body, "//"); keyword == "var" && (len(strings.Fields(code)) == 1 || strings.Contains(code, "iota")) {
			return nil // The constant's value came from its place in a group, which the index has lost.
		}
		body = keyword + " (\n" + body + "\n)\n"
	}
	if pkg.byImports[imports] == nil {
		parsed, err := parseGo(name, clause+imports)
		if err != nil {
			return err
		}
		pkg.byImports[imports] = &File{Package: pkg, program: p, imports: parsed.Imports}
	}
	parsed, err := parseGo(name, clause+body)
	if err == nil {
		pkg.add(parsed, pkg.byImports[imports])
	}
	return err
}
