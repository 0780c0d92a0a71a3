package graph

// Hop is an arc with both its ends.
type Hop[L any] struct {
	Before, After int
	Label         L
}

// maxLoopArcs bounds the arcs that ShortestLoop follows. Past it, the shortest cycle found so far is returned.
const maxLoopArcs = 2_000_000

// ShortestLoop returns the shortest cycle in one of s.SCCs. A cycle's length is the number of its nodes for which counts
// is true. The cycle starts at such a node, and each hop's After is the next one's Before. It is nil if no node counts.
func (g *Graph[L]) ShortestLoop(s *Sorting, scc int, counts func(node int) bool) []Hop[L] {
	var best []Hop[L]
	bestLength, work := g.Len()+1, 0
	for _, start := range s.SCCs[scc] {
		if !counts(start) || work > maxLoopArcs {
			continue
		}
		if loop, length := g.loopFrom(s, start, counts, bestLength, &work); loop != nil {
			best, bestLength = loop, length
		}
	}
	return best
}

// loopFrom returns the shortest cycle through start and its length, or nil if none is shorter than maxLength. The search
// is breadth first. A node that does not count adds no length, so it joins the current level.
func (g *Graph[L]) loopFrom(s *Sorting, start int, counts func(int) bool, maxLength int, work *int) ([]Hop[L], int) {
	reachedBy := map[int]Hop[L]{}
	level := []int{start}
	for length := 1; length < maxLength && len(level) > 0; length++ {
		var next []int
		for i := 0; i < len(level); i++ {
			*work += len(g.Waits[level[i]])
			for _, arc := range g.Waits[level[i]] {
				if _, seen := reachedBy[arc.On]; seen || !s.SameSCC(start, arc.On) {
					continue
				}
				reachedBy[arc.On] = Hop[L]{Before: arc.On, After: level[i], Label: arc.Label}
				switch {
				case arc.On == start:
					loop := []Hop[L]{reachedBy[start]}
					for at := level[i]; at != start; at = reachedBy[at].After {
						loop = append(loop, reachedBy[at])
					}
					return loop, length
				case counts(arc.On):
					next = append(next, arc.On)
				default:
					level = append(level, arc.On)
				}
			}
		}
		level = next
	}
	return nil, 0
}
