// Package render writes a result, a view or an explanation for people and for other tools.
//
// Text from a configuration is never trusted: each format escapes whatever its reader would act on.
package render

// Scope is the part of a result to render.
type Scope uint8

// The scopes. Each includes the diagnostics.
const (
	Everything Scope = iota
	Findings
	Fixes
)

// Options set up Text and Markdown.
type Options struct {
	Scope Scope
	// AllAssumptions lists every assumption in full, in any scope.
	AllAssumptions bool
	// Color and Refresh are for Text. Refresh shows the waves of the refresh in place of those of the apply.
	Color, Refresh bool
}
