package release_test

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"testing"
)

// listJSONFields lists the JSON members of every struct in package wire: the request, the protocol and the result.
// The values of their enumerations are constants, which checkGoAPI covers.
func listJSONFields(t *testing.T, c *checkout) []string {
	var lines []string
	scope := loadGo(t, c.dir, "./engine/wire").Packages[0].Scope()
	for _, name := range scope.Names() {
		if object, ok := scope.Lookup(name).(*types.TypeName); ok && object.Exported() {
			lines = append(lines, members(name, object.Type())...)
		}
	}
	return lines
}

func members(owner string, typ types.Type) (lines []string) {
	structure, ok := typ.Underlying().(*types.Struct)
	for i := 0; ok && i < structure.NumFields(); i++ {
		field := structure.Field(i)
		name, options, _ := strings.Cut(reflect.StructTag(structure.Tag(i)).Get("json"), ",")
		switch {
		case field.Embedded() && name == "":
			lines = append(lines, members(owner, field.Type())...)
		case field.Exported() && name != "-":
			member := owner + "." + cmp.Or(name, field.Name())
			typeName := types.TypeString(field.Type(), func(*types.Package) string { return "" })
			lines = append(lines, fmt.Sprintf("%s is the field %s %s", member, field.Name(), typeName))
			if !strings.Contains(options, "omit") {
				lines = append(lines, member+" is never left out")
			}
		}
	}
	return lines
}
