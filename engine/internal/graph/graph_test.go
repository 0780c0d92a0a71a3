package graph

import (
	"math/rand/v2"
	"testing"
)

// TestAgainstDistances checks SCCs, order and loops against all-pairs distances on seeded random graphs.
func TestAgainstDistances(t *testing.T) {
	const far = 1000
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		n := 1 + random.IntN(12)
		var g Graph[struct{}]
		distance := make([][]int, n)
		for a := range n {
			g.Add()
			for range n {
				distance[a] = append(distance[a], far)
			}
		}
		for range random.IntN(2 * n) {
			a, b := random.IntN(n), random.IntN(n)
			g.Wait(a, b, struct{}{})
			distance[a][b] = 1
		}
		for via := range n {
			for a := range n {
				for b := range n {
					distance[a][b] = min(distance[a][b], distance[a][via]+distance[via][b])
				}
			}
		}
		s := g.Sort()
		for a := range n {
			upstream := g.Upstream([]int{a})
			for b := range n {
				waits, back := distance[a][b] < far, distance[b][a] < far
				if s.SameSCC(a, b) != (waits && back) || waits && !back && s.Rank[a] < s.Rank[b] || upstream[b] != (waits || a == b) {
					t.Fatalf("seed %d: wrong about %d and %d", seed, a, b)
				}
			}
		}
		for scc, members := range s.SCCs {
			shortest := far
			for _, member := range members {
				shortest = min(shortest, distance[member][member])
			}
			loop := g.ShortestLoop(s, scc, func(int) bool { return true })
			for i, hop := range loop {
				if distance[hop.After][hop.Before] != 1 || hop.After != loop[(i+1)%len(loop)].Before {
					t.Fatalf("seed %d: %v is not a loop", seed, loop)
				}
			}
			if len(loop) != shortest {
				t.Fatalf("seed %d: a loop of %d, want %d", seed, len(loop), shortest)
			}
		}
	}
}
