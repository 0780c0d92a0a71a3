// Package extract reads the facts about a provider's types from its Go source.
//
// It knows how the plugin SDK and the plugin framework turn a schema into a plan. Package interp follows the provider's
// own code. Whatever cannot be followed is left unknown.
package extract

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/gosource"
	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// These bound the expressions that are evaluated for a whole provider, for one schema, and for one other function.
const (
	providerFuel = 400_000_000
	schemaFuel   = 50_000_000
	functionFuel = 1_000_000
)

// Provider is what was read from a provider's source.
type Provider struct {
	Resources, DataSources Types
	// Notes says what could not be read.
	Notes []string
}

// Types is the resource types or the data source types of a provider.
type Types struct {
	ByName map[string]*pack.Type
	// Complete reports that every list of types that the provider registers was read to its end.
	Complete bool
}

// Sorted returns the types in order of name.
func (t Types) Sorted() []*pack.Type {
	var types []*pack.Type
	for _, name := range slices.Sorted(maps.Keys(t.ByName)) {
		types = append(types, t.ByName[name])
	}
	return types
}

type reader struct {
	*interp.Interp
	Provider
	// prefix is the provider's name, for when its code does not give one.
	prefix string
}

// Read returns the types that a provider registers. prefix is its name, such as "aws".
func Read(program *gosource.Program, prefix string) Provider {
	r := &reader{Interp: interp.New(program), prefix: prefix}
	r.Resources = Types{ByName: map[string]*pack.Type{}, Complete: true}
	r.DataSources = Types{ByName: map[string]*pack.Type{}, Complete: true}
	r.Model = r.schemaModel()
	r.discover(program.Own())
	for _, problem := range program.Problems {
		r.note("%v", problem)
	}
	return r.Provider
}

func (r *reader) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// schemaModel stands in for the helpers of other modules that schemas are built with.
func (r *reader) schemaModel() interp.Model {
	return interp.Model{
		Constant: awsConstant,
		Call: func(name string, args interp.Args) (interp.Value, bool) {
			if isSDK(name) && strings.HasSuffix(name, "schema.DefaultTimeout") {
				return args.At(0), true
			}
			if strings.HasSuffix(name, "/common.CheckForEnabledServices") {
				return true, true // The oci provider registers every service unless its environment lists some.
			}
			return r.customDiffHelper(name, args)
		},
		Interface: func(name string) (string, bool) {
			_, method, ok := strings.Cut(name, "/terraform-plugin-framework/resource.ResourceWith")
			return method, ok && method == "ModifyPlan"
		},
		Method: func(receiver interp.Value, name string, _ interp.Args) (interp.Value, bool) {
			switch {
			case name == "HasError":
				return false, true
			case name == "Interface" && reflected(receiver) != nil:
				return reflected(receiver), true
			case name == "SchemaMap" && interp.AsStruct(receiver) != nil:
				return r.sdkSchemaMap(interp.AsStruct(receiver)), true
			}
			return nil, false
		},
	}
}

// reflected returns x for reflect.New(reflect.ValueOf(x).Elem().Type()), with which a provider copies a resource. Otherwise it returns nil.
func reflected(v interp.Value) interp.Value {
	for {
		t, ok := v.(*interp.Term)
		if !ok || len(t.Args) != 1 || !slices.Contains([]string{"reflect.New", "Type", "Elem", "reflect.ValueOf"}, t.Name) {
			return nil
		}
		if v = t.Args[0]; t.Name == "reflect.ValueOf" {
			return v
		}
	}
}

// runWith runs f with a model that is asked before the present one.
func (r *reader) runWith(model interp.Model, fuel int, f func()) (finished bool) {
	outer := r.Model
	defer func() { r.Model = outer }()
	r.Model.Escape = model.Escape
	if model.Call != nil {
		r.Model.Call = func(name string, args interp.Args) (interp.Value, bool) {
			if result, ok := model.Call(name, args); ok {
				return result, true
			}
			return outer.Call(name, args)
		}
	}
	r.Model.Method = func(receiver interp.Value, name string, args interp.Args) (interp.Value, bool) {
		if result, ok := model.Method(receiver, name, args); ok {
			return result, true
		}
		return outer.Method(receiver, name, args)
	}
	return r.Run(fuel, f)
}

func isSDK(name string) bool {
	return strings.Contains(name, "/terraform-plugin-sdk/") || strings.Contains(name, "/hashicorp/terraform/helper/")
}

// shortName returns "Name" for "PACKAGE.Name".
func shortName(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// term returns v if it is a Term with the given Op, and otherwise nil.
func term(v interp.Value, op string) *interp.Term {
	if t, ok := v.(*interp.Term); ok && t.Op == op {
		return t
	}
	return nil
}

// nameOf returns the short name of a declaration whose source is not at hand, or "".
func nameOf(v interp.Value) string {
	if t := term(v, interp.OpName); t != nil {
		return shortName(t.Name)
	}
	return ""
}
