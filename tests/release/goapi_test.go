package release_test

import (
	"fmt"
	"go/format"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

const modulePath = "github.com/plangraph/plangraph"

var publicPackages = []string{"./engine", "./engine/wire", "./hostrunner", "./hostrunner/httpapi", "./hostrunner/plantest"}

// versionConstants are the constants whose value may differ from one release to the next.
var versionConstants = []string{"./engine.Version", "./engine/wire.FormatVersion"}

// recordGoAPI writes the exported declarations as a Go module whose functions have no bodies.
// Go source stays readable by every later toolchain, which apidiff's own export data does not.
func recordGoAPI(t *testing.T, release *checkout) []byte {
	api := loadGo(t, release.dir, publicPackages...)
	archive := &txtar.Archive{Files: []txtar.File{{Name: "go.mod", Data: []byte("module " + modulePath + "\n\ngo 1.26.0\n")}}}
	for _, pkg := range api.Packages {
		name := strings.TrimPrefix(pkg.Path(), modulePath+"/") + "/api.go"
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: must(format.Source(declarations(pkg)))(t)})
	}
	if changes := apidiff.ModuleChanges(loadGo(t, unpack(t, archive), "./..."), api).Changes; len(changes) > 0 {
		t.Fatalf("the record differs from the API that it was made from: %v", changes)
	}
	return txtar.Format(archive)
}

func checkGoAPI(t *testing.T, record []byte, today *checkout) {
	released := loadGo(t, unpack(t, txtar.Parse(record)), "./...")
	for _, change := range apidiff.ModuleChanges(released, loadGo(t, today.dir, publicPackages...)).Changes {
		name, _, _ := strings.Cut(change.Message, ": value changed ")
		if !change.Compatible && !slices.Contains(versionConstants, name) {
			t.Error(change.Message)
		}
	}
}

// loadGo type-checks packages from source.
func loadGo(t *testing.T, dir string, patterns ...string) *apidiff.Module {
	t.Helper()
	loaded := must(packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports | packages.NeedDeps,
		Dir:  dir,
		Env:  append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS=", "GOWORK=off"),
	}, patterns...))(t)
	if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		t.Fatalf("cannot load %s in %s", patterns, dir)
	}
	module := &apidiff.Module{Path: modulePath}
	for _, pkg := range loaded {
		module.Packages = append(module.Packages, pkg.Types)
	}
	slices.SortFunc(module.Packages, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	return module
}

// declarations returns a Go file that declares what a package exports.
func declarations(pkg *types.Package) []byte {
	var imports []string
	qualify := func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		imports = append(imports, fmt.Sprintf("import %q", other.Path()))
		return other.Name()
	}
	var body strings.Builder
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			body.WriteString(declaration(object, qualify) + "\n")
		}
	}
	return fmt.Appendf(nil, "package %s\n\n%s\n%s", pkg.Name(), joinLines(imports), &body)
}

func declaration(object types.Object, qualify types.Qualifier) string {
	switch object := object.(type) {
	case *types.Const:
		if basic, ok := object.Type().(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
			return fmt.Sprintf("const %s = %s", object.Name(), object.Val().ExactString())
		}
		return types.ObjectString(object, qualify) + " = " + object.Val().ExactString()
	case *types.Func:
		receiver, signature := "", object.Signature()
		if signature.Recv() != nil {
			receiver = "(" + types.TypeString(signature.Recv().Type(), qualify) + ") "
		}
		return "func " + receiver + object.Name() + strings.TrimPrefix(types.TypeString(signature, qualify), "func") + " { panic(0) }"
	case *types.TypeName:
		if named, ok := object.Type().(*types.Named); ok {
			text := "type " + object.Name() + " " + underlying(named, qualify)
			for method := range named.Methods() {
				if method.Exported() {
					text += "\n" + declaration(method, qualify)
				}
			}
			return text
		}
	}
	return types.ObjectString(object, qualify)
}

// underlying writes a type's definition. A struct's unexported fields become one blank field,
// which keeps the only thing that callers can tell about them: whether the struct works with ==.
func underlying(named *types.Named, qualify types.Qualifier) string {
	structure, ok := named.Underlying().(*types.Struct)
	if !ok {
		return types.TypeString(named.Underlying(), qualify)
	}
	fields, blank := "", ""
	for field := range structure.Fields() {
		switch {
		case !field.Exported():
			if !types.Comparable(field.Type()) {
				blank = "_ func()\n"
			}
		case field.Embedded():
			fields += types.TypeString(field.Type(), qualify) + "\n"
		default:
			fields += field.Name() + " " + types.TypeString(field.Type(), qualify) + "\n"
		}
	}
	return "struct {\n" + fields + blank + "}"
}
