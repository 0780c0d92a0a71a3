package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// subject is what a step id or an address stands for in an order.
type subject struct {
	name string
	// steps and changes are indexes, in order.
	steps, changes []int
}

var ops = []wire.Op{wire.OpCreate, wire.OpUpdate, wire.OpDestroy, wire.OpRead, wire.OpForget, wire.OpRefresh, wire.OpUnlink}

// find reads a step id, an address, or an operation and an address, as in "destroy module.old".
func (o *order) find(text string) (subject, error) {
	s := subject{name: strings.TrimSpace(text)}
	if node, found := o.index[s.name]; found && o.isStep(node) {
		step := o.steps[node]
		s.steps = []int{node}
		s.changes = indexesOf(o.result.Changes, func(c wire.Change) bool { return c.Address == step.Address && c.Deposed == step.Deposed })
		return s, nil
	}
	word, address, _ := strings.Cut(s.name, " ")
	op := wire.Op(word)
	if !slices.Contains(ops, op) {
		op, address = "", s.name
	}
	target, err := addr.ParseTarget(address)
	if err != nil {
		return s, fmt.Errorf("%w%s", err, o.suggest(address))
	}
	p := pattern{target, target.Module.Calls()}
	s.steps = indexesOf(o.steps, func(step wire.Step) bool { return p.selects(step.Address) })
	s.changes = indexesOf(o.result.Changes, func(c wire.Change) bool { return p.selects(c.Address) })
	if len(s.steps)+len(s.changes) == 0 {
		return s, o.checkElsewhere(p, address)
	}
	if op != "" {
		return o.narrow(s, op)
	}
	return s, nil
}

// narrow keeps the steps of one operation, and their changes.
func (o *order) narrow(s subject, op wire.Op) (subject, error) {
	all, addresses := s.steps, map[string]bool{}
	s.steps = nil
	for _, node := range all {
		if o.steps[node].Op == op {
			s.steps, addresses[o.steps[node].Address] = append(s.steps, node), true
		}
	}
	s.changes = slices.DeleteFunc(s.changes, func(i int) bool { return !addresses[o.result.Changes[i].Address] })
	switch {
	case len(s.steps) > 0:
		return s, nil
	case len(all) > 0:
		return s, fmt.Errorf("this %s has no step %s; did you mean %s?", o.name, s.name, o.steps[all[0]].ID)
	default:
		return s, fmt.Errorf("this %s has no step %s, nor any other at that address", o.name, s.name)
	}
}

// checkElsewhere accepts an address that is in the plan, though not in this order: a data source that plan reads.
func (o *order) checkElsewhere(p pattern, address string) error {
	if slices.ContainsFunc(o.result.Refresh.Steps, func(step wire.Step) bool { return p.selects(step.Address) }) {
		return nil
	}
	for _, change := range o.result.Changes {
		if change.PreviousAddress != "" && p.selects(change.PreviousAddress) {
			return fmt.Errorf("%s moves in this plan; ask about %s", change.PreviousAddress, change.Address)
		}
	}
	if hint := o.suggest(address); hint != "" || p.Block.Mode != addr.Data {
		return fmt.Errorf("nothing in this plan has the address %s%s", address, hint)
	}
	return fmt.Errorf("nothing in this plan has the address %s; a data source that is read during the plan is not a step", address)
}

func indexesOf[T any](items []T, keep func(T) bool) []int {
	var indexes []int
	for i, item := range items {
		if keep(item) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// pattern is an address in which a key that is left out, at any level, stands for every key.
type pattern struct {
	addr.Target
	calls []addr.Call
}

// selects also accepts an opaque module that the pattern leads into, since that stands for all it holds.
func (p pattern) selects(address string) bool {
	other, err := addr.ParseTarget(address)
	if err != nil || !other.IsModule() && !p.IsModule() && (other.Block != p.Block || !keysMatch(p.Key, other.Key)) {
		return false
	}
	calls := other.Module.Calls()
	if len(calls) < len(p.calls) && !other.IsModule() || len(calls) > len(p.calls) && !p.IsModule() {
		return false
	}
	for i := range min(len(calls), len(p.calls)) {
		if calls[i].Name != p.calls[i].Name {
			return false
		}
		if standsForAll := other.IsModule() && calls[i].Key.Kind == addr.NoKey; !standsForAll && !keysMatch(p.calls[i].Key, calls[i].Key) {
			return false
		}
	}
	return true
}

func keysMatch(asked, key addr.Key) bool {
	return asked == key || asked.Kind == addr.NoKey || asked.Kind == addr.AnyKey || key.Kind == addr.AnyKey
}

// suggest names the addresses nearest to one that was mistyped, or given without its module.
func (o *order) suggest(given string) string {
	const most, longest = 3, 500
	if len(given) > longest {
		return ""
	}
	limit := 1 + len(given)/6
	params := levenshtein.NewParams().MaxCost(limit + 1)
	distances := map[string]int{}
	consider := func(name, local string) {
		if _, known := distances[name]; known || name == "" {
			return
		}
		distances[name] = limit + 1
		for _, form := range []string{name, local} {
			if max(len(form)-len(given), len(given)-len(form)) <= limit {
				distances[name] = min(distances[name], levenshtein.Distance(given, form, params))
			}
		}
	}
	for _, change := range o.result.Changes {
		if instance, err := addr.ParseInstance(change.Address); err == nil {
			consider(instance.Resource().String(), instance.Block.String())
			for module := instance.Module.Module(); module != ""; module, _ = module.Parent() {
				_, call := module.Parent()
				consider(string(module), call)
			}
			if strings.Contains(given, "[") {
				consider(change.Address, instance.Block.String()+instance.Key.String())
			}
		}
	}
	for _, step := range o.steps[len(o.graph.Steps):] {
		consider(step.Address, step.Address)
	}
	var near []string
	for name, distance := range distances {
		if distance <= limit {
			near = append(near, name)
		}
	}
	if len(near) == 0 {
		return ""
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], strings.Compare(a, b)) })
	near = slices.DeleteFunc(near, func(name string) bool { return distances[name] > distances[near[0]] })
	return "; did you mean " + strings.Join(near[:min(len(near), most)], " or ") + "?"
}
