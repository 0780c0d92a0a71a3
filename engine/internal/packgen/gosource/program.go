// Package gosource parses a provider's Go source, and finds its declarations by name. It never builds or type-checks it.
package gosource

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Program is the packages of one module, and the few vendored ones that schemas are made from.
type Program struct {
	// Module is the module's path.
	Module string
	// Problems lists the files that could not be read or parsed.
	Problems []error
	tree     Tree
	packages map[string]*Package
	own      []string
}

// Package is the top-level declarations of one package.
type Package struct {
	Path, Name string
	// Decls holds functions, variables, constants and types by name, and methods as "Type.Method".
	Decls map[string]*Decl
	// Inits holds what runs when the package is loaded: init functions, and the values of variables named "_".
	Inits []*Decl
	files []string
	// byImports holds the files of an index by the text of their imports, which many of them share.
	byImports map[string]*File
}

// Decl is one declaration. Exactly one of Func, Type and Spec is set.
type Decl struct {
	File *File
	Name string
	Func *ast.FuncDecl
	Type *ast.TypeSpec
	// Spec declares a variable or a constant at position Index of its names. A constant that repeats the expression
	// before it has that earlier Spec, and its own Iota.
	Spec        *ast.ValueSpec
	Index, Iota int
}

// File resolves the names of imports.
type File struct {
	Package *Package
	program *Program
	imports []*ast.ImportSpec
	byName  map[string]string
}

var (
	moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
	// notProduct matches the folders of tests, tools and examples, which may define providers of their own.
	notProduct = regexp.MustCompile(`(^|/)(\.[^/]+|_[^/]+|testdata|examples?|tools?|scripts?|acctests?|acceptance|tests?|testacc|testutils?|testhelpers?|testing|integrationtest|sweep|sweeper|generate)/`)
	// usefulVendored matches the vendored files that hold schema helpers, or constants that defaults name.
	usefulVendored = regexp.MustCompile(`/go-azure-helpers/(resourcemanager|framework|lang)/|/go-azure-sdk/.*/constants\.go$`)
	versionSuffix  = regexp.MustCompile(`[/.]v\d+$`)
)

// Load lists a tree's packages. Each is parsed when it is first asked for.
func Load(tree Tree) (*Program, error) {
	p := &Program{tree: tree, packages: map[string]*Package{}}
	names := tree.Names()
	root, suffix, err := p.findModule(names)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		inRoot, ok := strings.CutPrefix(name, root)
		if !ok || !strings.HasSuffix(name, suffix) || strings.HasSuffix(name, "_test.go") {
			continue
		}
		importPath, vendored := strings.CutPrefix(path.Dir(inRoot), "vendor/")
		if vendored && !usefulVendored.MatchString(name) {
			continue
		}
		if !vendored {
			importPath = path.Join(p.Module, importPath)
		}
		if p.packages[importPath] == nil {
			p.packages[importPath] = &Package{Path: importPath}
			if !vendored && !notProduct.MatchString(inRoot) {
				p.own = append(p.own, importPath)
			}
		}
		p.packages[importPath].files = append(p.packages[importPath].files, name)
	}
	slices.Sort(p.own)
	return p, nil
}

// findModule sets p.Module, and returns the folder of the module's root and the suffix of its source files.
func (p *Program) findModule(names []string) (root, suffix string, err error) {
	if i := slices.IndexFunc(names, isIndexFile); i >= 0 {
		texts, err := p.tree.Read(names[i])
		if err != nil {
			return "", "", err
		}
		p.Module = indexModule(names[i], texts[0])
		return indexRoot, indexSuffix, nil
	}
	if !slices.Contains(names, "go.mod") {
		return "", "", errors.New("the source has no go.mod")
	}
	texts, err := p.tree.Read("go.mod")
	if err != nil {
		return "", "", err
	}
	match := moduleLine.FindSubmatch(texts[0])
	if match == nil {
		return "", "", errors.New("go.mod names no module")
	}
	p.Module = string(match[1])
	return "", ".go", nil
}

// Own returns the module's packages in order of path, without those of its tests and tools.
func (p *Program) Own() []*Package {
	packages := make([]*Package, len(p.own))
	for i, importPath := range p.own {
		packages[i] = p.Package(importPath)
	}
	return packages
}

