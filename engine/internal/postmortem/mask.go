package postmortem

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/redact"
)

// maxSummaryLength bounds what is quoted of an error. Some providers put a whole response in the summary.
const maxSummaryLength = 300

// masker takes the secrets out of an error's summary.
type masker struct{ secrets []string }

// newMasker gathers the values that the plan marks as sensitive, and the texts of arguments that are named like a secret.
func newMasker(plan *change.Plan) masker {
	const minSecretBytes, maxSecrets = 4, 1000
	var stack []*value.Value
	add := func(v *value.Value) {
		stack = append(stack, v)
		for i := 0; v != nil && v.IsMapping() && i < v.Len(); i++ {
			if name := v.Keys()[i]; !v.At(i).IsMapping() && holdsSecret(name) {
				stack = append(stack, v.At(i).Sensitive())
			}
		}
	}
	for _, c := range plan.Changes {
		add(c.Args)
		if stack = append(stack, c.Value); c.Prior != nil {
			add(c.Prior.Args)
			add(c.Prior.Stored)
		}
	}
	for _, node := range plan.Graph.Nodes {
		add(plan.Settings[node])
	}
	for _, module := range plan.Modules {
		if module.Parent == nil {
			stack = append(stack, module.Values...)
		}
	}
	secrets, seen := map[string]bool{}, map[*value.Value]bool{nil: true}
	for len(stack) > 0 && len(secrets) < maxSecrets {
		v := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[v] || !v.HasSensitive() || plan.Budget.SpendOutside(1) != nil {
			continue
		}
		seen[v] = true
		if text, isText := links.Text(v); isText {
			// A summary is one line, so it has only the start of a longer secret.
			first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
			for _, secret := range []string{text, strings.TrimSpace(first)} {
				if len(secret) >= minSecretBytes {
					secrets[secret] = true
				}
			}
		}
		for i := 0; (v.IsMapping() || v.IsSequence()) && i < v.Len(); i++ {
			if stack = append(stack, v.At(i)); v.IsSensitive() {
				stack[len(stack)-1] = v.At(i).Sensitive()
			}
		}
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	return masker{slices.SortedFunc(maps.Keys(secrets), longestFirst)}
}

// holdsSecret reports whether an argument's name ends like that of a secret. One such as secret_id or password_length holds none.
func holdsSecret(name string) bool {
	return slices.ContainsFunc([]string{"password", "passphrase", "secret", "token", "secret_key", "api_key", "secret_string"}, func(end string) bool {
		return strings.HasSuffix(name, end)
	})
}

func (m masker) mask(summary string) string {
	summary = redact.Message(redact.Values(strings.Map(printable, summary), m.secrets))
	if runes := []rune(summary); len(runes) > maxSummaryLength {
		return string(runes[:maxSummaryLength]) + "…"
	}
	return summary
}

// printable drops the control characters that a terminal would act on.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\t' {
		return -1
	}
	return r
}
