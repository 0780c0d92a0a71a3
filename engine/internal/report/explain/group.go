package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// everyModule is the name in ViewOptions.Collapse for all modules.
const everyModule = "modules"

// group is a module instance, or a module call or resource with several instances.
type group struct {
	address, kind string
	parent        *group
	// repeats marks a call or a resource, whose members are its instances. It is shown only when several is set.
	repeats, several bool
	firstMember      string
	steps            int
	// nodes is how many nodes the group now draws.
	nodes     int
	collapsed bool
	// pinned keeps a group open for as long as the drawing allows.
	pinned bool
}

// hierarchy sorts the shown steps into groups.
type hierarchy struct {
	// groups has parents first.
	groups    []*group
	byAddress map[string]*group
	// home is the innermost group of each step, or nil.
	home  []*group
	nodes int
}

func newHierarchy(steps []wire.Step, shown []bool) *hierarchy {
	h := &hierarchy{byAddress: map[string]*group{}, home: make([]*group, len(steps))}
	for i, step := range steps {
		if shown[i] {
			h.home[i] = h.place(step.Address)
			h.nodes++
		}
	}
	for i := range h.home {
		h.home[i] = h.home[i].shown()
		for g := h.home[i]; g != nil; g = g.parent {
			g.parent = g.parent.shown()
			g.steps++
			g.nodes++
		}
	}
	h.groups = slices.DeleteFunc(h.groups, func(g *group) bool { return g.shown() != g })
	return h
}

// shown skips a call or resource with a single instance.
func (g *group) shown() *group {
	if g != nil && g.repeats && !g.several {
		return g.parent
	}
	return g
}

// place makes the groups around an address, and returns the innermost.
func (h *hierarchy) place(address string) *group {
	target, err := addr.ParseTarget(address)
	if err != nil {
		return nil
	}
	var parent *group
	var module addr.ModuleInstance
	calls := target.Module.Calls()
	if target.IsModule() {
		calls = calls[:len(calls)-1] // An opaque module is a node, not a group.
	}
	for _, call := range calls {
		whole := module.Child(call.Name, addr.Key{})
		if module = module.Child(call.Name, call.Key); module != whole {
			parent = h.enter(string(whole), "module", parent).holds(string(module))
		}
		parent = h.enter(string(module), "module", parent)
	}
	if target.Key.Kind == addr.NoKey {
		return parent
	}
	return h.enter(module.Qualify(target.Block.String()), "resource", parent).holds(address)
}

func (h *hierarchy) enter(address, kind string, parent *group) *group {
	if h.byAddress[address] == nil {
		h.byAddress[address] = &group{address: address, kind: kind, parent: parent}
		h.groups = append(h.groups, h.byAddress[address])
	}
	return h.byAddress[address]
}

func (g *group) holds(instance string) *group {
	g.repeats, g.firstMember = true, cmp.Or(g.firstMember, instance)
	g.several = g.several || instance != g.firstMember
	return g
}

// named returns the group at an address. A call with one instance stands for that instance.
// A name that fits nothing is no error: a group may leave the plan while it is collapsed on someone's screen.
func (h *hierarchy) named(address string) *group {
	g := h.byAddress[strings.TrimSpace(address)]
	if g.shown() != g {
		return h.byAddress[g.firstMember]
	}
	return g
}

// outermostCollapsed returns the collapsed group that stands for g, or nil.
func (g *group) outermostCollapsed() (found *group) {
	for ; g != nil; g = g.parent {
		if g.collapsed {
			found = g
		}
	}
	return found
}

func (g *group) pin() {
	for ; g != nil; g = g.parent {
		g.pinned = true
	}
}

func (h *hierarchy) collapse(g *group) {
	if g == nil || g.outermostCollapsed() != nil {
		return
	}
	saved := g.nodes - 1
	g.collapsed, h.nodes = true, h.nodes-saved
	for ; g != nil; g = g.parent {
		g.nodes -= saved
	}
}

// arrange collapses what the options ask for. The groups around a focus stay open.
func (h *hierarchy) arrange(options wire.ViewOptions, focus []int) {
	for _, address := range options.Expand {
		h.named(address).pin()
	}
	for _, step := range focus {
		if len(focus) <= options.MaxNodes/2 {
			h.home[step].pin()
		}
	}
	for _, address := range options.Collapse {
		h.collapse(h.named(address))
	}
	if slices.Contains(options.Collapse, everyModule) {
		for _, g := range h.groups {
			if g.kind == "module" && !g.pinned {
				h.collapse(g)
			}
		}
	}
	if options.MaxNodes <= 0 {
		return
	}
	for _, g := range h.open() {
		if h.nodes > options.MaxNodes && !g.pinned {
			h.collapse(g)
		}
	}
}

// open returns the groups that could still be collapsed, largest first.
// Of two that draw the same nodes the inner comes first, since its name says more.
func (h *hierarchy) open() []*group {
	var open []*group
	for _, g := range h.groups {
		if g.nodes > 1 && g.outermostCollapsed() == nil {
			open = append(open, g)
		}
	}
	slices.SortFunc(open, func(a, b *group) int {
		return cmp.Or(b.nodes-a.nodes, len(b.address)-len(a.address), strings.Compare(a.address, b.address))
	})
	return open
}

// thin collapses up to n groups for the sake of fewer links, and reports whether there was any.
// Instances make the widest fans, so their groups go before modules. Pinned groups go last.
func (h *hierarchy) thin(n int) bool {
	rank := func(g *group) int {
		switch {
		case g.pinned && !g.repeats:
			return 3
		case g.pinned:
			return 2
		case !g.repeats:
			return 1
		default:
			return 0
		}
	}
	open := h.open()
	slices.SortStableFunc(open, func(a, b *group) int { return rank(a) - rank(b) })
	for _, g := range open[:min(n, len(open))] {
		if rank(g) == rank(open[0]) {
			h.collapse(g)
		}
	}
	return len(open) > 0
}
