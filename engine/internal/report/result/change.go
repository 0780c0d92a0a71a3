package result

import (
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/report/blame"
	"github.com/plangraph/plangraph/engine/wire"
)

func changes(a *analysis.Analysis, edits *blame.Edits) []wire.Change {
	out := make([]wire.Change, 0, len(a.Plan.Changes))
	var node *refgraph.Node
	var place *wire.Range
	for _, c := range a.Plan.Changes {
		if c.Node != node {
			node, place = c.Node, a.Inputs.Place(c.Node.Range)
		}
		if place == nil && c.Prior != nil && c.Prior.Node != nil {
			place = a.Inputs.PlaceBefore(c.Prior.Node.Range)
		}
		out = append(out, wireChange(a.Inputs, edits, c, place))
		for _, other := range c.Alternatives {
			alternative := wireChange(a.Inputs, edits, other, place)
			alternative.NotApplied = c.NotApplied
			out = append(out, alternative)
		}
	}
	return out
}

func unseen(a *analysis.Analysis, edits *blame.Edits) []wire.Unseen {
	out := make([]wire.Unseen, len(a.Plan.Unseen))
	for i, u := range a.Plan.Unseen {
		out[i] = wire.Unseen{Address: u.Address, Action: u.Action, Range: a.Inputs.Place(u.Range), EditedAt: edits.Unseen(u), Remedy: u.Remedy}
		if u.Action == wire.Delete && out[i].Range == nil {
			out[i].Range = a.Inputs.PlaceBefore(u.PreviousRange)
		}
		for _, cause := range u.Causes {
			converted := wireCause(a.Inputs, cause)
			if converted.Argument != "" {
				converted.Replaces = wire.ReplacesUnknown
			}
			out[i].Causes = append(out[i].Causes, converted)
		}
	}
	return out
}

func wireChange(in *analysis.Inputs, edits *blame.Edits, c *change.Change, place *wire.Range) wire.Change {
	out := wire.Change{
		Address: c.Addr.String(), Action: c.Action, Deposed: c.Deposed, Range: place,
		Importing: c.Importing, Possible: c.Possible, MayReplace: c.MayReplace(), NotApplied: c.NotApplied, ForgetsOld: c.ForgetsOld,
	}
	if c.Prior != nil && c.Prior.Previous != c.Prior.Addr {
		out.PreviousAddress = c.Prior.Previous.String()
	}
	if c.Destroys() || c.MayReplace() {
		out.EditedAt = edits.Change(c)
		out.HoldsData = !c.NotApplied && c.Node.Type.HoldsData()
	}
	if c.Possible {
		out.DecidedBy = c.DecidedBy
	}
	for _, cause := range c.Causes {
		out.Causes = append(out.Causes, wireCause(in, cause))
	}
	return out
}

func wireCause(in *analysis.Inputs, cause change.Cause) wire.Cause {
	out := wire.Cause{Kind: cause.Kind, Text: cause.Text, Range: in.Place(cause.Range)}
	if d := cause.Difference; d != nil {
		out.Argument, out.Replaces = d.Path, d.Effect.String()
	}
	for _, from := range cause.From {
		out.From = append(out.From, from.String())
	}
	for _, edit := range cause.Edits {
		out.Edits = append(out.Edits, wire.Note{Text: edit.Text, Range: in.Place(edit.Range)})
	}
	return out
}
