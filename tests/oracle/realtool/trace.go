package realtool

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

var (
	applyWalk   = regexp.MustCompile(`Starting graph walk: walk(Apply|Destroy)\b`)
	graphDump   = regexp.MustCompile(`^Completed graph transform.*:\n((?:.* - \S+\n)+)`)
	dumpLine    = regexp.MustCompile(`(?m)^( *)(.*) - \S+$`)
	removalNode = regexp.MustCompile(`^(.*) \((?:destroy|forget)(?: deposed (\w+))?\)$`)
)

// readOrder fills in Steps and Order from the last graph that the log prints before the apply starts.
func readOrder(recording *scenario.Recording, log string) error {
	dump, err := lastGraph(log)
	if err != nil {
		return err
	}
	// A node is on a line of its own, and what it waits for is indented below it.
	var edges []scenario.Pair
	var waiter string
	nodeOf := map[string]string{}
	lines := dumpLine.FindAllStringSubmatch(dump, -1)
	for _, line := range lines {
		node := line[2]
		name, isStep := stepOf(node, recording.Changes)
		if isStep {
			if other, seen := nodeOf[name]; seen && other != node {
				return fmt.Errorf("the nodes %q and %q both perform %q", other, node, name)
			}
			nodeOf[name] = node
		}
		if line[1] == lines[0][1] {
			waiter = name
		} else {
			edges = append(edges, scenario.Pair{Before: name, After: waiter})
		}
	}
	recording.Steps = slices.Sorted(maps.Keys(nodeOf))
	recording.Order = scenario.Closure(edges, recording.Steps).Reduce()
	return nil
}

func lastGraph(log string) (string, error) {
	walk := applyWalk.FindStringIndex(log)
	if walk == nil {
		return "", errors.New("the trace has no apply walk")
	}
	for end := walk[0]; ; {
		if end = strings.LastIndex(log[:end], "Completed graph transform"); end < 0 {
			return "", errors.New("the trace has no graph")
		}
		if dump := graphDump.FindStringSubmatch(log[end:walk[0]]); dump != nil {
			return dump[1], nil
		}
	}
}

// stepOf returns the id of the step that a node performs, or else the node's own name.
func stepOf(node string, changes map[string]wire.Action) (name string, isStep bool) {
	if removal := removalNode.FindStringSubmatch(node); removal != nil {
		object := scenario.Object(removal[1], removal[2])
		if changes[object] == "" {
			// A create-first replace deposes the object under a fresh random key.
			object = removal[1]
		}
		switch changes[object] {
		case wire.Delete, wire.Replace, wire.ReplaceCreateFirst:
			return "destroy " + object, true
		case wire.Forget:
			return "forget " + object, true
		default:
			return node, false
		}
	}
	switch action := changes[node]; action {
	case wire.Create, wire.Replace, wire.ReplaceCreateFirst:
		return "create " + node, true
	case wire.Update, wire.Read:
		return string(action) + " " + node, true
	default:
		return node, false
	}
}
