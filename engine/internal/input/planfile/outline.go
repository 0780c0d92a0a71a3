package planfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/document"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/redact"
)

// jsonConfig stands in for tfjson.Config, which drops the references in a nested block that is not in a list.
type jsonConfig struct {
	// ProviderConfig is keyed by "NAME.ALIAS", with "MODULE:" before it outside the root module.
	ProviderConfig map[string]jsonProvider `json:"provider_config"`
	RootModule     jsonModule              `json:"root_module"`
}

type jsonProvider struct {
	Name          string       `json:"name"`
	FullName      string       `json:"full_name"`
	Version       string       `json:"version_constraint"`
	Alias         string       `json:"alias"`
	ModuleAddress addr.Module  `json:"module_address"`
	Expressions   document.Raw `json:"expressions"`
}

type jsonModule struct {
	Resources   []jsonResource      `json:"resources"`
	ModuleCalls map[string]jsonCall `json:"module_calls"`
	Outputs     map[string]struct {
		Expression document.Raw `json:"expression"`
		Sensitive  bool         `json:"sensitive"`
		DependsOn  []string     `json:"depends_on"`
	} `json:"outputs"`
	Variables map[string]struct {
		Default   document.Raw `json:"default"`
		Sensitive bool         `json:"sensitive"`
	} `json:"variables"`
}

// jsonBlock is what resources and module calls have in common.
type jsonBlock struct {
	Expressions document.Raw `json:"expressions"`
	Count       document.Raw `json:"count_expression"`
	ForEach     document.Raw `json:"for_each_expression"`
	DependsOn   []string     `json:"depends_on"`
}

type jsonResource struct {
	jsonBlock
	Address           string `json:"address"`
	ProviderConfigKey string `json:"provider_config_key"`
	Provisioners      []struct {
		Expressions document.Raw `json:"expressions"`
	} `json:"provisioners"`
}

type jsonCall struct {
	jsonBlock
	Source  string     `json:"source"`
	Version string     `json:"version_constraint"`
	Module  jsonModule `json:"module"`
}

// outliner builds Plan.Outline. It keeps its first error, and goes on with what it has.
type outliner struct {
	document.File
	err       error
	providers map[string]jsonProvider
	// providersIn holds the keys of providers by module, sorted.
	providersIn map[addr.Module][]string
	traversals  map[string]hcl.Traversal
	calls       int64
	// block is the address of the block being read.
	block      string
	usesLocals map[string]bool
}

func (r *reader) outline(in *jsonConfig) error {
	o := &outliner{
		File: r.File, providers: in.ProviderConfig, providersIn: map[addr.Module][]string{},
		traversals: map[string]hcl.Traversal{}, usesLocals: map[string]bool{},
	}
	for _, key := range slices.Sorted(maps.Keys(o.providers)) {
		module := o.providers[key].ModuleAddress
		o.providersIn[module] = append(o.providersIn[module], key)
	}
	r.plan.Outline = &config.Tree{}
	o.module(r.plan.Outline, &in.RootModule, 0)
	r.plan.UsesLocals = slices.Sorted(maps.Keys(o.usesLocals))
	return o.err
}

func (o *outliner) ok(err error) bool {
	if o.err == nil {
		o.err = err
	}
	return err == nil
}

