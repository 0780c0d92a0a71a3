package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

// maxReportedRoots bounds the roots whose graphs a report holds. Its summary covers them all.
const maxReportedRoots = 50

// repositoryReportData is the data of a report with --recursive. site/src/report/RepositoryReport.tsx reads it.
type repositoryReportData struct {
	// Summary is the text format of check.
	Summary string           `json:"summary"`
	Roots   []rootReportData `json:"roots"`
	// LeftOut counts the planned roots that are not in Roots.
	LeftOut int `json:"left_out"`
}

type rootReportData struct {
	Name   string     `json:"name"`
	Report reportData `json:"report"`
}

func (j *job) repositoryReportData(ctx context.Context) (data repositoryReportData, err error) {
	summary, err := j.do(ctx, wire.Call{Op: wire.CallCheck, Format: wire.Text})
	if err != nil {
		return data, err
	}
	all, err := decodedResult[wire.RepositoryResult](ctx, j, nil)
	if err != nil {
		return data, err
	}
	planned := slices.DeleteFunc(all.Roots, func(root wire.Root) bool { return root.Result == nil })
	slices.SortStableFunc(planned, func(a, b wire.Root) int { return cmp.Compare(concerns(b.Result), concerns(a.Result)) })
	data.Summary, data.Roots, data.LeftOut = string(summary.Body), []rootReportData{}, max(len(planned)-maxReportedRoots, 0)
	for _, root := range planned[:len(planned)-data.LeftOut] {
		one := *j
		one.root, one.planned.Outcome = &root.RootID, root.Result.Outcome
		report, err := one.reportData(ctx)
		if err != nil {
			return data, err
		}
		data.Roots = append(data.Roots, rootReportData{root.String(), report})
	}
	return data, nil
}

// concerns counts what a reviewer would want to look at in a root.
func concerns(result *wire.Result) int {
	n := len(result.Findings) + len(result.Diagnostics)
	for _, change := range result.Changes {
		if change.MayDestroy() {
			n++
		}
	}
	return n
}
