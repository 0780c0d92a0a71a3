package change

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/planfile"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

// realPlan indexes the real tool's plan. With one, evaluation only adds provenance and source lines.
type realPlan struct {
	decided map[objectKey]*planfile.Change
	// unplanned is an instance that the configuration has and the plan lacks.
	unplanned *Change
}

type objectKey struct {
	addr.Instance
	deposed string
}

func (p *planner) indexReal() {
	if p.ImportedPlan == nil {
		return
	}
	p.decided = make(map[objectKey]*planfile.Change, len(p.ImportedPlan.Changes))
	for _, decided := range p.ImportedPlan.Changes {
		p.decided[objectKey{decided.Addr, decided.Deposed}] = decided
	}
}

// realResources lists the plan's resources, so that each has a node even if the configuration lacks it.
func (p *planner) realResources() []refgraph.Stored {
	if p.ImportedPlan == nil {
		return nil
	}
	var resources []refgraph.Stored
	for i, decided := range p.ImportedPlan.Changes {
		if i == 0 || decided.Addr.Block != p.ImportedPlan.Changes[i-1].Addr.Block || decided.Addr.Module != p.ImportedPlan.Changes[i-1].Addr.Module {
			resources = append(resources, refgraph.Stored{Addr: decided.Addr.Resource(), Provider: decided.Provider, FromPlan: true})
		}
	}
	return resources
}

func (p *planner) realInstances() []addr.Instance {
	var instances []addr.Instance
	for _, decided := range p.ImportedPlan.Changes {
		if decided.Action != wire.Delete && decided.Action != wire.Forget {
			instances = append(instances, decided.Addr)
		}
	}
	return instances
}

// recordedDeps returns an object's stored dependencies, when they may show references that an outline lacks.
func (p *planner) recordedDeps(object *Object) []addr.Resource {
	if p.ImportedPlan == nil || p.Config != p.ImportedPlan.Outline || len(p.ImportedPlan.UsesLocals) == 0 {
		return nil
	}
	return object.Deps.All()
}

// followReal gives a configured instance the action and the value that the real plan has for it.
func (p *planner) followReal(r *resource, s *scope, c *Change) {
	decided := p.decided[objectKey{Instance: c.Addr}]
	if decided == nil || decided.Action == wire.Delete || decided.Action == wire.Forget {
		c.Value = p.untouched(r, c)
		if decided == nil && p.unplanned == nil {
			p.unplanned = c
		}
		return
	}
	p.adopt(s, c, decided)
	p.add(c)
}

// adopt fills in a change from the real plan's. s is nil when the instance was not evaluated.
func (p *planner) adopt(s *scope, c *Change, decided *planfile.Change) {
	c.Action, c.Importing = decided.Action, decided.Importing
	if c.Prior != nil {
		moved := *c.Prior
		moved.Previous = decided.Previous
		if decided.Previous == (addr.Instance{}) {
			moved.Previous = decided.Addr
		}
		if decided.Before != nil && decided.Before.IsMapping() {
			moved.Stored = decided.Before
		}
		c.Prior, c.Deps = &moved, moved.Deps
	} else if c.Addr.Mode == addr.Data || !c.Importing {
		c.Deps = c.Node.ApplyDeps
	}
	if c.Replaces() {
		c.CreateFirst = c.Action == wire.ReplaceCreateFirst
	}
	if decided.After != nil && decided.After.IsMapping() {
		c.Value = decided.After.OwnedBy(&c.Addr)
	} else {
		c.Value = value.Failure()
	}
	if c.Action == wire.Update || c.Replaces() {
		c.Differences = realDifferences(c, decided)
	}
	c.Causes = append(p.realCauses(s, c, decided), p.argumentCauses(s, c)...)
}

// realDifferences lists the top-level attributes that differ, and the paths that the plan says force replacement.
func realDifferences(c *Change, decided *planfile.Change) []diff.Difference {
	var differences []diff.Difference
	want := func(path string) *value.Value {
		top, _, _ := strings.Cut(path, ".")
		if c.Args != nil && isSet(c.Args.Get(top)) {
			return c.Args.Get(top)
		}
		return c.Value.Get(top)
	}
	for _, path := range decided.ReplacePaths {
		differences = append(differences, diff.Difference{Path: path, Effect: facts.Always, Want: want(path)})
	}
	if !c.Value.IsMapping() || decided.Before == nil || !decided.Before.IsMapping() {
		return differences
	}
	for i, name := range c.Value.Keys() {
		before, after := decided.Before.Get(name), c.Value.At(i)
		if before == nil {
			before = null
		}
		computed := (c.Replaces() || after.IsAfterApply()) && !sets(c.Node, name)
		if !computed && !value.Same(before, after) && !slices.ContainsFunc(differences, func(d diff.Difference) bool { return d.Top() == name }) {
			differences = append(differences, diff.Difference{Path: name, Effect: facts.Never, Want: want(name)})
		}
	}
	return differences
}