func (o *outliner) module(t *config.Tree, in *jsonModule, depth int64) {
	t.Module = &config.Module{Dir: ".", ProviderSources: map[string]string{}, ProviderVersions: map[string]string{}}
	if !o.ok(o.Budget.ModuleDepth.Check(depth)) || !o.ok(o.Budget.ModuleCalls.Check(o.calls)) {
		return
	}
	o.providerBlocks(t)
	for _, name := range slices.Sorted(maps.Keys(in.Variables)) {
		v := &config.Variable{Name: name, Nullable: true, Sensitive: in.Variables[name].Sensitive}
		// Plan JSON does not tell a null default from none. The real plan had a value for every variable, so treat each as
		// having a default.
		v.Default = constant(o.value(in.Variables[name].Default))
		t.Variables = append(t.Variables, v)
	}
	for _, name := range slices.Sorted(maps.Keys(in.Outputs)) {
		out := in.Outputs[name]
		o.block = t.Path.Qualify("output." + name)
		t.Outputs = append(t.Outputs, &config.Output{
			Name: name, Value: o.expression(o.value(out.Expression)), Sensitive: out.Sensitive, DependsOn: o.dependsOn(out.DependsOn),
		})
	}
	seen := map[addr.Block]bool{}
	for i := range in.Resources {
		if target, err := addr.ParseInstance(in.Resources[i].Address); o.ok(err) && !seen[target.Block] {
			seen[target.Block] = true
			t.Resources = append(t.Resources, o.resource(t, target.Block, &in.Resources[i]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.ModuleCalls)) {
		from := in.ModuleCalls[name]
		o.block = string(t.Path.Child(name))
		call := &config.Call{
			Name: name, Source: redact.URLs(from.Source), Version: from.Version, Arguments: o.body(o.value(from.Expressions)).Attributes,
			Repetition: o.repetition(&from.jsonBlock), DependsOn: o.dependsOn(from.DependsOn),
		}
		child := &config.Tree{Path: t.Path.Child(name), Parent: t, Call: call, Downloaded: t.Downloaded || !strings.HasPrefix(from.Source, ".")}
		t.Calls, t.Children = append(t.Calls, call), append(t.Children, child)
		o.calls++
		o.module(child, &from.Module, depth+1)
	}
}

func (o *outliner) providerBlocks(t *config.Tree) {
	for _, key := range o.providersIn[t.Path] {
		p := o.providers[key]
		t.ProviderVersions[p.Name] = cmp.Or(p.Version, t.ProviderVersions[p.Name])
		if p.FullName != "" {
			t.ProviderSources[p.Name] = state.ProviderSource(p.FullName)
		}
		// Below the root, an entry with no arguments only says that the provider is required.
		if t.Parent == nil || p.Expressions != nil {
			o.block = t.Path.Qualify(strings.TrimSuffix("provider."+p.Name+"."+p.Alias, "."))
			t.Providers = append(t.Providers, &config.Provider{Name: p.Name, Alias: p.Alias, Body: o.body(o.value(p.Expressions))})
		}
	}
}

func (o *outliner) resource(t *config.Tree, block addr.Block, in *jsonResource) *config.Resource {
	o.block = t.Path.Qualify(block.String())
	r := &config.Resource{
		Addr: block, Body: o.body(o.value(in.Expressions)), Repetition: o.repetition(&in.jsonBlock),
		DependsOn: o.dependsOn(in.DependsOn), Provider: o.providerRef(t, block, in.ProviderConfigKey),
	}
	for _, p := range in.Provisioners {
		r.Provisioners.Blocks = append(r.Provisioners.Blocks, &config.Block{Type: "provisioner", Body: o.body(o.value(p.Expressions))})
	}
	return r
}

// providerRef returns a resource's provider. Plan JSON names the provider block directly, even one in a module further up,
// and omits the providers arguments that passed it down. So providerRef adds those arguments to the calls in between.
func (o *outliner) providerRef(t *config.Tree, block addr.Block, key string) config.ProviderRef {
	var ref config.ProviderRef
	if ref.Name, ref.Alias, _ = strings.Cut(key[strings.LastIndexByte(key, ':')+1:], "."); ref.Name == "" {
		ref.Name, _, _ = strings.Cut(block.Type, "_")
	}
	p := o.providers[key]
	if p.FullName != "" {
		t.ProviderSources[ref.Name] = state.ProviderSource(p.FullName)
	}
	if p.Expressions == nil && p.ModuleAddress != "" || p.Name == "" {
		p.ModuleAddress = ""
	}
	for ; t.Parent != nil && t.Path != p.ModuleAddress; t = t.Parent {
		if passed := (config.PassedProvider{InChild: ref, InParent: ref}); !slices.Contains(t.Call.Providers, passed) {
			t.Call.Providers = append(t.Call.Providers, passed)
		}
	}
	return ref
}

func (o *outliner) repetition(in *jsonBlock) config.Repetition {
	switch {
	case in.Count != nil:
		return config.Repetition{Count: o.expression(o.value(in.Count))}
	case in.ForEach != nil:
		return config.Repetition{ForEach: o.expression(o.value(in.ForEach))}
	}
	return config.Repetition{}
}
