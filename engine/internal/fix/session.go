package fix

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Verifying may spend a fixed amount of fuel, and a multiple of what the request's own plan took.
const (
	minAllowance = 3_000_000
	plansAllowed = 3
	// plansPerEnvironment is for the previous configuration, the current one, and one edit.
	plansPerEnvironment = 3
	// allowanceForMoreFixes replaces that allowance once each finding has had its turn, for the search for second and third fixes.
	allowanceForMoreFixes = 1_000_000
	// allowanceForBatches comes on top, only for verifying like fixes together. It grows by half for each other environment, up to double.
	allowanceForBatches = 6_000_000
	// maxSmallPlan is the most fuel that a plan may take for further fixes to be sought at all, or any fix for a finding of severity info.
	maxSmallPlan = 100_000
)

// What a plan costs in fuel beside its evaluation: loading, ordering and the search for hazards.
const (
	fuelPerPlan   = 1_000
	fuelPerNode   = 60
	fuelPerChange = 100
	// fuelPerByte is for an edited file, which is parsed and compared.
	fuelPerByte = 6
	// proposalsPerPlan is how many times a strategy can look over a plan for the cost of making one.
	proposalsPerPlan = 16
)

// Session is what all the fixes of one request share. Strategies may spend from its Budget, and must change nothing else.
type Session struct {
	// Plan is the request's own plan, which was made from Files and Prior in Mode.
	Plan  *change.Plan
	Files *source.Tree
	Prior *change.Prior
	Mode  change.Mode
	// Before holds the files of the previous configuration, or is nil.
	Before *source.Tree
	// ByNode holds the changes of each resource, without deposed objects.
	ByNode map[*refgraph.Node][]*change.Change
	// Tasks holds a task for each finding. A strategy may read the others, since the fix of one may have to mend others too.
	Tasks []*Task
	// Place gives a range the form that it has in a result.
	Place order.Placer
	// Budget is the allowance for verifying. It is apart from the request's, so that running out fails nothing else.
	Budget *limit.Budget

	analysis  *analysis.Analysis
	rules     Rules
	exhausted bool
	// planCost is the fuel that one plan takes beside its evaluation.
	planCost int64
	// fuelOnPlans is what the plans of candidates have cost so far, and fuelOnBatches what is used of allowanceForBatches.
	fuelOnPlans, fuelOnBatches int64
	// requested is the request's own files, and lastPatched the old text of the latest patch.
	requested   version
	lastPatched string
	// base is the plan that candidates are compared with. It is nil when there is nothing to plan them from.
	base *baseline
	// partial says that some of the input did not load.
	partial bool
	// forced are the objects that an imported plan replaces. Offline planning may not see why, so candidates are planned with
	// -replace for them.
	forced []addr.Target
	// downloaded holds the folders of the modules that are not the user's to edit.
	downloaded map[string]bool
	// environments are the other uses of the root module, in which an edit must hold too.
	environments []*environment
	commands     commandLine
	// moved are the objects that the request's plan moves.
	moved []*change.Object
}

func newSession(a *analysis.Analysis, findings []*hazard.Finding, rules Rules) *Session {
	s := &Session{
		Plan: a.Plan, Files: a.Stage.Files, Prior: a.Stage.Prior, Mode: a.Stage.Mode, Before: a.Inputs.Before, Place: a.Inputs.Place,
		analysis: a, rules: rules, Budget: new(*a.Inputs.Budget), downloaded: map[string]bool{}, ByNode: map[*refgraph.Node][]*change.Change{},
		planCost: fuelPerPlan + fuelPerNode*int64(len(a.Plan.Graph.Nodes)) + fuelPerChange*int64(len(a.Plan.Changes)+len(a.Plan.PlanTimeReads)),
		commands: newCommandLine(a), partial: a.Inputs.Diagnostics.HasErrors() || a.Inputs.BeforeDiagnostics.HasErrors(),
	}
	spent := s.Budget.Spent()
	s.requested.secrets = a.Plan.Graph.Secrets()
	s.environments = otherEnvironments(a)
	plans := int64(plansAllowed + plansPerEnvironment*len(s.environments))
	s.Budget.TotalFuel.Max = min(s.Budget.TotalFuel.Max, spent+minAllowance+plans*(spent+s.planCost))
	for _, m := range a.Plan.Graph.Modules {
		if m.Downloaded && m.Module != nil {
			s.downloaded[path.Clean(m.Dir)] = true
		}
		s.partial = s.partial || m.Broken || m.Module != nil && m.Incomplete
	}
	for _, c := range a.Plan.Changes {
		if c.Deposed == "" {
			s.ByNode[c.Node] = append(s.ByNode[c.Node], c)
		}
		if c.Prior != nil && c.Prior.Previous != c.Prior.Addr {
			s.moved = append(s.moved, c.Prior)
		}
	}
	switch {
	case s.partial:
	case !a.Plan.IsImported():
		s.base = s.newBaseline(a, findings)
	case !a.Plan.IsOutline():
		s.replanBaseline(findings)
	}
	s.Tasks = newTasks(s, findings)
	findCauses(s.Tasks)
	return s
}