// Package returns the package at an import path, or nil if its source is not at hand.
func (p *Program) Package(importPath string) *Package {
	pkg := p.packages[importPath]
	if pkg == nil || pkg.Decls != nil {
		return pkg
	}
	pkg.Decls, pkg.byImports = map[string]*Decl{}, map[string]*File{}
	texts, err := p.tree.Read(pkg.files...)
	if err != nil {
		p.Problems = append(p.Problems, err)
	}
	for i, text := range texts {
		if err := p.parse(pkg, pkg.files[i], text); err != nil {
			p.Problems = append(p.Problems, err)
		}
	}
	return pkg
}

var ignoredFile = regexp.MustCompile(`\n//go:build (ignore|generate|tools|sweep|windows)\n`)

// parse adds a file's declarations to its package, unless a normal build leaves the file out.
func (p *Program) parse(pkg *Package, name string, text []byte) error {
	switch {
	case text == nil:
		return fmt.Errorf("the repository lacks the contents of %s", name)
	case isIndexFile(name):
		return p.parseIndexFile(pkg, name, string(text))
	case ignoredFile.MatchString("\n" + string(text[:min(len(text), 500)])):
		return nil
	}
	parsed, err := parseGo(name, text)
	if err == nil {
		pkg.add(parsed, &File{Package: pkg, program: p, imports: parsed.Imports})
	}
	return err
}

func parseGo(name string, text any) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
}

func (pkg *Package) add(parsed *ast.File, file *File) {
	pkg.Name = parsed.Name.Name
	for _, decl := range parsed.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			d := &Decl{File: file, Name: decl.Name.Name, Func: decl}
			if decl.Recv != nil && len(decl.Recv.List) == 1 {
				d.Name = BaseName(decl.Recv.List[0].Type) + "." + d.Name
			}
			if d.Name == "init" {
				pkg.Inits = append(pkg.Inits, d)
			} else {
				pkg.Decls[d.Name] = d
			}
		case *ast.GenDecl:
			pkg.addSpecs(decl, file)
		}
	}
}

func (pkg *Package) addSpecs(decl *ast.GenDecl, file *File) {
	var valued *ast.ValueSpec
	for i, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			pkg.Decls[spec.Name.Name] = &Decl{File: file, Name: spec.Name.Name, Type: spec}
		case *ast.ValueSpec:
			if decl.Tok == token.VAR || len(spec.Values) > 0 || valued == nil {
				valued = spec
			}
			for j, name := range spec.Names {
				d := &Decl{File: file, Name: name.Name, Spec: valued, Index: j, Iota: i}
				if d.Name == "_" {
					pkg.Inits = append(pkg.Inits, d)
				} else {
					pkg.Decls[d.Name] = d
				}
			}
		}
	}
}

// BaseName returns the name of a type without its pointer, package and type arguments: "T" for *p.T[U].
func BaseName(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return BaseName(e.X)
	case *ast.IndexExpr:
		return BaseName(e.X)
	case *ast.IndexListExpr:
		return BaseName(e.X)
	}
	return ""
}

// Import returns the path of the package that the file knows by a name, or "".
func (f *File) Import(name string) string {
	if f.byName == nil {
		f.byName = map[string]string{}
		for _, spec := range f.imports {
			importPath := strings.Trim(spec.Path.Value, `"`)
			known := path.Base(versionSuffix.ReplaceAllString(importPath, ""))
			if spec.Name != nil {
				known = spec.Name.Name
			} else if strings.HasPrefix(importPath, f.program.Module) && f.program.Package(importPath) != nil {
				known = f.program.Package(importPath).Name
			}
			f.byName[known] = importPath
		}
	}
	return f.byName[name]
}

// FinalResult returns the type of a function's first result, looking through results that are functions. It may be nil.
func FinalResult(fn *ast.FuncType) ast.Expr {
	if fn.Results == nil || len(fn.Results.List) == 0 {
		return nil
	}
	if inner, ok := fn.Results.List[0].Type.(*ast.FuncType); ok {
		return FinalResult(inner)
	}
	return fn.Results.List[0].Type
}
