package rule

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

var waitsForDependent = &Rule{
	ID: "waits-for-dependent",
	Doc: Doc{
		Brief:    "A create finishes only once an object that waits for it exists",
		Problem:  "A create finishes only once a dependent exists, as a volume claim binds to its first consumer. The apply hangs until it times out.",
		Signal:   "The facts say that the create of Y waits for an object like X, and every such X waits for Y.",
		NotWhen:  "The wait is turned off, or one such X exists already or does not wait for Y.",
		Severity: "`error` when the facts say that it always hangs, and otherwise `warning`.",
		Remedy:   "Turn the wait off, or stop X from waiting for Y.",
		Example:  waitsForDependentExample,
	},
	Requires: hazard.AllChanges,
	Find:     findWaitsForDependent,
	GroupBy:  hazard.BySubject,
	Describe: describeWaitsForDependent,
	Order:    keepRealOrder,
	Remedy:   fix.Remedy{Strategies: []fix.Strategy{{Propose: turnWaitOff}}, Advise: adviseNotWaiting},
}

// findWaitsForDependent matches each new Subject with the Targets that would let its create finish, when all of them wait for it.
// The Evidence is the *provider.Relation.
func findWaitsForDependent(s *hazard.Search) []*hazard.Match {
	var matches []*hazard.Match
	rs := newRelationSearch(s, s.After)
	for _, c := range s.Managed(creates) {
		comesAnyway := func(p *supplier) bool { return !s.Order.Precedes(order.WriteStep(c), order.WriteStep(p.Object)) }
		for r := range rs.related(c, provider.WaitsFor) {
			if r.Flag != "" && s.After.Read(c, r.Flag).Is("false") || slices.ContainsFunc(r.others, comesAnyway) {
				continue
			}
			m := r.match(c, r.others[0])
			for _, p := range r.others[1:] {
				m.Others = append(m.Others, p.Object)
			}
			m.Certain = r.sure
			matches = append(matches, m)
			break
		}
	}
	return matches
}

func describeWaitsForDependent(s *hazard.Search, m *hazard.Match) hazard.Description {
	waiter, dependent, relation := m.Subject.Name(), m.Target.Name(), relationOf(m)
	return hazard.Description{
		Summary: waiter + " and " + dependent + " wait for each other",
		Detail: "The create of " + waiter + " finishes only once it has " + relation.Name + ". That is " + dependent + ", which starts only afterwards. So the apply " +
			either(m.Certain, "hangs", "may hang") + " until it times out." + citation(relation.Evidence),
		Steps:   []order.Step{order.WriteStep(m.Subject), order.WriteStep(m.Target)},
		FailsAt: []order.Step{order.WriteStep(m.Subject)},
		Related: []wire.Note{s.Note(m.Target, m.Attribute, dependent+" waits for it.")},
	}
}

// turnWaitOff sets the flag that the facts name to false. It leaves alone a flag that an expression sets.
func turnWaitOff(t *fix.Task) []*fix.Candidate {
	block, flag := t.First().Subject.Node, relationOf(t.First()).Flag
	isExpression := func(a edit.Argument) bool { return len(edit.References(a.Expr)) > 0 }
	if flag == "" || strings.Contains(flag, ".") || slices.ContainsFunc(edit.ArgumentsAt(block, flag), isExpression) {
		return nil
	}
	d := t.Draft()
	edit.Block(d, block).Set(flag, "false")
	return fix.One(t.Edit(d, "Set "+flag+" to false in "+block.Name, "The create then ends before the object is ready.").Altering(block.Addr, flag))
}

func adviseNotWaiting(t *fix.Task) fix.Advice {
	waiter, dependent := blockNames(t)
	if flag := relationOf(t.First()).Flag; flag != "" {
		return fix.Advice{Title: "Set " + flag + " to false in " + waiter, How: "Or stop " + dependent + " from waiting for it."}
	}
	return fix.Advice{Title: "Stop " + dependent + " from waiting for " + waiter, How: "Take out the depends_on or the reference that orders them."}
}

var waitsForDependentExample = Example{
	After: `
resource "kubernetes_storage_class_v1" "late" {
  metadata {
    name = "late"
  }
  storage_provisioner = "ebs.csi.aws.com"
  volume_binding_mode = "WaitForFirstConsumer"
}

resource "kubernetes_persistent_volume_claim_v1" "data" {
  metadata {
    name = "data"
  }
  spec {
    access_modes       = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.late.metadata[0].name
    resources {
      requests = { storage = "1Gi" }
    }
  }
}

resource "kubernetes_pod_v1" "app" {
  metadata {
    name = "app"
  }
  spec {
    volume {
      persistent_volume_claim {
        claim_name = kubernetes_persistent_volume_claim_v1.data.metadata[0].name
      }
    }
  }
}
`,
}
