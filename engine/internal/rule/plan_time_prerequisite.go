package rule

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

var planTimePrerequisite = &Rule{
	ID: "plan-time-prerequisite",
	Doc: Doc{
		Brief:    "A resource cannot be planned until another in the same apply exists",
		Problem:  "A resource needs something during the plan that the same apply installs, as a manifest needs its custom kind. `depends_on` does not help.",
		Signal:   "The facts say that planning Y needs X, and both are new.",
		NotWhen:  "X, or anything else that gives Y what it needs, exists already; or the plan is a real one, which has succeeded.",
		Severity: "`error` when X is known to install it. `warning` when only the `depends_on` of Y suggests so.",
		Remedy:   "Apply X first, with `-target` or from another configuration. Or use a resource type that does not ask the API while planning.",
		Example:  planTimePrerequisiteExample,
	},
	Requires: hazard.AllChanges,
	Find:     findPlanTimePrerequisite,
	GroupBy:  hazard.BySubjectAndTarget,
	Describe: describePlanTimePrerequisite,
	Order:    eachPairing(waitForTargets),
	Remedy:   fix.Remedy{Strategies: []fix.Strategy{{Propose: applyTargetsFirst, Joint: true}}, Advise: adviseSeparateConfiguration},
}

// findPlanTimePrerequisite matches each new Subject with the new Targets that its plan needs. The Evidence is the *provider.Relation.
func findPlanTimePrerequisite(s *hazard.Search) []*hazard.Match {
	if s.Plan.IsImported() {
		return nil
	}
	var matches []*hazard.Match
	rs := newRelationSearch(s, s.After)
	for _, c := range s.Managed(creates) {
		all := slices.Collect(rs.related(c, provider.NeedsToPlan))
		// What is known to supply it beats what only may.
		if slices.ContainsFunc(all, func(r related) bool { return r.sure }) {
			all = slices.DeleteFunc(all, func(r related) bool { return !r.sure })
		}
		exists := func(r related) bool {
			return slices.ContainsFunc(r.others, func(p *supplier) bool { return p.Object.Prior != nil })
		}
		if len(all) == 0 || slices.ContainsFunc(all, exists) {
			continue
		}
		for i, p := range all[0].others {
			if m := all[0].match(c, p); s.RecordPair(p.Object, i == 0) {
				m.Certain = all[0].sure
				matches = append(matches, m)
			}
		}
	}
	return matches
}

func describePlanTimePrerequisite(s *hazard.Search, m *hazard.Match) hazard.Description {
	user, required, relation := m.Subject.Name(), m.Target.Name(), relationOf(m)
	return hazard.Description{
		Summary: user + " " + either(m.Certain, "cannot be planned", "may not be planned") + " until " + required + " exists",
		Detail: "To plan " + user + ", the provider asks the API for " + relation.Name + ". " + required + " " + either(relation.Possible, "seems to supply", "supplies") +
			" that, but only during the apply. So the plan fails, whatever depends_on says, unless something else has supplied it." + citation(relation.Evidence),
		Steps:   []order.Step{order.WriteStep(m.Target), order.WriteStep(m.Subject)},
		Related: []wire.Note{s.Note(m.Target, m.Attribute, required+" is created in the same apply.")},
	}
}

func adviseSeparateConfiguration(t *fix.Task) fix.Advice {
	user, required := blockNames(t)
	return fix.Advice{
		Title:  "Move " + user + " to a configuration that is applied after the one with " + required,
		How:    "Or use a resource type that does not ask the API while planning.",
		Beside: fix.BesideRollout,
	}
}

var planTimePrerequisiteExample = Example{
	After: `
resource "helm_release" "certificates" {
  name  = "certificates"
  chart = "cert-manager"
}

resource "kubernetes_manifest" "issuer" {
  manifest = {
    apiVersion = "cert-manager.io/v1"
    kind       = "ClusterIssuer"
    metadata   = { name = "internal" }
  }
  depends_on = [helm_release.certificates]
}
`,
}
