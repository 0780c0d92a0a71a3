package terragrunt

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/source"
)

// warnOfUncopied warns of each file of the root module that the plan reads, and that Terragrunt may leave out of the working folder.
// It is only a warning, since releases of Terragrunt differ in what they copy and in how they match.
func (l *loader) warnOfUncopied(files *source.Tree, terraform *block) {
	included, excluded := l.elements(terraform.get("include_in_copy")), l.elements(terraform.get("exclude_from_copy"))
	for _, name := range files.Names(".") {
		if _, generated := files.Origin(name); generated || !source.IsConfiguration(name) && !vars.IsAutomatic(name) {
			continue
		}
		matches := func(pattern *value.Value) bool {
			return pattern.IsKnown() && doublestar.MatchUnvalidated(path.Clean(pattern.Str()), name)
		}
		mayMatch := func(pattern *value.Value) bool { return !pattern.IsKnown() || matches(pattern) }
		warn := func(reason string) {
			l.report(diag.Warningf("terragrunt-file-not-copied", diag.StartOf(files.Real(name)), "Terragrunt may not copy "+name,
				"%s This plan reads the file, so the real one may differ.", reason))
		}
		if slices.ContainsFunc(excluded, mayMatch) {
			warn("It may match exclude_from_copy.")
		} else if strings.HasPrefix(name, ".") && !slices.ContainsFunc(included, matches) {
			warn("It is hidden, and include_in_copy does not name it.")
		}
	}
}
