package wire

import "slices"

var severities = []Severity{Info, Warning, Error}

// AtLeast reports whether s is as severe as other. The empty severity is below all others.
func (s Severity) AtLeast(other Severity) bool {
	return slices.Index(severities, s) >= slices.Index(severities, other)
}
