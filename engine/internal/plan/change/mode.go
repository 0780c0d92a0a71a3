package change

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
)

// Mode holds the planning options -destroy, -refresh=false, -refresh-only, -target and -replace.
type Mode struct {
	Destroy, SkipRefresh, RefreshOnly bool
	Targets, Replace                  []addr.Target
}

// TargetsResource reports whether a target names the resource or a module around it. Instance keys are ignored.
func (m Mode) TargetsResource(resource addr.Resource) bool {
	return slices.ContainsFunc(m.Targets, func(t addr.Target) bool {
		if t.IsModule() {
			return t.Module.Module().Contains(resource.Module)
		}
		return t.Block == resource.Block && t.Module.Module() == resource.Module
	})
}

// TargetsInstance reports whether a target selects the instance. A [*] instance matches a target with any key.
func (m Mode) TargetsInstance(instance addr.Instance) bool {
	return slices.ContainsFunc(m.Targets, func(t addr.Target) bool {
		if instance.Key.Kind == addr.AnyKey {
			t.Key = addr.Key{}
		}
		return t.Contains(instance)
	})
}

// TargetsPartOf reports whether a target names a module, one around it, or anything inside it. Instance keys are ignored.
func (m Mode) TargetsPartOf(module addr.Module) bool {
	return slices.ContainsFunc(m.Targets, func(t addr.Target) bool {
		return module.Contains(t.Module.Module()) || t.IsModule() && t.Module.Module().Contains(module)
	})
}
