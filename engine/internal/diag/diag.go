// Package diag builds diagnostics that carry a stable ID.
package diag

import (
	"cmp"
	"fmt"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
)

// Extra is what the engine keeps in hcl.Diagnostic.Extra.
type Extra struct {
	ID string
	// NoSnippet says that the source line may hold a sensitive value.
	NoSnippet bool
	Related   []Note
}

// Note is a sentence about another place.
type Note struct {
	Text  string
	Range hcl.Range
}

// Errorf returns an error. A zero range means that it has no place.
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

// Of returns a diagnostic's extras. One that came from the HCL library has the ID "syntax".
func Of(d *hcl.Diagnostic) *Extra {
	if extra, ok := d.Extra.(*Extra); ok {
		return extra
	}
	return &Extra{ID: "syntax"}
}

// SuggestAmong is the most names that Suggest searches.
const SuggestAmong = 1000

// Suggest returns ` Did you mean "x"?` for the nearest name that is close to given, or "".
// The answer does not depend on the order of names.
func Suggest(given string, names []string) string {
	const longest = 200
	if len(names) > SuggestAmong {
		return ""
	}
	best, least := "", min(3, len(given)/2+1)+1
	for _, name := range names {
		if name == given || len(name) > longest || max(len(name)-len(given), len(given)-len(name)) > least {
			continue
		}
		if d := levenshtein.Distance(given, name, nil); d < least || d == least && best != "" && name < best {
			best, least = name, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", best)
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
