package extract

import (
	"cmp"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/gosource"
	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// discover finds the places where a provider registers its types, and reads each type.
func (r *reader) discover(packages []*gosource.Package) {
	var sdk, framework, services []*gosource.Decl
	for _, pkg := range packages {
		if !r.Start(pkg) {
			r.incomplete("an init function of " + pkg.Path)
		}
		for _, name := range slices.Sorted(maps.Keys(pkg.Decls)) {
			decl := pkg.Decls[name]
			has := func(method string) bool { return decl.Type != nil && pkg.Decls[name+"."+method] != nil }
			switch {
			case has("SDKResources") && has("FrameworkResources"):
				services = append(services, decl)
			case has("Resources") && has("DataSources") && has("Metadata"):
				framework = append(framework, decl)
			case makesSDKProvider(decl):
				sdk = append(sdk, decl)
			}
		}
	}
	if len(services) > 0 {
		for _, decl := range services {
			r.awsService(decl)
		}
		return
	}
	r.sdkProviders(sdk)
	for _, decl := range framework {
		r.frameworkProvider(decl)
	}
}

func (r *reader) incomplete(what string) {
	r.Resources.Complete, r.DataSources.Complete = false, false
	r.note("could not read %s", what)
}

// makesSDKProvider reports whether a declaration is a function that returns a *schema.Provider, or a maker of one.
func makesSDKProvider(decl *gosource.Decl) bool {
	if decl.Func == nil || decl.Func.Recv != nil {
		return false
	}
	name := gosource.BaseName(gosource.FinalResult(decl.Func.Type))
	return name == "Provider" || name == "ProviderFunc" || name == "ResourceProvider"
}

// sdkProviders reads the fullest provider that any of the functions returns. Often one only wraps another.
func (r *reader) sdkProviders(makers []*gosource.Decl) {
	var best *interp.Struct
	bestScore := -1
	for _, decl := range makers {
		if best != nil && !ast.IsExported(decl.Name) || strings.Contains(decl.Name, "Test") {
			continue
		}
		var v interp.Value
		finished := r.Run(providerFuel, func() {
			var args interp.Args
			// A lone flag says whether the provider is served together with a framework one, as it is when released.
			if params := decl.Func.Type.Params.List; len(params) == 1 && gosource.BaseName(params[0].Type) == "bool" {
				args = interp.Args{true}
			}
			for v = r.Decl(decl); isFunc(v); args = nil {
				if v = r.Call(v, args...); isTuple(v) {
					v = v.(interp.Tuple)[0]
				}
			}
		})
		if !finished {
			r.incomplete(decl.Name)
		}
		provider := interp.AsStruct(v)
		if provider == nil || !isSDK(provider.Type.Name) {
			continue
		}
		score := 0
		for _, field := range []string{"ResourcesMap", "DataSourcesMap"} {
			if m, ok := provider.Fields[field].(*interp.Map); ok {
				if score += 2 * len(m.Keys); !m.Partial {
					score++
				}
			}
		}
		if score > bestScore {
			best, bestScore = provider, score
		}
	}
	if best != nil {
		r.sdkTypes(best.Fields["ResourcesMap"], &r.Resources)
		r.sdkTypes(best.Fields["DataSourcesMap"], &r.DataSources)
	}
}

func isFunc(v interp.Value) bool {
	_, ok := v.(*interp.Func)
	return ok
}

func isTuple(v interp.Value) bool {
	tuple, ok := v.(interp.Tuple)
	return ok && len(tuple) > 0
}

func (r *reader) sdkTypes(v interp.Value, into *Types) {
	m, ok := v.(*interp.Map)
	if v != nil && (!ok || m.Partial) {
		into.Complete = false
		r.note("could not read the whole of a map of SDK types")
	}
	for i := 0; ok && i < len(m.Keys); i++ {
		if name, ok := m.Keys[i].(string); ok {
			resource := m.Entries[name]
			if m.Escaped {
				resource = interp.Unknown()
			}
			r.add(into, name, func(t *pack.Type) { r.sdkType(t, resource, into == &r.Resources) })
		}
	}
}

// add reads one type. If that takes too long, nothing is known about it but its name.
func (r *reader) add(into *Types, name string, read func(*pack.Type)) {
	t := &pack.Type{Name: name, Block: &pack.Block{}}
	if !r.Run(schemaFuel, func() { read(t) }) {
		*t = pack.Type{Name: name, Block: &pack.Block{}}
	}
	if !t.Block.Complete {
		r.note("could not read every argument of %s", name)
	}
	if into == &r.DataSources {
		t.Block = rewrite(t.Block, func(a *pack.Attribute) {
			a.Effect, a.ReplacesWhen, a.Flags = pack.UnknownEffect, nil, a.Flags&^(pack.AllConditions|pack.Normalized)
		})
	}
	if earlier := into.ByName[name]; earlier == nil || !earlier.Block.Complete {
		into.ByName[name] = t
	}
}

func (r *reader) frameworkProvider(decl *gosource.Decl) {
	provider := r.Zero(r.Decl(decl).(interp.Type))
	about := r.NewStruct(map[string]interp.Value{})
	r.Run(functionFuel, func() { r.CallMethod(provider, "Metadata", interp.Unknown(), interp.Unknown(), about) })
	prefix, _ := about.Fields["TypeName"].(string)
	prefix = cmp.Or(prefix, r.prefix)
	for _, method := range []string{"Resources", "DataSources"} {
		into := &r.Resources
		if method == "DataSources" {
			into = &r.DataSources
		}
		makers := &interp.Slice{Partial: true}
		r.Run(providerFuel, func() { makers = interp.AsSlice(r.CallMethod(provider, method)) })
		if makers.Partial {
			into.Complete = false
			r.note("could not read the whole of %s.%s", decl.Name, method)
		}
		for _, maker := range makers.Elements {
			var object, name interp.Value
			r.Run(schemaFuel, func() {
				object = r.Call(maker)
				response := r.NewStruct(map[string]interp.Value{})
				r.CallMethod(object, "Metadata", interp.Unknown(), r.NewStruct(map[string]interp.Value{"ProviderTypeName": prefix}), response)
				name = response.Fields["TypeName"]
			})
			if name, ok := name.(string); ok {
				r.add(into, name, func(t *pack.Type) { r.frameworkType(t, object, into == &r.Resources) })
			} else {
				into.Complete = false
				r.note("could not read the name of a type in %s.%s", decl.Name, method)
			}
		}
	}
}
