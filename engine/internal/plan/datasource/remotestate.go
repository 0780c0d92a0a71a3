package datasource

import (
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/source"
)

// readLocalState returns the attributes that a terraform_remote_state gets from a local state file.
// It returns nil for any other data source, and when the file is not at hand.
func (x *Reader) readLocalState(c *change.Change) map[string]*value.Value {
	local, ok := c.Node.Type.LocalState(c.Args)
	if !ok {
		return nil
	}
	raw, status := x.plan.Files.Read(local.Path)
	if status != source.Found && x.plan.Fallback != nil {
		raw, status = x.plan.Fallback.Read(local.Path)
	}
	if status == source.Missing && !x.AllowMissingState {
		x.plan.Report(diag.Errorf("remote-state-missing", c.Node.Range, "Remote state not found", "%s reads a state file that does not exist.", c.Addr))
	}
	if status != source.Found {
		return nil
	}
	remote, diags := state.Read(local.Path, raw, x.plan.Budget)
	if x.plan.Report(diags...); diags.HasErrors() {
		return local.Failed()
	}
	return local.Attributes(remote.Outputs)
}
