package postmortem

import (
	"fmt"
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/wire"
)

// maxContradictions bounds the contradictions that are listed.
const maxContradictions = 20

// findContradictions returns the predicted orderings that the log did not keep.
func (r *run) findContradictions() []wire.Edge {
	found := []wire.Edge{}
	// last holds, for each node, the step that ends last of those that it waits for directly or through joins, or -1.
	last := slices.Repeat([]int{-1}, len(r.graph.Nodes))
	for _, node := range r.sorted {
		if join := r.graph.Nodes[node].Join; join != nil && join.Opaque {
			continue // The order through a module that is not at hand is a guess.
		}
		for _, arc := range r.waits.Waits[node] {
			before := arc.On
			if before >= len(r.fates) {
				before = last[before]
			}
			if r.endOrder(before) > r.endOrder(last[node]) {
				last[node] = before
			}
		}
		if node >= len(r.fates) || !r.isPredictedOrder(node) || r.fates[node].logged == nil || len(found) == maxContradictions {
			continue
		}
		if start := r.fates[node].logged.First.Order; start > 0 && r.endOrder(last[node]) > start {
			hop, _ := r.graph.Path(r.step(last[node]), r.step(node))
			found = append(found, hop.Wire())
		}
	}
	return found
}

// isPredictedOrder reports whether the edges of a step rest on more than a guess about what existed.
func (r *run) isPredictedOrder(step int) bool {
	return !r.alone && (!r.guessed || r.step(step).Op != wire.OpDestroy)
}

// endOrder returns the place in the log at which a step was done. It is 0 if that is not known, and above all others if it never was.
func (r *run) endOrder(step int) int {
	if step < 0 || !r.isPredictedOrder(step) {
		return 0
	}
	switch f := r.fates[step]; {
	case f.logged != nil && f.status == wire.StepDone:
		return f.logged.Last.Order
	case f.logged != nil || f.status != wire.StepDone && !f.unlogged && r.log.HasWholePlan && r.isListed(r.step(step)):
		return math.MaxInt
	default:
		return 0
	}
}

// diagnostics says where the log and the plan do not fit each other.
func (r *run) diagnostics() hcl.Diagnostics {
	var diags hcl.Diagnostics
	warn := func(id, summary, detail string, args ...any) {
		diags = append(diags, diag.Warningf(id, hcl.Range{}, summary, detail, args...))
	}
	if r.foreign {
		warn("log-mismatch", "The log is of another configuration",
			"None of the resources that the log names is in this root module or its state. Check the folder, and which apply of the log is read.")
		return diags
	}
	if r.setsChangeAside {
		warn("log-mismatch", "The log is of a destroy", "That destroy is shown, in place of the change that the other inputs describe. To check the change, leave the log out.")
	}
	var extra, lacking []string
	for _, step := range r.unplanned {
		if !r.alone && step.Op != wire.OpRead && !inOpaqueModule(r.Analysis, step.Addr) {
			extra = append(extra, step.ID())
		}
	}
	showsAll := r.log.HasWholePlan || r.log.HasEveryStep()
	for i, f := range r.fates {
		if step := r.step(i); showsAll && f.logged == nil && f.status != wire.StepDone && !r.isListed(step) && r.isCertain(step) {
			lacking = append(lacking, step.ID())
		}
	}
	if differences := fix.Sentences(
		listed("The log has other actions, which are used here, for ", r.corrected),
		listed("Only the log has ", extra), listed("Only the prediction has ", lacking), r.beyondTotals(),
	); differences != "" {
		warn("log-mismatch", "The log has other steps than were predicted",
			"%s Check that the configuration, state, variables and -target flags are those from before this apply.", differences)
	}
	if len(r.contradictions) > 0 {
		edge := r.contradictions[0]
		warn("log-contradicts-order", "The log contradicts the predicted order",
			"In the log, %s started before %s was done, although it should wait for it. %s%s Either the log is of another configuration, "+
				"state, tool or release, or plangraph is wrong, which is worth reporting.",
			edge.After, edge.Before, edge.Reason.Text, moreLikeThis(len(r.contradictions)-1))
	}
	return diags
}

// beyondTotals returns a sentence if the log's summary line counts steps that neither it nor the plan names, or else "".
func (r *run) beyondTotals() string {
	left := map[wire.Op]int{wire.OpCreate: r.log.Totals.Add, wire.OpUpdate: r.log.Totals.Change, wire.OpDestroy: r.log.Totals.Destroy}
	for i := range r.fates {
		left[r.step(i).Op]--
	}
	var more []string
	for _, op := range []wire.Op{wire.OpDestroy, wire.OpUpdate, wire.OpCreate} {
		if left[op] > 0 {
			more = append(more, fmt.Sprintf("%d more to %s", left[op], op))
		}
	}
	return listed("The log's summary line counts steps that are not shown here: ", more)
}

func (r *run) isCertain(step order.Step) bool {
	c := r.Plan.Current(step.Addr)
	return step.Op != wire.OpRead && (c == nil || !c.Possible)
}

func moreLikeThis(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" The same holds for %d more.", n)
}

// listed returns a sentence that ends in the first few of some names, or "" if there are none.
func listed(start string, names []string) string {
	const maxNames = 3
	if len(names) == 0 {
		return ""
	}
	return start + diag.FirstFew(names, maxNames) + "."
}
