package gather

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// baseline is the commit that --since names, and how it relates to HEAD.
type baseline struct {
	// revision is the user's name for the commit, without any "...".
	revision string
	id       string
	// mergeBase is the newest commit that id shares with HEAD. It equals id unless revision has moved on.
	mergeBase string
	// noMergeBase says why mergeBase is empty.
	noMergeBase mergeBaseError
}

// mergeBaseError says why two commits have no merge base that can be trusted.
type mergeBaseError string

func (e mergeBaseError) Error() string { return string(e) }

const deepenAdvice = "run 'git fetch --unshallow', or set fetch-depth: 0 in actions/checkout"

// findBaseline resolves REF to its commit, and REF... or REF...HEAD to the merge base of REF and HEAD.
func (r *repository) findBaseline(text string) (baseline, error) {
	revision, other, wantsMergeBase := strings.Cut(text, "...")
	if revision == "" || strings.Contains(revision, "..") || other != "" && other != "HEAD" {
		return baseline{}, fmt.Errorf("%q is not REF or REF...; the other side is always the work tree", text)
	}
	id, err := r.commit(revision)
	if errors.Is(err, errNoMatch) {
		return baseline{}, r.unknownRevision(revision)
	} else if err != nil {
		return baseline{}, err
	}
	b := baseline{revision: revision, id: id}
	b.mergeBase, err = r.mergeBase(revision, id)
	if wantsMergeBase {
		b.id = b.mergeBase
	} else if errors.As(err, &b.noMergeBase) {
		err = nil
	}
	return b, err
}

func (r *repository) unknownRevision(revision string) error {
	advice := "in a shallow or single-branch clone, fetch it first"
	if _, err := r.commit("origin/" + revision); err == nil {
		advice = fmt.Sprintf("did you mean %q?", "origin/"+revision)
	} else if branch, remote := strings.CutPrefix(revision, "origin/"); remote && !strings.ContainsAny(branch, "~^") {
		advice += fmt.Sprintf(": git fetch origin %s:refs/remotes/%s", shellWord(branch), shellWord(revision))
	}
	return fmt.Errorf("the repository has no commit %q; %s", revision, advice)
}

// mergeBase returns the newest commit that the commit id shares with the work tree's history.
func (r *repository) mergeBase(revision, id string) (string, error) {
	unrelated := mergeBaseError(revision + " and HEAD have no commit in common")
	tooShallow := mergeBaseError("this clone is too shallow to show where HEAD left " + revision + "; " + deepenAdvice)
	// During a merge, the work tree already has the changes of MERGE_HEAD.
	var heads []string
	for _, name := range []string{"HEAD", "MERGE_HEAD"} {
		if head, err := r.commit(name); err == nil {
			heads = append(heads, head)
		} else if !errors.Is(err, errNoMatch) {
			return "", err
		}
	}
	if len(heads) == 0 {
		return "", unrelated
	}
	base, err := r.line(append([]string{"merge-base", id}, heads...)...)
	if err != nil && !errors.Is(err, errNoMatch) || base == id {
		return base, err
	}
	shallow, err := r.line("rev-parse", "--is-shallow-repository")
	switch {
	case err != nil:
		return "", err
	case shallow != "true" && base == "":
		return "", unrelated
	case shallow != "true" || base == heads[0]:
		return base, nil
	case r.isParent(id, heads[0]):
		return id, nil
	case base == "":
		return "", tooShallow
	}
	// If the history is cut off at a commit newer than base, the true merge base may lie behind the cut.
	date, err := r.line("log", "--no-show-signature", "-1", "--format=%ct", base, "--")
	if err != nil {
		return "", err
	}
	cuts, err := r.line(slices.Concat([]string{"rev-list", "--max-parents=0", "--max-age=" + date, id, "^" + base}, heads, []string{"--"})...)
	if err == nil && cuts != "" {
		return "", tooShallow
	}
	return base, err
}

// isParent reads a commit's own list of parents, which git's other commands hide at the edge of a shallow clone.
func (r *repository) isParent(parent, child string) bool {
	text, err := r.run("", "cat-file", "commit", child)
	header, _, _ := strings.Cut(text, "\n\n")
	return err == nil && slices.Contains(strings.Split(header, "\n"), "parent "+parent)
}

// shellWord quotes text for a command that the user may paste into a shell.
func shellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
