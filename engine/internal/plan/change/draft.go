package change

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/prove"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Draft is a plan that is being made. Planners add to it, and Finish hands the Plan on.
type Draft struct {
	*Plan
	Prover *prove.Prover

	byNode   map[*refgraph.Node][]*Change
	byModule map[*refgraph.Node]map[addr.ModuleInstance]Group
	// hidden holds the nodes made for resources in modules whose source is not at hand.
	hidden map[addr.Resource]*refgraph.Node
	// reported holds the index in Diagnostics of each one, and presence is as OnlyIf set it.
	reported map[reportKey]int
	presence Presence
	reports  int
	halted   bool
}

// What a plan takes in memory, about, once it is ordered and reported: for each change, and more for each object that exists.
const bytesPerChange, bytesPerObject = 1200, 2400

// NewDraft returns an empty plan for an input, and pays for the objects that exist.
func NewDraft(in Input) *Draft {
	d := &Draft{
		Plan: &Plan{
			Input: in, Settings: map[*refgraph.Node]*value.Value{}, Modules: map[addr.ModuleInstance]*ModuleInstance{},
			UnknownKeys: map[Repeated]*value.Value{}, Repetitions: map[Repeated]Unexpanded{}, current: map[addr.Instance]*Change{},
			KeysFromState: map[*refgraph.Node]*value.Value{},
		},
		Prover: prove.New(in.Budget),
		byNode: map[*refgraph.Node][]*Change{}, byModule: map[*refgraph.Node]map[addr.ModuleInstance]Group{},
		hidden: map[addr.Resource]*refgraph.Node{}, reported: map[reportKey]int{},
	}
	if in.Prior != nil {
		d.payForMemory(len(in.Prior.Objects) * bytesPerObject)
	}
	return d
}

func (d *Draft) payForMemory(bytes int) {
	if !d.halted && d.Budget.NewMemory().Add(int64(bytes)) != nil {
		d.Report(d.Budget.TotalFuel.Diagnostic(hcl.Range{}))
	}
}

// Add adds a change.
func (d *Draft) Add(c *Change) {
	d.byNode[c.Node] = append(d.byNode[c.Node], c)
	d.Changes = append(d.Changes, c)
	if c.Deposed == "" {
		d.current[c.Addr] = c
	}
}

// AddPlanTimeRead adds a data source that is read during the plan.
func (d *Draft) AddPlanTimeRead(c *Change) {
	d.PlanTimeReads, d.current[c.Addr] = append(d.PlanTimeReads, c), c
}

// ReplaceChanges puts other changes in place of all those added. ChangesOf and ChangesIn do not see them.
func (d *Draft) ReplaceChanges(changes []*Change) {
	for _, c := range d.Changes {
		delete(d.current, c.Addr)
	}
	if d.Changes = changes; len(d.current) == 0 {
		d.current = make(map[addr.Instance]*Change, len(changes))
	}
	for _, c := range changes {
		if c.Deposed == "" {
			d.current[c.Addr] = c
		}
	}
}

// ChangesOf returns the changes that have been added for a resource.
func (d *Draft) ChangesOf(node *refgraph.Node) []*Change { return d.byNode[node] }

// Group is the changes of one resource in one module instance.
type Group struct {
	All []*Change
	// Modified are the outcomes among them that fire replace_triggered_by. It ends with the first that is certain.
	Modified []*Change
}

// FiresTriggers reports whether a change replaces the resources that name its instance in replace_triggered_by.
func (d *Draft) FiresTriggers(c *Change) bool {
	return c.Modifies() || c.ForgetsOld || c.Action == wire.Create && d.Dialect.CreateTriggers
}

// ChangesIn returns a resource's changes in one module instance. The answer is cached, so plan the whole resource first.
func (d *Draft) ChangesIn(node *refgraph.Node, module addr.ModuleInstance) Group {
	groups := d.byModule[node]
	if groups == nil {
		groups = map[addr.ModuleInstance]Group{}
		for _, c := range d.byNode[node] {
			group := groups[c.Addr.Module]
			group.All = append(group.All, c)
			for _, o := range c.Outcomes() {
				if n := len(group.Modified); d.FiresTriggers(o) && (n == 0 || !group.Modified[n-1].IsCertain()) {
					group.Modified = append(group.Modified, o)
				}
			}
			groups[c.Addr.Module] = group
		}
		d.byModule[node] = groups
	}
	return groups[module]
}

// NodeFor returns an instance's resource. A resource in a module whose source is not at hand gets a node outside the graph.
func (d *Draft) NodeFor(instance addr.Instance) *refgraph.Node {
	resource := instance.Resource()
	if node := d.Graph.Resource(resource); node != nil {
		return node
	}
	if d.hidden[resource] == nil {
		d.hidden[resource] = d.Graph.HiddenResource(resource)
	}
	return d.hidden[resource]
}

type reportKey struct {
	rng         hcl.Range
	id, summary string
}

// Report adds diagnostics. The same mistake in many instances of a block is kept once. A diagnostic about a limit halts the draft.
func (d *Draft) Report(diags ...*hcl.Diagnostic) {
	d.reports += len(diags)
	for _, problem := range diags {
		key := reportKey{id: diag.Of(problem).ID, summary: problem.Summary + problem.Detail}
		if problem.Subject != nil {
			key.rng, key.summary = *problem.Subject, problem.Summary
		}
		if limit.Reported(problem) {
			d.halted = true
		}
		problem = d.softened(problem)
		if i, repeated := d.reported[key]; !repeated {
			d.reported[key] = len(d.Diagnostics)
			d.Diagnostics = append(d.Diagnostics, problem)
		} else if problem.Severity == hcl.DiagError && d.Diagnostics[i].Severity != hcl.DiagError {
			d.Diagnostics[i] = problem
		}
	}
}

// Reports counts the diagnostics that have been given to Report, also those that repeat an earlier one.
func (d *Draft) Reports() int { return d.reports }

// Halted reports whether a limit has been exceeded, so that planning must stop.
func (d *Draft) Halted() bool { return d.halted }

// MaxChangesAfterHalt is the most changes that a halted plan keeps. Ordering more would only delay the error.
const MaxChangesAfterHalt = 1000

// Finish pays for the changes, sorts them and returns the plan.
func (d *Draft) Finish() *Plan {
	d.payForMemory(len(d.Changes) * bytesPerChange)
	if d.halted && len(d.Changes) > MaxChangesAfterHalt {
		d.Changes = nil
	}
	slices.SortFunc(d.Changes, func(a, b *Change) int { return a.Key().Compare(b.Key()) })
	return d.Plan
}
