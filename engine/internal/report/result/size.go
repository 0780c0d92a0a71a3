package result

import "github.com/plangraph/plangraph/engine/wire"

const bytesPerFuel = 4

// fuelToWrite is what the text of a result costs. One long name may stand on every edge, so a small input can make a huge result.
func fuelToWrite(result *wire.Result) int64 {
	var n size
	for i := range result.Changes {
		c := &result.Changes[i]
		n.add(c.Range, c.Address, c.PreviousAddress)
		for _, cause := range c.Causes {
			n.add(cause.Range, cause.Text, cause.Argument)
			n.add(nil, cause.From...)
			for _, edit := range cause.Edits {
				n.add(edit.Range, edit.Text)
			}
		}
	}
	for _, u := range result.Unseen {
		n.add(u.Range, u.Address, u.Remedy)
		for _, cause := range u.Causes {
			n.add(cause.Range, cause.Text, cause.Argument)
		}
	}
	n.addEdges(result.Edges)
	n.addEdges(result.Dropped)
	n.addEdges(result.Refresh.Edges)
	for _, cycle := range result.Cycles {
		n.addEdges(cycle.Hops)
	}
	for _, assumption := range result.Assumptions {
		n.add(assumption.Range, assumption.Text, assumption.Remedy)
		n.add(nil, assumption.Addresses...)
	}
	return int64(n) / bytesPerFuel
}

// size is a number of bytes.
type size int64

func (n *size) add(place *wire.Range, texts ...string) {
	if place != nil {
		*n += size(len(place.Filename))
	}
	for _, text := range texts {
		*n += size(len(text))
	}
}

func (n *size) addEdges(edges []wire.Edge) {
	for i := range edges {
		edge := &edges[i]
		n.add(edge.Reason.Range, edge.Before, edge.After, edge.Finding, edge.Reason.Text, edge.Reason.State)
		for _, reason := range edge.Via {
			n.add(reason.Range, reason.Text, reason.State)
		}
	}
}
