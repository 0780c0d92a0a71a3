package cli

import (
	"context"
	"path"

	"github.com/spf13/cobra"

	"github.com/plangraph/plangraph/engine/wire"
)

func (o *options) addRecursiveFlag(command *cobra.Command) {
	o.canRecurse = true
	command.Flags().BoolVar(&o.recursive, "recursive", false, "cover every root module in and below DIR; with --since or --before, those that the change reaches")
}

// checkRecursive returns a usage error for a flag that is about one root.
func (o *options) checkRecursive() error {
	switch {
	case !o.recursive:
		return nil
	case o.state != "" || o.plan != "" || o.logs.log != "" || len(o.logs.durations) > 0:
		return usageError("--state, --plan, --log and --durations belong to one root, so they do not go with --recursive")
	case len(o.targets)+len(o.targetFiles)+len(o.excludes)+len(o.excludeFiles)+len(o.replace) > 0 || o.destroy:
		return usageError("-target, -exclude, -replace and -destroy are about one root, so they do not go with --recursive")
	case o.draws():
		return usageError("--format " + o.format + " draws one root, so it does not go with --recursive")
	default:
		return nil
	}
}

// failedRepository is the JSON of --recursive when nothing could be planned, given that of one root.
func failedRepository(failed *wire.Result) *wire.RepositoryResult {
	return &wire.RepositoryResult{
		FormatVersion: failed.FormatVersion, Outcome: failed.Outcome, Diagnostics: failed.Diagnostics,
		Roots: []wire.Root{}, RootEdges: []wire.RootEdge{}, Findings: []wire.Finding{}, Needs: []wire.Need{},
	}
}

// mergedResult is job.result for many roots. It gives their problems as those of one root module in DIR, so that fixes are
// chosen and tried together as usual. An edit to a shared module is planned in every root that calls it.
func (j *job) mergedResult(ctx context.Context, req *wire.Request) (*wire.Result, error) {
	all, err := decodedResult[wire.RepositoryResult](ctx, j, req)
	if err != nil {
		return nil, err
	}
	merged := &wire.Result{Outcome: all.Outcome, Findings: all.Findings, Diagnostics: all.Diagnostics}
	for _, root := range all.Roots {
		if root.Result != nil {
			mergeRoot(merged, root)
		}
	}
	return merged, nil
}

func mergeRoot(merged *wire.Result, root wire.Root) {
	prefix := root.String() + ": "
	for _, finding := range root.Result.Findings {
		finding.ID, finding.Summary = prefix+finding.ID, prefix+finding.Summary
		for i, fix := range finding.Fixes {
			finding.Fixes[i].Title = prefix + fix.Title
			for _, stage := range fix.Stages {
				for k := range stage.Edits {
					stage.Edits[k].Filename = path.Join(root.Path, stage.Edits[k].Filename)
				}
			}
		}
		merged.Findings = append(merged.Findings, finding)
	}
	for _, diagnostic := range root.Result.Diagnostics {
		diagnostic.ID = prefix + diagnostic.ID
		merged.Diagnostics = append(merged.Diagnostics, diagnostic)
	}
	// The engine verified each fix for its own root. In another root, a destroy that is new counts as an error.
	for _, change := range root.Result.Changes {
		if change.MayDestroy() {
			merged.Diagnostics = append(merged.Diagnostics, wire.Diagnostic{ID: prefix + "destroy " + change.Address, Severity: wire.Error})
		}
	}
}
