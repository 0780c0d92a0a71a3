package offline

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/move"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
	"github.com/plangraph/plangraph/engine/wire"
)

// checker reports the blocks and options that do not fit the instances that the walk found.
type checker struct {
	plan    *change.Draft
	objects *change.Inventory
	w       *walk.Walker
	moves   *move.Set
}

// declares reports whether the configuration has a resource, or a module call if the address has no Block.
func (k *checker) declares(address addr.Resource) bool {
	if address.Block == (addr.Block{}) {
		return k.plan.Graph.Modules[address.Module] != nil
	}
	node := k.plan.Graph.Resource(address)
	return node != nil && node.Kind == refgraph.Resource
}

// checkRemoved reports the removed blocks whose resource or module is still declared.
func (k *checker) checkRemoved(blocks refgraph.RemovedBlocks) {
	var diags hcl.Diagnostics
	for address, removed := range blocks {
		if k.declares(address) {
			diags = append(diags, diag.Errorf("removed-still-declared", removed.Header, "A removed object is still declared",
				"This block says that %s is removed, but the configuration still has it.", removed.From))
		}
	}
	slices.SortFunc(diags, diag.Compare)
	k.plan.Report(diags...)
}

// checkMoved reports the moved blocks whose source is still declared. That is a warning if the source may not be there.
func (k *checker) checkMoved() {
	for _, st := range k.moves.Statements {
		if !k.declares(st.Static(st.From)) {
			continue
		}
		var surest *change.Presence
		for _, f := range k.w.Frames(k.plan.Graph.Modules[st.Module]) {
			if p := k.sourceOf(st, f.Addr); p != nil && (surest == nil || p.IsCertain()) {
				surest = p
			}
		}
		if surest != nil {
			restore := k.plan.OnlyIf(*surest)
			k.plan.Report(diag.Errorf("moved-still-declared", st.Header, "A moved object is still declared",
				"This block moves %s to %s, but the configuration still has %[1]s.", st.From, st.To))
			restore()
		}
	}
}

// sourceOf returns when the source of a move exists in one instance of the module that declares the move, or nil if it never does.
func (k *checker) sourceOf(st *move.Statement, module addr.ModuleInstance) *change.Presence {
	calls := st.From.Module.Calls()
	if st.From.IsModule() && !st.Keyed() {
		calls = calls[:len(calls)-1]
	}
	for _, call := range calls {
		module = module.Child(call.Name, call.Key)
	}
	if instance := k.plan.Modules[module]; instance != nil && (st.From.IsModule() || !st.Keyed()) {
		return &instance.Presence
	}
	if c := k.plan.Current(addr.Instance{Module: module, Block: st.From.Block, Key: st.From.Key}); c != nil && c.Args != nil {
		return &c.Presence
	}
	return nil
}

// checkOptions reports the targets, -replace addresses and --data entries that match nothing.
func (k *checker) checkOptions() {
	if k.plan.IsPartial() {
		k.checkTargetedMoves()
	}
	for _, target := range k.plan.Targets {
		one := change.Mode{Targets: []addr.Target{target}}
		if !slices.ContainsFunc(k.plan.Changes, func(c *change.Change) bool { return one.TargetsInstance(c.Addr) }) &&
			!slices.ContainsFunc(k.plan.PlanTimeReads, func(c *change.Change) bool { return one.TargetsInstance(c.Addr) }) && !k.plan.Graph.Hides(target.Module.Module()) {
			k.warnUnmatched("-target", target.String())
		}
	}
	for _, target := range k.plan.Excludes {
		if address := (addr.Resource{Module: target.Module.Module(), Block: target.Block}); !k.declares(address) && !k.plan.Graph.Hides(address.Module) &&
			!slices.ContainsFunc(k.objects.All, func(o *change.Object) bool { return target.Contains(o.Addr) }) {
			k.warnUnmatched("-exclude", target.String())
		}
	}
	for _, target := range k.plan.Replace {
		if c := k.plan.Current(target.Instance()); (c == nil || c.Action == wire.Delete) && !k.plan.Graph.Hides(target.Module.Module()) {
			k.warnUnmatched("-replace", target.String())
		}
	}
	for _, key := range k.w.Supplied.Unused() {
		if !k.plan.IsPartial() {
			k.warnUnmatched("The data file's entry", key)
		}
	}
}

// checkTargetedMoves reports each move, of an object or of a data source's result, whose old or new address is not targeted.
func (k *checker) checkTargetedMoves() {
	check := func(from, to addr.Instance) {
		switch {
		case from == to:
		case k.plan.ExcludesInstance(from) || k.plan.ExcludesInstance(to):
			k.plan.Report(diag.Errorf("target-excludes-moved", hcl.Range{}, "A moved object is excluded",
				"%s moves to %s, and a plan must cover both addresses. Exclude neither, or apply the move first.", from, to))
		case len(k.plan.Targets) > 0 && (!k.plan.TargetsInstance(from) || !k.plan.TargetsInstance(to)):
			k.plan.Report(diag.Errorf("target-excludes-moved", hcl.Range{}, "The targets leave out a moved object",
				"%s moves to %s, and a plan must cover both addresses. Add a -target for each, or apply the move first.", from, to))
		}
	}
	for _, object := range k.objects.All {
		check(object.Previous, object.Addr)
	}
	reads := k.plan.Prior.DataSources()
	moved, _ := k.moves.Apply(reads) // A result that cannot move is simply read again.
	for _, from := range reads {
		if to, ok := moved[from]; ok {
			check(from, to)
		}
	}
}

func (k *checker) warnUnmatched(option, address string) {
	const maxNames = 5_000
	var names []string
	for _, c := range slices.Concat(k.plan.PlanTimeReads, k.plan.Changes[:min(len(k.plan.Changes), maxNames)]) {
		names = append(names, c.Addr.String())
	}
	for _, node := range k.plan.Graph.Nodes[:min(len(k.plan.Graph.Nodes), maxNames)] {
		if node.Kind == refgraph.Expand || node.Kind == refgraph.Resource && !k.w.Targets.HasNode(node) {
			names = append(names, node.Name)
		}
	}
	k.plan.Report(diag.Warningf("option-unmatched", hcl.Range{}, "An address matches nothing",
		"%s %s names no instance in this plan.%s", option, address, diag.Suggest(address, names)))
}
