package links

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// Apart reports whether two objects of one provider are known to be in different accounts, projects or regions.
func Apart(sideA *Side, a *change.Change, sideB *Side, b *change.Change) bool {
	if !sameProvider(a, b) {
		return false
	}
	scope, twoProviders := a.Node.Type.Provider().Scope, a.Node.Provider != b.Node.Provider
	if len(scope) == 0 && twoProviders {
		scope = []string{""} // Any setting may choose the account.
	}
	return slices.ContainsFunc(scope, func(name string) bool {
		if a.Node.Type.Spans(name) || b.Node.Type.Spans(name) {
			return false
		}
		var x, y Reading
		if name != "" {
			x, y = sideA.Read(a, name), sideB.Read(b, name)
		}
		// A type that lacks the argument may be global, so an argument is held against a setting only within one type.
		if len(x)+len(y) == 0 || a.Node.Type.Kind() == b.Node.Type.Kind() {
			unset := len(x)+len(y) == 0
			if len(x) == 0 {
				x = sideA.Setting(a, name)
			}
			if len(y) == 0 {
				y = sideB.Setting(b, name)
			}
			if unset && len(x) != len(y) {
				return true
			}
		}
		return Conflict(Verbatim, x, y)
	})
}

// Together reports whether two objects are known to be in one account and region. That is more than not being Apart:
// two provider configurations must agree in every setting that could choose an account. Two providers that work together,
// as helm and kubernetes do, are taken to share one.
func Together(sideA *Side, a *change.Change, sideB *Side, b *change.Change) bool {
	if Apart(sideA, a, sideB, b) || hasProviderInstances(a) || hasProviderInstances(b) {
		return false
	}
	t := a.Node.Type
	for _, name := range t.Provider().Scope {
		x, y := sideA.argumentOrSetting(a, name), sideB.argumentOrSetting(b, name)
		// State records the value that an unset argument got from the environment.
		fromEnvironment := len(x) == 0 && !configures(b, name) || len(y) == 0 && !configures(a, name)
		if !t.Spans(name) && !fromEnvironment && Spelling(Verbatim).Compare(x, y) != Same {
			return false
		}
	}
	if a.Node.Provider == b.Node.Provider || !sameProvider(a, b) {
		return true
	}
	var names []string
	for _, c := range []*change.Change{a, b} {
		if settings := sideA.Plan.Settings[c.Node.Provider]; settings != nil && settings.IsMapping() {
			names = append(names, settings.Keys()...)
		}
	}
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return !t.Spans(name) && Spelling(Verbatim).Compare(sideA.Setting(a, name), sideB.Setting(b, name)) != Same
	})
}

func (sd *Side) argumentOrSetting(c *change.Change, name string) Reading {
	if own := sd.Read(c, name); len(own) > 0 {
		return own
	}
	return sd.Setting(c, name)
}

// hasProviderInstances reports whether an object's provider configuration has for_each, so that its settings are not one value.
func hasProviderInstances(c *change.Change) bool {
	p := c.Node.Provider
	return p != nil && p.Settings != nil && p.Settings.ForEach != nil
}
