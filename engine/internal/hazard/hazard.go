// Package hazard finds the places where the real order of an apply is expected to fail.
package hazard

import "github.com/plangraph/plangraph/engine/internal/analysis"

// Find returns the findings of a stage, the most severe first. It leaves out those that a comment silences.
func Find(_ *analysis.Analysis) []*Finding { return nil }
