package render

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/addr"
)

// maxUnfolded is the largest number of like instances of one resource that get a line each. More share one line.
const maxUnfolded = 3

// fold is one line of a list: an item, or several instances of one resource that are alike.
type fold[T any] struct {
	items []T
	// label is the item's address, or a summary of several, such as "a.b[0..9] (10 instances)".
	label string
}

// foldInstances turns items into lines, in their order of first appearance. describe gives an item's address and
// a key: instances of one resource share a line only if their keys are equal.
func foldInstances[T any](items []T, describe func(T) (address, group string)) []fold[T] {
	type key struct {
		resource addr.Resource
		group    string
	}
	type run struct {
		items     []T
		instances []addr.Instance
	}
	var runs []*run
	byKey := map[key]*run{}
	for _, item := range items {
		address, group := describe(item)
		instance, err := addr.ParseInstance(address)
		k := key{instance.Resource(), group}
		if byKey[k] == nil || err != nil {
			byKey[k] = new(run)
			runs = append(runs, byKey[k])
		}
		byKey[k].items, byKey[k].instances = append(byKey[k].items, item), append(byKey[k].instances, instance)
	}
	var folds []fold[T]
	for _, r := range runs {
		if len(r.items) > maxUnfolded {
			folds = append(folds, fold[T]{r.items, labelInstances(r.instances)})
			continue
		}
		for i, item := range r.items {
			address, _ := describe(item)
			folds = append(folds, fold[T]{r.items[i : i+1], address})
		}
	}
	return folds
}

// labelInstances writes the keys of several instances together, as in web[0..3, 7].
func labelInstances(instances []addr.Instance) string {
	const maxKeys, maxListLength = 6, 72
	first := instances[0]
	if slices.ContainsFunc(instances, func(i addr.Instance) bool { return i.Module != first.Module || i.Key.Kind == addr.NoKey }) {
		return fmt.Sprintf("%s and %d more instances", first, len(instances)-1)
	}
	var keys []string
	for i := 0; i < len(instances); i++ {
		start := instances[i].Key
		key := start.String()
		key = key[1 : len(key)-1]
		for start.Kind == addr.IntKey && i+1 < len(instances) && instances[i+1].Key == addr.Index(instances[i].Key.Int+1) {
			i++
		}
		if end := instances[i].Key; end != start {
			key = fmt.Sprintf("%d..%d", start.Int, end.Int)
		}
		keys = append(keys, key)
	}
	list := keys[0]
	for i, key := range keys[1:] {
		if i+1 == maxKeys || len(list)+len(key) > maxListLength {
			list += ", …"
			break
		}
		list += ", " + key
	}
	return fmt.Sprintf("%s[%s] (%d instances)", first.Module.Qualify(first.Block.String()), list, len(instances))
}

// foldSteps folds the steps of one wave.
func foldSteps(steps []waveStep) []fold[waveStep] {
	folds := foldInstances(steps, func(s waveStep) (string, string) {
		return s.Address, string(s.Op) + s.Deposed + " " + s.Batch + strconv.FormatBool(s.possible)
	})
	for i, f := range folds {
		folds[i].label += addr.DeposedSuffix(f.items[0].Deposed)
	}
	return folds
}
