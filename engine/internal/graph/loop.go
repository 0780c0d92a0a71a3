package graph

// Hop is an arc with both its ends.
type Hop[L any] struct {
	Before, After int
	Label         L
}

// loopWork bounds the arcs that one search for a loop follows. Past it, the shortest loop so far stands.
const loopWork = 2_000_000

// ShortestLoop returns the loop in an SCC that passes the fewest nodes for which counts is true.
// It starts at such a node, and each hop's After is the next one's Before. It is nil if no node counts.
func (g *Graph[L]) ShortestLoop(s *Sorting, scc int, counts func(node int) bool) []Hop[L] {
	var best []Hop[L]
	least, work := g.Len()+1, 0
	for _, start := range s.SCCs[scc] {
		if !counts(start) || work > loopWork {
			continue
		}
		if loop, length := g.loopFrom(s, start, counts, least, &work); loop != nil {
			best, least = loop, length
		}
	}
	return best
}

// loopFrom searches breadth first, one level for each node that counts, for a loop shorter than limit.
func (g *Graph[L]) loopFrom(s *Sorting, start int, counts func(int) bool, limit int, work *int) ([]Hop[L], int) {
	onward := map[int]Hop[L]{}
	level := []int{start}
	for length := 1; length < limit && len(level) > 0; length++ {
		var next []int
		for i := 0; i < len(level); i++ {
			*work += len(g.Waits[level[i]])
			for _, arc := range g.Waits[level[i]] {
				if _, seen := onward[arc.On]; seen || !s.SameSCC(start, arc.On) {
					continue
				}
				onward[arc.On] = Hop[L]{Before: arc.On, After: level[i], Label: arc.Label}
				switch {
				case arc.On == start:
					loop := []Hop[L]{onward[start]}
					for at := level[i]; at != start; at = onward[at].After {
						loop = append(loop, onward[at])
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
