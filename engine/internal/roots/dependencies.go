package roots

import (
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file finds the dependencies between units that Terragrunt refuses. The findings are warnings, because the host may
// not have sent a unit, and a dependency may be disabled by a value that is not known offline.

// brokenDependencies returns a finding for each dependency on a folder with no unit, and for each one in a loop.
func (r *Run) brokenDependencies() []wire.Finding {
	var findings []wire.Finding
	var waits graph.Graph[*link]
	ids, symlinks := map[*root]int{}, r.symlinks()
	for _, t := range r.roots {
		ids[t] = waits.Add()
	}
	for _, t := range r.roots {
		if t.now == nil || t.now.connections == nil || t.guessedFrom != nil {
			continue
		}
		for _, read := range t.now.connections.Reads {
			if read.Dir == "" {
				continue
			}
			dir := followSymlink(path.Join(t.Path, read.Dir), symlinks)
			reason := wire.Reason{Text: read.Block, Range: r.placeFromTop(t.now, read.Range)}
			if !r.now.lacksUnit(dir) {
				for _, to := range r.states.at(dir, t.Environment) {
					waits.Wait(ids[t], ids[to], &link{to: to, reason: reason})
				}
			} else if t.Status != wire.RootUnchanged || r.before != nil && !r.before.lacksUnit(dir) && !r.stackIsBroken(dir) {
				absent := &root{}
				absent.Path = dir
				findings = append(findings, missingUnitFinding(t, &link{to: absent, reason: reason}))
			}
		}
	}
	loops := waits.Sort()
	for id, t := range r.roots {
		for _, arc := range waits.Waits[id] {
			if t.Status != wire.RootUnchanged && loops.SameSCC(id, arc.On) {
				findings = append(findings, loopFinding(t, arc.Label))
			}
		}
	}
	return findings
}

// lacksUnit reports whether a folder was searched, and has no file that Terragrunt could take for a unit or a stack.
func (s *side) lacksUnit(dir string) bool {
	mayBeUnit := func(name string) bool { return strings.Contains(name, ".hcl") && !strings.HasPrefix(name, ".") }
	isOutside := strings.HasPrefix(dir+"/", "../")
	return !isOutside && !s.settings.Ignores(dir) && s.kindOf(dir) == terraform && !slices.ContainsFunc(s.at(dir).Names("."), mayBeUnit)
}

func missingUnitFinding(unit *root, l *link) wire.Finding {
	return findingAtLink(unit, l, "dependency", "Correct the path, or remove the dependency",
		unit.String()+" depends on "+l.to.String()+", where no unit was found",
		l.reason.Text+" names that folder. Without a unit there, terragrunt run --all stops, and so does any run that needs its outputs.")
}

func loopFinding(unit *root, l *link) wire.Finding {
	return findingAtLink(unit, l, "dependency", "Remove one of the dependencies in the loop",
		unit.String()+" depends on "+l.to.String()+" in a loop",
		l.reason.Text+" leads back to this unit, so no order exists, and terragrunt run --all stops.")
}
