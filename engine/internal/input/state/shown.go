package state

import (
	"fmt"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/document"
)

// shownModule is a module instance in the output of "show -json".
type shownModule struct {
	Address      string        `json:"address"`
	Resources    []shownObject `json:"resources"`
	ChildModules []shownModule `json:"child_modules"`
}

type shownObject struct {
	resourceName
	Index           document.Raw `json:"index"`
	ProviderName    string       `json:"provider_name"`
	Values          document.Raw `json:"values"`
	SensitiveValues document.Raw `json:"sensitive_values"`
	DependsOn       document.Raw `json:"depends_on"`
	Tainted         bool         `json:"tainted"`
	DeposedKey      string       `json:"deposed_key"`
}

func (r *reader) shown(root *shownModule) error {
	for pending := []*shownModule{root}; len(pending) > 0; pending = pending[1:] {
		m := pending[0]
		module, err := addr.ParseModuleInstance(m.Address)
		if err != nil {
			return err
		}
		for i := range m.Resources {
			o := &Object{Addr: addr.Instance{Module: module}}
			if o.Addr.Block, err = m.Resources[i].block(); err != nil {
				return err
			}
			if err := r.shownObject(o, &m.Resources[i]); err != nil {
				return fmt.Errorf("for %s, %w", o.Addr, err)
			}
		}
		for i := range m.ChildModules {
			pending = append(pending, &m.ChildModules[i])
		}
	}
	return nil
}

func (r *reader) shownObject(o *Object, in *shownObject) (err error) {
	o.Deposed, o.Tainted, o.Provider.Source = in.DeposedKey, in.Tainted, ProviderSource(in.ProviderName)
	if o.Addr.Key, err = instanceKey(in.Index); err != nil {
		return err
	}
	if o.Dependencies, err = r.dependencies(in.DependsOn); err != nil {
		return err
	}
	if o.Attributes, err = r.attributes(in.Values); err != nil {
		return err
	}
	mask, err := r.Mask(in.SensitiveValues)
	if err != nil {
		return err
	}
	o.Attributes = document.MarkMasked(o.Attributes, mask)
	return r.add(o)
}
