package plantest

import (
	"fmt"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// maxListedSteps bounds the list of steps in a message.
const maxListedSteps = 30

// Order is a set of steps, and what must finish before what.
//
// Its assertions take a step's id, such as "destroy aws_subnet.a[0]", or the address of an instance,
// a resource or a module, which stands for all of its steps. An operation before an address, as in
// "create module.zones", keeps only the steps with that operation.
// A name that matches no step fails the test.
type Order struct {
	t       T
	request *wire.Request
	graph   wire.Graph
	refresh bool
	native  bool
}

// AssertBefore checks that every step of a finishes before any step of b starts.
func (o Order) AssertBefore(a, b string) {
	o.t.Helper()
	firsts, seconds := o.steps(a), o.steps(b)
	next := o.successors()
	for _, first := range firsts {
		later := reachable(next, first)
		for _, second := range seconds {
			if !later[second] {
				o.t.Errorf("want %s before %s, but %s", a, b, o.explain(first, second))
				return
			}
		}
	}
}

// AssertUnordered checks that no step of a waits for a step of b, and none of b for one of a.
func (o Order) AssertUnordered(a, b string) {
	o.t.Helper()
	as, bs := o.steps(a), o.steps(b)
	next := o.successors()
	for _, sides := range [][2][]string{{as, bs}, {bs, as}} {
		for _, first := range sides[0] {
			later := reachable(next, first)
			for _, second := range sides[1] {
				if later[second] {
					o.t.Errorf("want %s and %s unordered, but %s", a, b, o.explain(first, second))
					return
				}
			}
		}
	}
}

// steps returns the ids of the steps that match name, and fails the test if there are none.
func (o Order) steps(name string) []string {
	o.t.Helper()
	var found, all []string
	for _, step := range o.graph.Steps {
		all = append(all, step.ID)
		if step.ID == name || covers(strings.TrimPrefix(name, string(step.Op)+" "), step.Address) {
			found = append(found, step.ID)
		}
	}
	if len(found) == 0 {
		if len(all) > maxListedSteps {
			all = append(all[:maxListedSteps], fmt.Sprintf("and %d more", len(all)-maxListedSteps))
		}
		o.t.Errorf("%s matches none of the plan's %d steps%s", name, len(o.graph.Steps), lines(all))
	}
	return found
}

// covers says whether address is scope, or an instance of it, or inside it.
func covers(scope, address string) bool {
	rest, found := strings.CutPrefix(address, scope)
	return found && (rest == "" || rest[0] == '[' || rest[0] == '.')
}

func (o Order) successors() map[string][]string {
	next := map[string][]string{}
	for _, edge := range o.graph.Edges {
		next[edge.Before] = append(next[edge.Before], edge.After)
	}
	return next
}

func reachable(next map[string][]string, start string) map[string]bool {
	seen := map[string]bool{}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		for _, id := range next[queue[0]] {
			if !seen[id] {
				seen[id] = true
				queue = append(queue, id)
			}
		}
	}
	return seen
}

// explain says how two steps are ordered, with the chain of reasons.
func (o Order) explain(a, b string) string {
	if a == b {
		return "both include " + a
	}
	question := wire.Question{A: a, B: b, Refresh: o.refresh}
	answer, err := ask[wire.Explanation](o.native, wire.Call{Op: wire.CallWhy, Request: o.request, Question: question})
	if err != nil {
		return fmt.Sprintf("that does not hold for %s and %s, and asking why failed: %v", a, b, err)
	}
	if len(answer.Chains) == 0 {
		return fmt.Sprintf("nothing orders %s and %s", a, b)
	}
	chain := answer.Chains[0]
	text := fmt.Sprintf("%s comes before %s:", chain[0].Before, chain[len(chain)-1].After)
	for _, link := range chain {
		text += describeLink(link)
	}
	return text
}

func describeLink(link wire.Link) string {
	text := fmt.Sprintf("\n  %s -> %s", link.Before, link.After)
	for _, reason := range link.Reasons {
		text += "\n    " + place(reason.Range) + reason.Text
	}
	return text
}

// lines returns a colon and the items, one on each line, or "" if there are none.
func lines(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return ":\n  " + strings.Join(items, "\n  ")
}
