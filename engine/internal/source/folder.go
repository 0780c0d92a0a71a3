package source

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// List returns the sorted paths, relative to dir, of the files below it that may match pattern. The caller does the
// matching.
//
// If the host has not listed the folder yet, List records a need and returns the request's files below dir. If there are
// none, the status is Unavailable.
func (t *Tree) List(dir, pattern string) ([]string, Status) {
	t.noteRead(read{name: dir, pattern: pattern, isListing: true})
	names, status := t.generatedBelow(dir), Missing
	for _, full := range t.requestPaths(dir) {
		answer, answered := t.ask(dir, full, wire.NeedListing, pattern)
		if answered == Unavailable && (t.sealed || answer.Refused != "") {
			return nil, Unavailable
		}
		if answered == Unavailable {
			if answer.Entries = t.below(full); len(answer.Entries) > 0 {
				answered = Found
			}
		}
		if names = append(names, answer.Entries...); status != Found && answered != Missing {
			status = answered
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), status
}

// IsPending reports whether a listing has been asked for and is not answered yet.
func (t *Tree) IsPending(dir, pattern string) bool {
	return t.needs[wire.Need{Path: t.RequestPath(dir), Kind: wire.NeedListing, Side: t.side, Pattern: pattern}]
}

// Names returns the sorted names of the request's files directly in dir. It records no need.
func (t *Tree) Names(dir string) []string {
	return slices.DeleteFunc(t.Below(dir), func(name string) bool { return strings.Contains(name, "/") })
}

// All returns the sorted paths of all the request's files, or among many roots of those that this one has opened.
// It records no need.
func (t *Tree) All() []string {
	names := t.generatedBelow(".")
	held := maps.Keys(t.files)
	if t.HasManyRoots {
		held = maps.Keys(t.opened)
	}
	for full := range held {
		if t.layout == nil {
			names = append(names, t.nameOf(full))
		} else {
			names = append(names, t.namesOf(full)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ModuleFiles returns the sorted names of the configuration files directly in dir, for either engine. If the request has
// any of them, it is assumed to have them all. Otherwise a need is recorded.
func (t *Tree) ModuleFiles(dir string) ([]string, Status) {
	isOther := func(name string) bool { return strings.Contains(name, "/") || !IsConfiguration(name) }
	names, status := slices.DeleteFunc(t.generatedBelow(dir), isOther), Missing
	for _, full := range t.requestPaths(dir) {
		held := slices.DeleteFunc(t.below(full), isOther)
		if names = append(names, held...); len(held) > 0 {
			continue
		}
		if _, answered := t.ask(dir, full, wire.NeedModule, ""); status != Found && answered != Missing {
			status = answered
		}
	}
	if len(names) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(names))), Found
	}
	return nil, status
}

// IsConfiguration reports whether either engine loads a file of this name. Hidden files, such as an editor's, are not loaded.
func IsConfiguration(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return !strings.HasPrefix(name, ".") && (strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tofu"))
}

// ReadBy picks, from a folder's sorted configuration files, those that an engine reads. For OpenTofu, x.tofu takes the place of x.tf.
func ReadBy(engine wire.Engine, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		stem, isJSON := strings.CutSuffix(name, ".json")
		stem, isTF := strings.CutSuffix(stem, ".tf")
		if !isTF || engine != wire.OpenTofu {
			return !isTF && engine != wire.OpenTofu
		}
		if stem += ".tofu"; isJSON {
			stem += ".json"
		}
		_, shadowed := slices.BinarySearch(names, stem)
		return shadowed
	})
}

// IsVariablesFile reports whether a name ends as that of a variables file does.
func IsVariablesFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// Below returns the sorted paths, relative to dir, of the files at any depth in it.
func (t *Tree) Below(dir string) []string {
	names := t.generatedBelow(dir)
	for _, full := range t.requestPaths(dir) {
		names = append(names, t.below(full)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// below is Below for a request path. The result is not sorted.
func (t *Tree) below(full string) []string {
	sorted := t.sorted()
	prefix := strings.TrimPrefix(full+"/", "./")
	first, _ := slices.BinarySearch(sorted, prefix)
	end := first
	for end < len(sorted) && strings.HasPrefix(sorted[end], prefix) {
		end++
	}
	return append(below(slices.Values(sorted[first:end]), full), below(maps.Keys(t.overlay), full)...)
}

// below returns the paths that are in a folder, relative to it.
func below(paths iter.Seq[string], dir string) []string {
	prefix := strings.TrimPrefix(dir+"/", "./")
	var names []string
	for full := range paths {
		if name, inside := strings.CutPrefix(full, prefix); inside {
			names = append(names, name)
		}
	}
	return names
}
