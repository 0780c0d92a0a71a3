package scenario

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// CheckInvariants checks what must be true of every result: no required list is nil,
// ids are unique, every edge has a reason and two real ends, and waves respect every edge.
// It takes time linear in the size of the result.
func CheckInvariants(result *wire.Result) error {
	if path := nilList(reflect.ValueOf(result)); path != "" {
		return fmt.Errorf("result%s is nil, and would be null in JSON", path)
	}
	if err := checkGraph(result.Graph, len(result.Cycles) > 0); err != nil {
		return fmt.Errorf("apply order: %w", err)
	}
	if err := checkGraph(result.Refresh, len(result.Cycles) > 0); err != nil {
		return fmt.Errorf("refresh order: %w", err)
	}
	if result.Outcome == wire.OutcomeCycle && len(result.Cycles) == 0 && result.Order != wire.SafeOrder {
		return fmt.Errorf("the outcome is %s, but no cycle is given", result.Outcome)
	}
	for _, cycle := range result.Cycles {
		for i, hop := range cycle.Hops {
			if next := cycle.Hops[(i+1)%len(cycle.Hops)]; hop.After != next.Before {
				return fmt.Errorf("a cycle jumps from %q to %q", hop.After, next.Before)
			}
			if err := checkReasons(hop); err != nil {
				return fmt.Errorf("cycle: %w", err)
			}
		}
	}
	return nil
}

// nilList returns the path of the first nil list that JSON does not omit, or "".
func nilList(value reflect.Value) string {
	switch kind := value.Kind(); {
	case kind == reflect.Pointer && !value.IsNil():
		return nilList(value.Elem())
	case kind == reflect.Slice:
		for i := range value.Len() {
			if path := nilList(value.Index(i)); path != "" {
				return fmt.Sprintf("[%d]%s", i, path)
			}
		}
	case kind == reflect.Struct:
		for field, member := range value.Fields() {
			if member.Kind() == reflect.Slice && member.IsNil() && !strings.Contains(field.Tag.Get("json"), ",omit") {
				return "." + field.Name
			}
			if path := nilList(member); path != "" {
				return "." + field.Name + path
			}
		}
	}
	return ""
}

func checkReasons(edge wire.Edge) error {
	for _, reason := range append([]wire.Reason{edge.Reason}, edge.Via...) {
		if reason.Rule == "" || reason.Text == "" {
			return fmt.Errorf("the edge from %q to %q lacks a reason", edge.Before, edge.After)
		}
	}
	return nil
}

// node is a step or a join.
type node struct {
	// step is nil for a join.
	step *wire.Step
	next []*node
	// waiting counts the node's incoming edges that checkWaves has not yet visited.
	waiting int
	// depth is the longest chain of steps before the node.
	depth int
}

func checkGraph(graph wire.Graph, mayLoop bool) error {
	var all []*node
	byID := map[string]*node{}
	for i, step := range graph.Steps {
		if want := fmt.Sprintf("%s %s", step.Op, Object(step.Address, step.Deposed)); step.ID != want {
			return fmt.Errorf("step %q should have the id %q", step.ID, want)
		}
		byID[step.ID] = &node{step: &graph.Steps[i]}
		all = append(all, byID[step.ID])
	}
	for _, join := range graph.Joins {
		byID[join.ID] = &node{}
		all = append(all, byID[join.ID])
	}
	if len(byID) != len(all) {
		return fmt.Errorf("%d steps and joins have only %d ids", len(all), len(byID))
	}
	for _, edge := range graph.Edges {
		before, after := byID[edge.Before], byID[edge.After]
		if before == nil || after == nil {
			return fmt.Errorf("the edge from %q to %q has an end that is no step or join", edge.Before, edge.After)
		}
		if err := checkReasons(edge); err != nil {
			return err
		}
		before.next = append(before.next, after)
		after.waiting++
	}
	return checkWaves(all, mayLoop)
}

// checkWaves recomputes each step's wave and compares it with the result's. A graph with a cycle has no waves.
func checkWaves(all []*node, mayLoop bool) error {
	var sorted []*node
	for _, n := range all {
		if n.waiting == 0 {
			sorted = append(sorted, n)
		}
	}
	for i := 0; i < len(sorted); i++ {
		depth := sorted[i].depth
		if sorted[i].step != nil {
			depth++
		}
		for _, next := range sorted[i].next {
			next.depth = max(next.depth, depth)
			if next.waiting--; next.waiting == 0 {
				sorted = append(sorted, next)
			}
		}
	}
	if len(sorted) < len(all) {
		if mayLoop {
			return nil
		}
		return fmt.Errorf("%d nodes are on or behind a loop, but no cycle is given", len(all)-len(sorted))
	}
	for _, n := range all {
		if n.step != nil && n.step.Wave != n.depth {
			return fmt.Errorf("step %q is in wave %d, but its longest chain has %d steps", n.step.ID, n.step.Wave, n.depth)
		}
	}
	return nil
}
