// Package diag builds diagnostics that carry a stable ID.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/wire"
)

// Extra is what the engine keeps in hcl.Diagnostic.Extra.
type Extra struct {
	ID string
	// NoSnippet keeps the source line out of reports, because it may hold a sensitive value.
	NoSnippet bool
	Related   []Note
	// OnlyIn is set on an error about something that the other tool has. It names that tool.
	OnlyIn wire.Engine
}

// Note points to another place that bears on a diagnostic, such as the first of two declarations.
type Note struct {
	Text  string
	Range hcl.Range
}

// Errorf returns an error diagnostic. Pass a zero range for one that has no place in a file.
func Errorf(id string, rng hcl.Range, summary, detail string, args ...any) *hcl.Diagnostic {
	d := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Extra: &Extra{ID: id}}
	if rng.Filename != "" {
		d.Subject = &rng
	}
	return d
}

// Warningf is Errorf for a problem that does not stop a plan.
func Warningf(id string, rng hcl.Range, summary, detail string, args ...any) *hcl.Diagnostic {
	d := Errorf(id, rng, summary, detail, args...)
	d.Severity = hcl.DiagWarning
	return d
}

// StartOf returns the place of a diagnostic that is about a whole file.
func StartOf(file string) hcl.Range {
	return hcl.Range{Filename: file, Start: hcl.InitialPos, End: hcl.InitialPos}
}

// OnlyIn marks an error as being about something that only the given tool has, and returns it.
func OnlyIn(engine wire.Engine, d *hcl.Diagnostic) *hcl.Diagnostic {
	Of(d).OnlyIn = engine
	return d
}

// Of returns a diagnostic's Extra. A diagnostic from the HCL library has none, and gets the ID "syntax".
func Of(d *hcl.Diagnostic) *Extra {
	if extra, ok := d.Extra.(*Extra); ok {
		return extra
	}
	return &Extra{ID: "syntax"}
}

// Errors returns the errors among some diagnostics, in a new list.
func Errors(diags hcl.Diagnostics) hcl.Diagnostics {
	return slices.DeleteFunc(slices.Clone(diags), func(d *hcl.Diagnostic) bool { return d.Severity != hcl.DiagError })
}

// MaxSuggestNames bounds the work of Suggest, which suggests nothing when it is given more names than this.
const MaxSuggestNames = 1000

// Suggest returns ` Did you mean "x"?` for the nearest name that is close to given, or "".
// The answer does not depend on the order of names.
func Suggest(given string, names []string) string {
	if len(names) > MaxSuggestNames {
		return ""
	}
	if best := Nearest(given, names); best != "" {
		return fmt.Sprintf(" Did you mean %q?", best)
	}
	return ""
}

// Nearest returns the nearest name that is close to given, or "". The caller bounds the number of names.
func Nearest(given string, names []string) string {
	const maxNameLength = 200
	best, bestDistance := "", min(3, len(given)/2+1)+1
	for _, name := range names {
		if name == given || len(name) > maxNameLength || max(len(name)-len(given), len(given)-len(name)) > bestDistance {
			continue
		}
		if d := levenshtein.Distance(given, name, nil); d < bestDistance || d == bestDistance && best != "" && name < best {
			best, bestDistance = name, d
		}
	}
	return best
}

// FirstFew joins up to maxNames of some names, and counts the rest, as in "a, b and 3 more".
func FirstFew(names []string, maxNames int) string {
	if len(names) <= maxNames {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNames], ", "), len(names)-maxNames)
}

// Compare orders diagnostics by their place, with those that have none first.
func Compare(a, b *hcl.Diagnostic) int {
	var x, y hcl.Range
	if a.Subject != nil {
		x = *a.Subject
	}
	if b.Subject != nil {
		y = *b.Subject
	}
	return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Start.Byte, y.Start.Byte))
}
