package engine

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

// wireConstants returns the values of the string constants of one type in package wire.
func wireConstants(t *testing.T, typeName string) []string {
	t.Helper()
	paths, _ := filepath.Glob("wire/*.go")
	var values []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok {
				if name, ok := spec.Type.(*ast.Ident); ok && name.Name == typeName {
					values = append(values, strings.Trim(spec.Values[0].(*ast.BasicLit).Value, `"`))
				}
			}
		}
	}
	return slices.Sorted(slices.Values(values))
}

func TestEveryFormatHasOneRow(t *testing.T) {
	var rows []string
	for _, f := range formats {
		if rows = append(rows, string(f.name)); f.mediaType == "" || len(f.renderers) == 0 {
			t.Errorf("the row of %s lacks a media type or a renderer", f.name)
		}
	}
	if slices.Sort(rows); !slices.Equal(rows, wireConstants(t, "Format")) {
		t.Errorf("the table has %v, and package wire has %v", rows, wireConstants(t, "Format"))
	}
}

func TestEachOperationAnswersInItsFormatsAlone(t *testing.T) {
	names := wireConstants(t, "Operation")
	if len(names) != len(operations) {
		t.Errorf("the table has %d operations, and package wire has %v", len(operations), names)
	}
	request := &wire.Request{Files: map[string]wire.Content{"main.tf": []byte(`resource "terraform_data" "a" {}`)}}
	for _, name := range names {
		op := wire.Operation(name)
		if len(Formats(op)) == 0 {
			t.Errorf("%s has no format", op)
		}
		for _, f := range formats {
			reply := new(Session).Do(wire.Call{
				Op: op, Format: f.name, Request: request, Question: wire.Question{A: "terraform_data.a"}, Graph: &wire.Graph{}, Text: "a=1",
			})
			if !slices.Contains(Formats(op), f.name) {
				if reply.Status != wire.StatusBadRequest {
					t.Errorf("%s as %s: got %s, want a bad request", op, f.name, reply.Status)
				}
			} else if reply.Status != wire.StatusOK || reply.MediaType != f.mediaType || len(reply.Body) == 0 {
				t.Errorf("%s as %s: got %s %q, with %d bytes of %s", op, f.name, reply.Status, reply.Message, len(reply.Body), reply.MediaType)
			}
		}
	}
}
