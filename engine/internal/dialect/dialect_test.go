package dialect

import "testing"

func TestRequiredIsTheNewestReleaseAllowed(t *testing.T) {
	for want, cases := range map[string][][]string{
		"":      {nil, {">= 1.0"}, {"~> 1.5"}, {"= 1.12.1"}, {"not a constraint"}, {"< 1.0", "> 2.0"}},
		"1.5.7": {{"~> 1.5.0"}, {">= 1.3", "< 1.6.0"}, {"1.5.7"}},
		"1.4.2": {{"= 1.4.2"}},
		"1.9.8": {{"< 1.10"}},
	} {
		for _, constraints := range cases {
			if got := Required(constraints); got != want {
				t.Errorf("Required(%q) = %q, want %q", constraints, got, want)
			}
		}
	}
}
