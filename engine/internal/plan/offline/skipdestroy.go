package offline

import (
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// skipDestroy turns the destroy in a change into a forget, if OpenTofu's lifecycle.destroy = false applies to the object.
// A replacement goes by the block alone. A delete also goes by stored, the object's skip_destroy in state.
func skipDestroy(d dialect.Dialect, c *change.Change, stored bool) {
	if !d.HasSkipDestroy || !c.Destroys() {
		return
	}
	cause := change.Cause{Kind: wire.CauseSkipDestroy}
	switch r := c.Node.Resource; {
	case r != nil && r.SkipDestroy != nil:
		cause.Text, cause.Range = "Its block has destroy = false, so the object leaves the state and is not destroyed.", *r.SkipDestroy
	case stored && c.Action == wire.Delete:
		cause.Text = "It was last applied with destroy = false, so the object leaves the state and is not destroyed."
	default:
		return
	}
	if c.Causes = append(c.Causes, cause); c.Replaces() {
		c.Action, c.ForgetsOld = wire.Create, true
	} else {
		c.Action = wire.Forget
	}
}