// maxForced bounds the replacements that are taken over from an imported plan.
const maxForced = 64

// replanBaseline makes the baseline for an imported plan. Candidates are planned without that plan, so the baseline must be too.
func (s *Session) replanBaseline(findings []*hazard.Finding) {
	for _, f := range findings {
		for _, m := range f.Matches {
			for _, c := range []*change.Change{m.Subject, m.Target, m.Via} {
				if c != nil && c.Replaces() && len(s.forced) < maxForced {
					s.forced = append(s.forced, c.Addr.Target())
				}
			}
		}
	}
	mode := s.Mode
	mode.Replace = slices.Concat(mode.Replace, s.forced)
	if own := s.Replan(nil, s.Prior, mode); own != nil {
		s.base = s.newBaseline(own, hazard.Find(own, s.rules.Detectors))
	}
}

// lowerAllowance leaves only the fuel that is allowed for second and third fixes.
func (s *Session) lowerAllowance() {
	s.Budget.TotalFuel.Max = min(s.Budget.TotalFuel.Max, s.analysis.Inputs.Budget.Spent()+allowanceForMoreFixes)
	s.exhausted = s.exhausted || s.isLargePlan()
}

func (s *Session) isLargePlan() bool {
	return s.analysis.Inputs.Budget.Spent()+s.planCost > maxSmallPlan
}

// isInfoInLargePlan reports whether a finding expects nothing to fail, in a plan that is too large to make again just for that.
func (s *Session) isInfoInLargePlan(f *hazard.Finding) bool {
	return f.Severity == wire.Info && s.isLargePlan()
}

// Spend spends fuel from the allowance, and reports whether the search may go on.
func (s *Session) Spend(fuel int64) bool {
	s.exhausted = s.exhausted || s.Budget.SpendOutside(fuel) != nil
	return !s.exhausted
}

// Replan plans the request's files with some texts replaced. It returns nil once the allowance is spent.
func (s *Session) Replan(texts map[string][]byte, prior *change.Prior, mode change.Mode) *analysis.Analysis {
	return s.replan(s.analysis, texts, prior, mode)
}

// replan is Replan in the environment of any analysis.
func (s *Session) replan(from *analysis.Analysis, texts map[string][]byte, prior *change.Prior, mode change.Mode) *analysis.Analysis {
	cost, before := s.planCost, s.Budget.Spent()
	for _, text := range texts {
		cost += fuelPerByte * int64(len(text))
	}
	if !s.Spend(cost) {
		return nil
	}
	a := from.Replan(analysis.Variant{Edits: texts, Prior: prior, Mode: mode, Budget: s.Budget})
	if s.fuelOnPlans += s.Budget.Spent() - before; !s.Spend(0) {
		return nil
	}
	return a
}

// reproduced reports whether the baseline has the findings. If not, their absence after a fix would prove nothing.
func (t *Task) reproduced() bool {
	return t.base != nil && !slices.ContainsFunc(t.Findings, func(f *hazard.Finding) bool { return t.base.findings[f.ID] == "" })
}

// editable reports whether a file is the user's own.
func (s *Session) editable(name string) bool {
	return s.Files.Editable(name) && !s.downloaded[path.Dir(name)] && !slices.Contains(strings.Split(name, "/"), ".terraform")
}

// Draft returns a new, empty set of edits to the request's files.
func (s *Session) Draft() *draft.Draft { return draft.New(s.Files, s.editable) }

// Text returns the source at a range of the current configuration.
func (s *Session) Text(rng hcl.Range) string { return draft.Source(s.Files, rng) }

// Downstream marks, by node ID, a node and all that wait for it.
func (s *Session) Downstream(node *refgraph.Node) []bool {
	g := s.Plan.Graph
	marked := make([]bool, len(g.Nodes))
	for _, n := range g.Order {
		marked[n.ID] = n == node
		for _, arc := range g.Waits[n.ID] {
			marked[n.ID] = marked[n.ID] || marked[arc.On]
		}
	}
	return marked
}
