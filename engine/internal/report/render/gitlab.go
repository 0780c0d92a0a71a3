package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

var gitLabSeverities = map[wire.Severity]string{wire.Error: "critical", wire.Warning: "minor", wire.Info: "info"}

// GitLab returns the results that SARIF gives as GitLab's code quality report, ready to encode as JSON.
func GitLab(result *wire.Result, options SARIFOptions) any {
	return gitLabIssues(sarifResults(result), options)
}

// GitLab returns one code quality report for all the roots. Its arguments are those of SARIF.
func (r Repository) GitLab(options SARIFOptions, anyFile func(dir string) string) any {
	return gitLabIssues(r.sarifResults(anyFile), options)
}

func gitLabIssues(results []sarifResult, options SARIFOptions) []object {
	issues, seen := []object{}, map[string]int{}
	for _, r := range results {
		main, _ := r.places()
		file, line := options.path(options.fileOf(main, r.anyFile)), 1
		if isScanned(main) {
			line = max(main.Start.Line, 1)
		}
		// GitLab tells new issues from old by fingerprint, and shows only one of those that share one. So it has no line number.
		identity := strings.Join([]string{options.Folder, r.rule, cmp.Or(r.id, file+r.text)}, "\n")
		seen[identity]++
		issues = append(issues, object{
			"check_name": r.rule, "severity": gitLabSeverities[r.severity], "description": gitLabDescription(r),
			"fingerprint": fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, identity, seen[identity]))),
			"location":    object{"path": file, "lines": object{"begin": line}},
		})
	}
	return issues
}

// gitLabDescription puts a result's text on one line, as GitLab shows it.
func gitLabDescription(r sarifResult) string {
	var text string
	for paragraph := range strings.SplitSeq(r.text, "\n\n") {
		if text = strings.TrimSpace(text + " " + paragraph); !strings.ContainsAny(text[max(len(text)-1, 0):], ".:?") {
			text += "."
		}
	}
	if r.own != nil && !isScanned(r.own) {
		text += " At " + place(r.own) + "."
	}
	return visible(strings.Join(strings.Fields(text), " "))
}
