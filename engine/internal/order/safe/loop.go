package safe

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/graph"
)

// looping returns the wishes that are on a loop.
func (d *draft) looping() map[*wish]bool {
	wishes, sorting := map[*wish]bool{}, d.Sort()
	for after, arcs := range d.Waits {
		for _, a := range arcs {
			if a.Label.wish != nil && sorting.SameSCC(after, a.On) {
				wishes[a.Label.wish] = true
			}
		}
	}
	return wishes
}

// searchWork bounds the arcs that dropLoops follows. Past it, the wishes that are still on a loop are all left out.
const searchWork = 2_000_000

// dropLoops takes out the wishes on a loop, puts back each that closes none, and returns an order of what is left.
func (d *draft) dropLoops() *graph.Sorting {
	sorting := d.Sort()
	if len(sorting.SCCs) == 0 {
		return sorting
	}
	var out []graph.Hop[link]
	d.Drop(func(after int, a arc) bool {
		looping := a.Label.wish != nil && sorting.SameSCC(after, a.On)
		if looping {
			out = append(out, graph.Hop[link]{Before: a.On, After: after, Label: a.Label})
		}
		return looping
	})
	slices.SortStableFunc(out, func(a, b graph.Hop[link]) int { return cmp.Compare(a.Label.wish.rank, b.Label.wish.rank) })
	work, seenIn := searchWork, make([]int, d.Len())
	for i, hop := range out {
		stack := []int{hop.Before}
		for len(stack) > 0 && work > 0 && stack[len(stack)-1] != hop.After {
			at := stack[len(stack)-1]
			stack, work = stack[:len(stack)-1], work-1-len(d.Waits[at])
			for _, a := range d.Waits[at] {
				if seenIn[a.On] != i+1 && sorting.SameSCC(at, a.On) {
					seenIn[a.On], stack = i+1, append(stack, a.On)
				}
			}
		}
		if len(stack) == 0 {
			d.Wait(hop.After, hop.Before, hop.Label)
		}
	}
	return d.Sort()
}
