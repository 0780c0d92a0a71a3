package change

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/move"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// planner is the working state of one evaluation.
type planner struct {
	*Plan
	eval  *eval.Evaluator
	moves *move.Set
	// outcome is set when the evaluation is of the world after an apply, and settled then collects its objects.
	outcome *outcome
	settled map[addr.Instance]*Object

	// instances holds the frames of each module, in order.
	instances map[*refgraph.Module][]*frame
	// stored holds the objects of each resource, and existing the current object at each address.
	stored   map[addr.Resource][]*Object
	existing map[addr.Instance]*Object
	// byNode holds the changes of each resource.
	byNode  [][]*Change
	imports []importedTo
	// planned marks the resources of which an instance was evaluated.
	planned []bool
	// expanded counts resource and module instances, for their limit.
	expanded int64
	// halted is set once a limit is exceeded.
	halted bool
	// ephemerals is set once an ephemeral value exists.
	ephemerals bool
	reported   map[reportKey]bool

	selection
	assumptions
	realPlan
	memos
}

// memos keep what many instances would each work out again.
type memos struct {
	unions    map[[2]*refgraph.Deps]*refgraph.Deps
	released  map[[2]*refgraph.Deps]map[string]bool
	pending   map[*refgraph.Deps]*Change
	edits     map[editKey][]diag.Note
	knownKeys map[siblings][]addr.Key
	// stale holds the data sources whose arguments are not those of their result in state.
	stale map[addr.Instance]bool
	// usedData holds the keys of Input.Data that matched something.
	usedData map[string]bool
	removed  map[addr.Resource]*config.Removed
	// hidden holds the nodes of resources in modules that are not at hand.
	hidden map[addr.Resource]*refgraph.Node
}

// Run plans a configuration. Whatever goes wrong, it returns what could be planned.
func Run(in Input) *Plan { return run(in, nil) }

func run(in Input, applied *outcome) *Plan {
	p := &planner{
		Plan: &Plan{
			Input: in, Settings: map[*refgraph.Node]*value.Value{},
			current: map[addr.Instance]*Change{}, frames: map[addr.ModuleInstance]*frame{},
			unknownKeys: map[siblings]*value.Value{},
		},
		eval:    eval.New(eval.Options{Engine: in.Dialect.Engine, Budget: in.Budget, Files: in.Files, Applied: applied != nil}),
		outcome: applied, settled: map[addr.Instance]*Object{},
		instances: map[*refgraph.Module][]*frame{}, reported: map[reportKey]bool{},
		memos: memos{
			unions: map[[2]*refgraph.Deps]*refgraph.Deps{}, released: map[[2]*refgraph.Deps]map[string]bool{},
			pending: map[*refgraph.Deps]*Change{}, edits: map[editKey][]diag.Note{},
			stale: map[addr.Instance]bool{}, usedData: map[string]bool{}, hidden: map[addr.Resource]*refgraph.Node{},
		},
	}
	p.indexReal()
	p.moveObjects()
	p.buildGraph()
	p.selectNodes()
	if p.evaluates() {
		p.walk()
	}
	switch {
	case applied != nil:
		p.settleRest()
	case in.ImportedPlan != nil:
		p.adoptReal()
	case in.Destroy:
		p.destroyAll()
	}
	p.finish()
	return p.Plan
}

// evaluates reports whether the configuration is evaluated. A destroy does so only in order to refresh.
func (p *planner) evaluates() bool {
	if p.ImportedPlan != nil {
		return p.Config != p.ImportedPlan.Outline
	}
	return !p.Destroy || !p.SkipRefresh && len(p.objects) > 0
}

// moveObjects gives each prior object the address that the configuration moves it to.
func (p *planner) moveObjects() {
	var diags hcl.Diagnostics
	p.moves, diags = move.Collect(p.Config, p.Dialect.MovesModules)
	p.report(diags...)
	p.objects = p.Prior.Objects
	if p.ImportedPlan == nil && !diags.HasErrors() {
		addresses := make([]addr.Instance, len(p.objects))
		for i, object := range p.objects {
			addresses[i] = object.Addr
		}
		moved, diags := p.moves.Apply(slices.Compact(addresses))
		p.report(diags...)
		if len(moved) > 0 {
			p.objects = slices.Clone(p.objects)
			for i, object := range p.objects {
				if to, ok := moved[object.Addr]; ok {
					arrived := *object
					arrived.Addr = to
					p.objects[i] = new(retyped(arrived))
				}
			}
			sortObjects(p.objects)
		}
	}
	p.stored, p.existing = map[addr.Resource][]*Object{}, make(map[addr.Instance]*Object, len(p.objects))
	for _, object := range p.objects {
		resource := object.Addr.Resource()
		p.stored[resource] = append(p.stored[resource], object)
		if object.Deposed == "" {
			p.existing[object.Addr] = object
		}
	}
}

