package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// repair is a finding with the edits chosen for it.
type repair struct {
	finding wire.Finding
	fix     wire.Fix
}

func (r repair) edits() []wire.Edit { return r.fix.Stages[0].Edits }

// writeFixes makes, for each finding, the best verified fix that needs only a plain apply.
func (j *job) writeFixes(ctx context.Context) error {
	if j.divergence.AffectsPlan {
		return errors.New("nothing was written, because the fixes could reverse changes that HEAD does not have yet")
	}
	result, err := j.result(ctx, nil)
	if err != nil {
		return err
	}
	repairs, err := j.compatible(ctx, result, j.chooseRepairs(result))
	if err != nil {
		return err
	}
	if len(repairs) == 0 {
		j.note("nothing was written")
		return nil
	}
	edited, err := j.edited(repairs)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(edited))
	files := make([]replacement, len(names))
	for i, name := range names {
		files[i].content = edited[name]
		files[i].original, files[i].exists = j.request.Files[j.sources.Current.Name(name)]
		if files[i].path, err = j.sources.Current.Editable(name); err != nil {
			return err
		}
	}
	if err := replaceFiles(ctx, files); err != nil {
		return fmt.Errorf("the fixes were not written: %w", err)
	}
	for _, r := range repairs {
		j.note("fixed %s: %s", r.finding.Rule, r.fix.Title)
	}
	j.note("wrote %s", strings.Join(names, ", "))
	return nil
}

// result is decodedResult for one root, and mergedResult for many.
func (j *job) result(ctx context.Context, req *wire.Request) (*wire.Result, error) {
	if j.options.recursive {
		return j.mergedResult(ctx, req)
	}
	return decodedResult[wire.Result](ctx, j, req)
}

func (j *job) chooseRepairs(result *wire.Result) []repair {
	var chosen []repair
	for _, finding := range result.Findings {
		obstacle := errors.New("it has no verified fix that is one edit and one apply")
		for _, fix := range finding.Fixes {
			if fix.Kind != wire.FixEdit || len(fix.Stages) != 1 {
				continue
			}
			if !fix.Verified {
				obstacle = errors.New(fix.Title + ". " + fix.Note)
				continue
			}
			if fix.Harm != "" {
				obstacle = errors.New("its edit has a cost that is yours to accept. " + fix.Harm)
				break
			}
			if obstacle = j.obstacleTo(repair{finding, fix}, chosen); obstacle == nil {
				chosen = append(chosen, repair{finding, fix})
				break
			}
		}
		if obstacle != nil {
			j.skip(finding, obstacle)
		}
	}
	return chosen
}

func (j *job) skip(finding wire.Finding, why error) {
	j.note("skipped %s (%s): %v", finding.Rule, strings.TrimSuffix(finding.Summary, "."), why)
}

func (j *job) obstacleTo(candidate repair, chosen []repair) error {
	for _, edit := range candidate.edits() {
		if _, err := j.sources.Current.Editable(edit.Filename); err != nil {
			return err
		}
		for _, other := range chosen {
			if slices.ContainsFunc(other.edits(), func(made wire.Edit) bool { return made != edit && overlap(made, edit) }) {
				return fmt.Errorf("its edit overlaps that for %s; run fix again", other.finding.Rule)
			}
		}
	}
	_, err := j.edited([]repair{candidate})
	return err
}

// compatible drops the repairs that fail together with others. The engine verified each one alone,
// but two depends_on edits can still close a cycle.
func (j *job) compatible(ctx context.Context, original *wire.Result, repairs []repair) ([]repair, error) {
	if len(repairs) == 0 {
		return nil, nil
	}
	if ok, err := j.workTogether(ctx, original, repairs); ok || err != nil {
		return repairs, err
	}
	var kept []repair
	for _, r := range repairs {
		switch ok, err := j.workTogether(ctx, original, append(kept, r)); {
		case err != nil:
			return nil, err
		case ok:
			kept = append(kept, r)
		default:
			j.skip(r.finding, errors.New("its edit does not work together with the others; run fix again"))
		}
	}
	return kept, nil
}

// workTogether plans the files with all the repairs made, and reports whether their findings are gone and nothing new fails.
// If so, and that plan succeeds, it sets the exit status to 0.
func (j *job) workTogether(ctx context.Context, original *wire.Result, repairs []repair) (bool, error) {
	edited, err := j.edited(repairs)
	if err != nil {
		return false, err
	}
	req := j.request
	req.Files = maps.Clone(req.Files)
	for name, content := range edited {
		req.Files[j.sources.Current.Name(name)] = content
	}
	result, err := j.result(ctx, &req)
	if err != nil {
		return false, err
	}
	allowed := problems(original)
	for _, r := range repairs {
		delete(allowed, r.finding.ID)
	}
	for id := range problems(result) {
		if !allowed[id] {
			return false, nil
		}
	}
	if result.Outcome == wire.OutcomeOK {
		j.status = exitOK
	}
	return true, nil
}

// problems returns an id for each error in a result: a failed outcome, an error diagnostic or an error finding.
func problems(result *wire.Result) map[string]bool {
	ids := map[string]bool{}
	if result.Outcome != wire.OutcomeOK {
		ids["outcome "+string(result.Outcome)] = true
	}
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity == wire.Error {
			ids["diagnostic "+diagnostic.ID] = true
		}
	}
	for _, finding := range result.Findings {
		if finding.Severity == wire.Error {
			ids[finding.ID] = true
		}
	}
	return ids
}

// edited returns the new content of each file, by its path from the root module. An edit that two repairs share is made once.
func (j *job) edited(repairs []repair) (map[string][]byte, error) {
	edits, seen := map[string][]wire.Edit{}, map[wire.Edit]bool{}
	for _, r := range repairs {
		for _, edit := range r.edits() {
			if !seen[edit] {
				seen[edit] = true
				edits[edit.Filename] = append(edits[edit.Filename], edit)
			}
		}
	}
	files := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		content, err := applyEdits(j.request.Files[j.sources.Current.Name(name)], edits[name])
		if err != nil {
			return nil, fmt.Errorf("%s cannot be edited: %w", name, err)
		}
		files[name] = content
	}
	return files, nil
}