// sets reports whether a resource's block has an argument or nested block of that name.
func sets(node *refgraph.Node, name string) bool {
	if node.Resource == nil {
		return false
	}
	written, _ := Locate(node.Resource.Body, name, hcl.Range{})
	return len(written.Attributes)+len(written.Blocks) > 0
}

var realReasons = map[string]Cause{
	"replace_because_tainted":           {Kind: "tainted", Text: "Its object is tainted."},
	"replace_by_request":                {Kind: "requested", Text: "-replace asks for it."},
	"replace_by_triggers":               {Kind: "triggered", Text: "Something in its replace_triggered_by changes."},
	"delete_because_no_resource_config": {Kind: "orphan", Text: "Its block is no longer in the configuration."},
	"delete_because_no_module":          {Kind: "orphan", Text: "Its module instance is no longer in the configuration."},
	"delete_because_wrong_repetition":   {Kind: "orphan", Text: "Its block now keys its instances in another way."},
	"delete_because_count_index":        {Kind: "orphan", Text: "Its index is no longer below count."},
	"delete_because_each_key":           {Kind: "orphan", Text: "Its key is no longer in for_each."},
	"delete_because_no_move_target":     {Kind: "orphan", Text: "It moves to an address that has no block."},
	"read_because_config_unknown":       {Kind: "deferred", Text: "It is read during the apply, because an argument is known only then."},
	"read_because_dependency_pending":   {Kind: "deferred", Text: "It is read during the apply, because something that it waits for changes."},
	"read_because_check_nested":         {Kind: "deferred", Text: "It belongs to a check, so it is read again at the end of the apply."},
}

func (p *planner) realCauses(s *scope, c *Change, decided *planfile.Change) []Cause {
	cause, known := realReasons[decided.Reason]
	switch {
	case cause.Kind == "triggered" && s != nil:
		if causes := p.triggers(s, c); causes != nil {
			return causes
		}
		return []Cause{cause}
	case c.Action == wire.Forget:
		return []Cause{{Kind: "removed-block", Text: "A removed block takes it out of state without destroying it."}}
	case known:
		return []Cause{cause}
	case c.Action == wire.Create:
		return []Cause{{Kind: "new", Text: "It does not exist yet."}}
	case c.Action == wire.NoOp || len(c.Differences) > 0:
		return nil
	case c.Deposed != "":
		return c.Causes
	default:
		return []Cause{{Kind: "plan", Text: "The plan says so."}}
	}
}

// adoptReal makes the changes exactly those of the real plan.
func (p *planner) adoptReal() {
	objects := make(map[objectKey]*Object, len(p.objects))
	for _, object := range p.objects {
		objects[objectKey{object.Addr, object.Deposed}] = object
	}
	changes := make([]*Change, 0, len(p.ImportedPlan.Changes))
	var unconfigured *Change
	for _, decided := range p.ImportedPlan.Changes {
		removes := decided.Action == wire.Delete || decided.Action == wire.Forget
		if c := p.current[decided.Addr]; c != nil && !removes && c.Action == decided.Action {
			changes = append(changes, c)
			continue
		}
		node, object := p.nodeFor(decided.Addr), objects[objectKey{decided.Addr, decided.Deposed}]
		c := &Change{Addr: decided.Addr, Deposed: decided.Deposed, Node: node, Prior: object}
		if object != nil && removes {
			c = p.removal(node, object)
		} else if !removes && node.ID >= 0 && unconfigured == nil {
			unconfigured = c
		}
		deps := c.Deps
		if p.adopt(nil, c, decided); removes {
			c.Deps = deps
		}
		changes = append(changes, c)
	}
	p.replaceChanges(changes)
	if !p.Prior.FlagsKnown {
		p.inferFlags()
	}
	p.excuseErrors(unconfigured)
}

// excuseErrors lets the real plan's outcome stand. What evaluation finds wrong with a plan that exists
// means that the two do not belong together, or is our own lack.
func (p *planner) excuseErrors(unconfigured *Change) {
	ownConfig := p.ImportedPlan.Files != nil || p.Config == p.ImportedPlan.Outline
	p.Diagnostics = slices.DeleteFunc(p.Diagnostics, func(d *hcl.Diagnostic) bool {
		if limit.Reported(d) || p.ImportedPlan.Errored && p.Config != p.ImportedPlan.Outline {
			return false
		}
		d.Severity = hcl.DiagWarning
		return ownConfig
	})
	if ownConfig || p.ImportedPlan.Errored || p.halted {
		return
	}
	const summary = "The plan does not match the configuration"
	if unconfigured != nil {
		p.report(diag.Warningf("plan-mismatch", hcl.Range{}, summary,
			"The plan has %s, which the configuration does not make. The order may be wrong.", unconfigured.Addr))
	} else if p.unplanned != nil && !p.Destroy && len(p.Targets) == 0 && len(changesOf(p.Changes, wire.Delete)) < len(p.Changes) {
		p.report(diag.Warningf("plan-mismatch", p.unplanned.Node.Range, summary,
			"The plan lacks %s. If it was made with -target, give the same targets here.", p.unplanned.Addr))
	}
}

func changesOf(changes []*Change, action wire.Action) []*Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c *Change) bool { return c.Action != action })
}
