// Command wiregen prints the TypeScript declarations of package wire.
//
//	go run ./jsbridge/wiregen engine/wire > jsbridge/src/wire.ts
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

// customJSON holds the types whose JSON form is set by their methods.
var customJSON = map[string]string{
	"Content":  "string | Uint8Array | { base64: string }",
	"Document": "Content | object",
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: wiregen DIR")
	}
	text, err := generate(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
}

func generate(dir string) (string, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return "", err
	}
	var types []*ast.GenDecl
	members := map[string][]string{}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return "", err
		}
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.TYPE {
				types = append(types, decl)
			} else if ok && decl.Tok == token.CONST {
				addMembers(members, decl)
			}
		}
	}

	var out strings.Builder
	out.WriteString("// Code generated from engine/wire by `make generate`. DO NOT EDIT.\n")
	for _, decl := range types {
		for _, spec := range decl.Specs {
			if spec := spec.(*ast.TypeSpec); spec.Name.IsExported() {
				out.WriteString("\n" + comment(decl.Doc, "") + declaration(spec, members[spec.Name.Name]))
			}
		}
	}
	return out.String(), nil
}

// addMembers records the literals of typed constants under their type's name.
func addMembers(members map[string][]string, decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		name, typed := spec.Type.(*ast.Ident)
		for _, value := range spec.Values {
			if literal, ok := value.(*ast.BasicLit); ok && typed {
				members[name.Name] = append(members[name.Name], literal.Value)
			}
		}
	}
}

func declaration(spec *ast.TypeSpec, members []string) string {
	name := spec.Name.Name
	if object, ok := spec.Type.(*ast.StructType); ok {
		return "export interface " + name + fields(object)
	}
	definition, custom := customJSON[name]
	switch {
	case custom:
	case len(members) > 0:
		definition = strings.Join(members, " | ")
	default:
		definition = typeName(spec.Type)
	}
	return fmt.Sprintf("export type %s = %s;\n", name, definition)
}

func fields(object *ast.StructType) string {
	var extends, body string
	for _, field := range object.Fields.List {
		if len(field.Names) == 0 {
			extends = " extends " + typeName(field.Type)
		}
		if field.Tag == nil {
			continue
		}
		tag := reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json")
		name, options, _ := strings.Cut(tag, ",")
		if name == "-" {
			continue
		}
		if strings.Contains(options, "omit") {
			name += "?"
		}
		body += fmt.Sprintf("%s  %s: %s;\n", comment(field.Doc, "  "), name, typeName(field.Type))
	}
	return extends + " {\n" + body + "}\n"
}

func typeName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return typeName(expr.X)
	case *ast.ArrayType:
		return typeName(expr.Elt) + "[]"
	case *ast.MapType:
		record := fmt.Sprintf("Record<%s, %s>", typeName(expr.Key), typeName(expr.Value))
		if typeName(expr.Key) == "string" {
			return record
		}
		return "Partial<" + record + ">"
	case *ast.Ident:
		switch expr.Name {
		case "bool":
			return "boolean"
		case "int", "int64", "float64":
			return "number"
		}
		return expr.Name
	}
	return "unknown"
}

func comment(doc *ast.CommentGroup, indent string) string {
	lines := strings.Split(strings.TrimSpace(doc.Text()), "\n")
	switch {
	case doc == nil:
		return ""
	case len(lines) == 1:
		return indent + "/** " + lines[0] + " */\n"
	}
	lead := "\n" + indent + " * "
	return indent + "/**" + lead + strings.Join(lines, lead) + "\n" + indent + " */\n"
}
