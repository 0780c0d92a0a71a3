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

// subject is what a question is about: the steps and changes that a step id or an address selects.
type subject struct {
	name string
	// steps and changes are ascending indexes into order.steps and Result.Changes.
	steps, changes []int
	// unseen are the entries of Result.Unseen that it selects.
	unseen []wire.Unseen
}

var ops = []wire.Op{wire.OpCreate, wire.OpUpdate, wire.OpDestroy, wire.OpRead, wire.OpForget, wire.OpRefresh, wire.OpUnlink}

// find reads a step id, an address, or an operation and an address, as in "destroy module.old".
func (o *order) find(text string) (subject, error) {
	s := subject{name: strings.TrimSpace(text)}
	if node, found := o.byID[s.name]; found && o.isStep(node) {
		step := o.steps[node]
		s.steps, s.unseen = []int{node}, o.unseenAt(o.parsed(step.Address))
		s.changes = indexesOf(o.Result.Changes, func(c wire.Change) bool { return c.Address == step.Address && c.Deposed == step.Deposed })
		return s, nil
	}
	word, asked, _ := strings.Cut(s.name, " ")
	op := wire.Op(word)
	if !slices.Contains(ops, op) {
		op, asked = "", s.name
	}
	p, err := parseAddress(asked)
	if err != nil {
		return s, fmt.Errorf("%w%s", err, o.suggest(asked))
	}
	s.steps = indexesOf(o.steps, func(step wire.Step) bool { return p.selects(o.parsed(step.Address)) })
	s.changes = indexesOf(o.Result.Changes, func(c wire.Change) bool { return p.selects(o.parsed(c.Address)) })
	s.unseen = o.unseenAt(p)
	if len(s.steps)+len(s.changes)+len(s.unseen) == 0 {
		return s, o.checkElsewhere(p, asked)
	}
	if op != "" {
		return o.narrow(s, op)
	}
	return s, nil
}

// unseenAt returns the unseen entries at an address, inside it or around it. An unseen resource has no keys, and covers all.
func (o *order) unseenAt(p *address) []wire.Unseen {
	return slices.DeleteFunc(slices.Clone(o.Result.Unseen), func(u wire.Unseen) bool {
		other := o.parsed(u.Address)
		return p == nil || other == nil || !p.selects(other) && (other.IsModule() || !other.selects(p))
	})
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
	s.changes = slices.DeleteFunc(s.changes, func(i int) bool { return !addresses[o.Result.Changes[i].Address] })
	switch {
	case len(s.steps) > 0:
		return s, nil
	case len(all) > 0:
		return s, fmt.Errorf("this %s has no step %s; did you mean %s?", o.name, s.name, o.steps[all[0]].ID)
	default:
		return s, fmt.Errorf("this %s has no step %s, nor any other at that address", o.name, s.name)
	}
}

// checkElsewhere returns the error for an address that selects nothing in this order.
// It returns nil if the refresh has the address, as it does for a data source that is read during the plan.
func (o *order) checkElsewhere(p *address, asked string) error {
	if slices.ContainsFunc(o.Result.Refresh.Steps, func(step wire.Step) bool { return p.selects(o.parsed(step.Address)) }) {
		return nil
	}
	for _, change := range o.Result.Changes {
		if change.PreviousAddress != "" && p.selects(o.parsed(change.PreviousAddress)) {
			return fmt.Errorf("%s moves in this plan; ask about %s", change.PreviousAddress, change.Address)
		}
	}
	if hint := o.suggest(asked); hint != "" || p.Block.Mode != addr.Data {
		return fmt.Errorf("nothing in this plan has the address %s%s", asked, hint)
	}
	return fmt.Errorf("nothing in this plan has the address %s; a data source that is read during the plan is not a step", asked)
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

// selects reports whether p, which a user gave, covers another address. A key that p leaves out, at any level,
// matches every key. An address inside an opaque module selects that module, whose contents are not known.
func (p *address) selects(other *address) bool {
	if other == nil || !other.IsModule() && !p.IsModule() && (other.Block != p.Block || !keysMatch(p.Key, other.Key)) {
		return false
	}
	calls := other.calls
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
	const maxSuggestions, maxLength = 3, 500
	if len(given) > maxLength {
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
	for _, change := range o.Result.Changes {
		if instance, ok := o.instanceAt(change.Address); ok {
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
	return "; did you mean " + strings.Join(near[:min(len(near), maxSuggestions)], " or ") + "?"
}