func (p *planner) buildGraph() {
	var stored []refgraph.Stored
	for _, object := range p.objects {
		if resource := object.Addr.Resource(); p.stored[resource][0] == object {
			stored = append(stored, refgraph.Stored{Addr: resource, Provider: object.Provider, Recorded: p.recordedDeps(object)})
		}
	}
	var diags hcl.Diagnostics
	p.Graph, diags = refgraph.Build(p.Config, append(stored, p.realResources()...), p.Providers)
	p.report(diags...)
	p.byNode, p.planned = make([][]*Change, len(p.Graph.Nodes)), make([]bool, len(p.Graph.Nodes))
}

func (p *planner) walk() {
	p.addFrame(&frame{module: p.Graph.Root})
	for _, node := range p.Graph.Order {
		if p.halted {
			return
		}
		if p.selected(node) {
			p.visit(node)
		}
	}
	if p.outcome == nil && p.ImportedPlan == nil {
		p.validateUnused()
		p.checkRefactoring()
		p.checkImports()
		p.checkOptions()
	}
}

func (p *planner) visit(node *refgraph.Node) {
	frames := p.instances[node.Module]
	each := func(evaluate func(*refgraph.Node, *frame)) {
		for _, f := range frames {
			if p.spend(node.Range, 0) {
				evaluate(node, f)
			}
		}
	}
	switch node.Kind {
	case refgraph.Expand:
		frames = p.instances[node.Module.Parent]
		each(p.expandCall)
	case refgraph.Variable:
		each(p.variableSetter(node))
	case refgraph.Validation:
		each(p.validateVariable)
	case refgraph.Local:
		each(p.local)
	case refgraph.Output:
		each(p.output)
	case refgraph.Provider:
		each(p.provider)
	case refgraph.Check:
		each(p.check)
	case refgraph.Opaque:
		each(p.opaque)
	case refgraph.Resource:
		each(p.resourcePlanner(node))
		p.planLeftovers(node)
	case refgraph.Orphan:
		p.planLeftovers(node)
	case refgraph.Close, refgraph.Whole:
	}
}

// stepsPerVisit is about what handling one node or instance costs, beside its expressions.
const stepsPerVisit = 10

// spend counts one visit and the bytes of the address that it makes, and reports whether the plan may go on.
// A result repeats each address several times, so a long key must not be free.
func (p *planner) spend(rng hcl.Range, addressBytes int) bool {
	const usualAddress, stepsPerLongByte = 256, 8
	steps := stepsPerVisit + addressBytes + stepsPerLongByte*max(0, addressBytes-usualAddress)
	if err := p.Budget.SpendOutside(int64(steps)); err != nil && !p.halted {
		p.report(limit.Or(err, rng, nil))
	}
	return !p.halted
}

func (p *planner) add(c *Change) {
	p.byNode[c.Node.ID] = append(p.byNode[c.Node.ID], c)
	p.Changes = append(p.Changes, c)
	if c.Deposed == "" {
		p.current[c.Addr] = c
	}
}

// maxPastLimit is the most changes that a plan keeps when a limit has stopped it. Ordering more would only delay the refusal.
const maxPastLimit = 1000

func (p *planner) finish() {
	if p.halted && len(p.Changes) > maxPastLimit {
		p.Changes = nil
	}
	slices.SortFunc(p.Changes, func(a, b *Change) int {
		if c := a.Addr.Compare(b.Addr); c != 0 {
			return c
		}
		return strings.Compare(a.Deposed, b.Deposed)
	})
	if p.outcome == nil {
		p.assumeAboutInputs()
	}
}

type reportKey struct {
	rng         hcl.Range
	id, summary string
}

// report keeps diagnostics, each once: the same mistake in every instance is one mistake.
func (p *planner) report(diags ...*hcl.Diagnostic) {
	for _, d := range diags {
		key := reportKey{id: diag.Of(d).ID, summary: d.Summary + d.Detail}
		if d.Subject != nil {
			key.rng, key.summary = *d.Subject, d.Summary
		}
		if limit.Reported(d) {
			p.halted = true
		}
		if !p.reported[key] {
			p.reported[key] = true
			p.Diagnostics = append(p.Diagnostics, d)
		}
	}
}
