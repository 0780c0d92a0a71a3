package graph_test

import (
	"math/rand/v2"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/graph"
)

func TestReachAgreesWithAFullSearch(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // The test must be repeatable.
		const nodes = 90
		g, names := &graph.Graph[struct{}]{Waits: make([][]graph.Arc[struct{}], nodes)}, random.Perm(nodes)
		for range 20 + 8*seed {
			after := 1 + random.IntN(nodes-1)
			g.Wait(names[after], names[random.IntN(after)], struct{}{})
		}
		reach := graph.NewReach(g)
		for after := range nodes {
			for before, upstream := range g.Upstream([]int{after}) {
				want, path := upstream && before != after, reach.Path(after, before)
				if reach.Waits(after, before) != want || (path != nil) != want || want && path[len(path)-1].On != before {
					t.Fatalf("seed %d: %d waits for %d is %t, but the path is %v", seed, after, before, want, path)
				}
			}
		}
	}
}
