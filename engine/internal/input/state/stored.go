package state

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/document"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// storedResource is a resource in a version 4 state.
type storedResource struct {
	resourceName
	Module    string           `json:"module"`
	Provider  string           `json:"provider"`
	Instances []storedInstance `json:"instances"`
}

// storedInstance is one object of a storedResource. The depends_on that Terraform 0.12 wrote is not read, since both tools
// now ignore it.
type storedInstance struct {
	IndexKey document.Raw `json:"index_key"`
	Status   string       `json:"status"`
	Deposed  string       `json:"deposed"`
	// Provider is set here by OpenTofu, for a provider with for_each.
	Provider            string            `json:"provider"`
	Attributes          document.Raw      `json:"attributes"`
	AttributesFlat      map[string]string `json:"attributes_flat"`
	SensitiveAttributes document.Raw      `json:"sensitive_attributes"`
	Dependencies        document.Raw      `json:"dependencies"`
	CreateBeforeDestroy bool              `json:"create_before_destroy"`
	SkipDestroy         bool              `json:"skip_destroy"`
}

func (r *reader) stored(resources []storedResource) error {
	for _, resource := range resources {
		module, moduleErr := addr.ParseModuleInstance(resource.Module)
		block, blockErr := resource.block()
		if err := cmp.Or(moduleErr, blockErr); err != nil {
			return err
		}
		provider := ParseProvider(resource.Provider)
		for i := range resource.Instances {
			o := &Object{Addr: addr.Instance{Module: module, Block: block}, Provider: provider}
			if err := r.storedObject(o, &resource.Instances[i]); err != nil {
				return fmt.Errorf("for %s, %w", o.Addr, err)
			}
		}
	}
	return nil
}

func (r *reader) storedObject(o *Object, in *storedInstance) (err error) {
	o.Deposed, o.Tainted, o.CreateBeforeDestroy = in.Deposed, in.Status == "tainted", in.CreateBeforeDestroy
	if in.Provider != "" {
		o.Provider, o.ProviderKey = ParseProvider(in.Provider), providerKey(in.Provider)
	}
	o.SkipDestroy = in.SkipDestroy
	if o.Addr.Key, err = instanceKey(in.IndexKey); err != nil {
		return err
	}
	if o.Dependencies, err = r.dependencies(in.Dependencies); err != nil {
		return err
	}
	if in.Attributes == nil && in.AttributesFlat != nil {
		o.Attributes, err = r.unflatten(in.AttributesFlat, 1)
	} else {
		o.Attributes, err = r.attributes(in.Attributes)
	}
	if err != nil {
		return err
	}
	if o.Attributes = withStoredTypes(o.Attributes); len(in.SensitiveAttributes) > len("[]") {
		paths, err := r.Value(in.SensitiveAttributes)
		if err != nil {
			return err
		}
		o.Attributes = document.MarkPaths(o.Attributes, sensitivePaths(paths))
	}
	return r.add(o)
}

// withStoredTypes unwraps each attribute that state stores as {"value": ..., "type": ...}, as it does those of no fixed
// type.
func withStoredTypes(object *value.Value) *value.Value {
	var elems []*value.Value
	for i := range object.Len() {
		attr := object.At(i)
		if !attr.IsMapping() || !slices.Equal(attr.Keys(), []string{"type", "value"}) {
			continue
		}
		if typed, ok := document.Typed(attr.Get("value"), attr.Get("type")); ok {
			for len(elems) < object.Len() {
				elems = append(elems, object.At(len(elems)))
			}
			elems[i] = typed
		}
	}
	if elems == nil {
		return object
	}
	return value.SortedObject(object.Keys(), elems)
}

// sensitivePaths reads sensitive_attributes. A path is cut short at a part that cannot be read, so that too much is marked
// sensitive and never too little.
func sensitivePaths(encoded *value.Value) [][]*value.Value {
	paths := make([][]*value.Value, encoded.Len())
	for i := range paths {
		parts := encoded.At(i)
		for j := range parts.Len() {
			key := parts.At(j).Get("value")
			if key != nil && key.IsMapping() {
				key = key.Get("value")
			}
			if key == nil || key.Kind() != value.StringKind && key.Kind() != value.NumberKind {
				break
			}
			paths[i] = append(paths[i], key)
		}
	}
	return paths
}

// unflatten rebuilds attributes that were last written by Terraform 0.11, as strings under dotted keys.
// There "x.#" is the length of a list, and "x.%" that of a map of strings.
func (r *reader) unflatten(flat map[string]string, depth int64) (*value.Value, error) {
	if err := r.Budget.Nesting.Check(depth); err != nil {
		return nil, err
	}
	_, isMap := flat["%"]
	_, isList := flat["#"]
	entries, groups := map[string]*value.Value{}, map[string]map[string]string{}
	for key, text := range flat {
		switch head, rest, nested := strings.Cut(key, "."); {
		case depth > 1 && (key == "%" || key == "#"):
		case isMap || !nested:
			entries[key] = value.String(text)
		case groups[head] == nil:
			groups[head] = map[string]string{rest: text}
		default:
			groups[head][rest] = text
		}
	}
	for key, group := range groups {
		var err error
		if entries[key], err = r.unflatten(group, depth+1); err != nil {
			return nil, err
		}
	}
	object := value.Object(entries)
	if !isList || depth == 1 {
		return object, nil
	}
	elems := make([]*value.Value, 0, len(entries))
	for _, key := range slices.SortedStableFunc(slices.Values(object.Keys()), func(a, b string) int { return len(a) - len(b) }) {
		elems = append(elems, entries[key])
	}
	return value.Tuple(elems), nil
}

// ParseProvider reads the address of a provider configuration, such as module.a.provider["host/hashicorp/aws"].west,
// or provider.aws.west as Terraform 0.12 wrote it. What it cannot read is left empty.
func ParseProvider(text string) Provider {
	var p Provider
	for strings.HasPrefix(text, "module.") {
		var name string
		name, text, _ = strings.Cut(text[len("module."):], ".")
		name, _, _ = strings.Cut(name, "[")
		p.Module = p.Module.Child(name)
	}
	var source string
	if rest, legacy := strings.CutPrefix(text, "provider."); legacy {
		source, p.Alias, _ = strings.Cut(rest, ".")
	} else if quoted, rest, found := strings.Cut(strings.TrimPrefix(text, "provider["), "]"); found {
		source, _ = strconv.Unquote(quoted)
		p.Alias, _, _ = strings.Cut(strings.TrimPrefix(rest, "."), "[")
	}
	p.Source = ProviderSource(source)
	return p
}

// providerKey returns the instance key at the end of a provider's address, as in provider["host/a/b"].alias["key"].
func providerKey(text string) addr.Key {
	_, alias, _ := strings.Cut(text[max(0, strings.Index(text, "provider[")):], "].")
	_, quoted, _ := strings.Cut(strings.TrimSuffix(alias, "]"), "[")
	if key, err := strconv.Unquote(quoted); err == nil {
		return addr.Name(key)
	}
	return addr.Key{}
}

// ProviderSource returns "namespace/type" for a provider's full name, or for a bare type.
func ProviderSource(name string) string {
	parts := strings.Split(strings.ToLower(name), "/")
	switch last := len(parts) - 1; {
	case name == "":
		return ""
	case last > 0 && parts[last-1] != "-":
		return parts[last-1] + "/" + parts[last]
	case parts[last] == "terraform":
		return "builtin/terraform"
	default:
		return "hashicorp/" + parts[last]
	}
}
