package datasource

import (
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/source"
)

const remoteStateType = "terraform_remote_state"

// remoteOutputs returns the outputs of a terraform_remote_state that reads a local file.
// It returns nil for any other data source, and when the file is not at hand.
func (x *Reader) remoteOutputs(c *change.Change) *value.Value {
	text := func(v *value.Value, name, fallback string) (string, bool) {
		if !v.IsKnown() {
			return "", false
		}
		if v = v.Get(name); v == nil || v.IsNull() {
			return fallback, true
		}
		return v.Str(), v.Kind() == value.StringKind && !v.IsSensitive()
	}
	backend, _ := text(c.Args, "backend", "")
	workspace, _ := text(c.Args, "workspace", "default")
	path, known := text(attrs.ArgumentOrNull(c.Args, "config"), "path", "terraform.tfstate")
	defaults := attrs.ArgumentOrNull(c.Args, "defaults")
	if c.Addr.Type != remoteStateType || backend != "local" || workspace != "default" || !known || !defaults.IsKnown() {
		return nil
	}
	raw, status := x.plan.Files.Read(path)
	if status != source.Found && x.plan.Fallback != nil {
		raw, status = x.plan.Fallback.Read(path)
	}
	if status == source.Missing && !x.AllowMissingState {
		x.plan.Report(diag.Errorf("remote-state-missing", c.Node.Range, "Remote state not found", "%s reads a state file that does not exist.", c.Addr))
	}
	if status != source.Found {
		return nil
	}
	remote, diags := state.Read(path, raw, x.plan.Budget)
	if x.plan.Report(diags...); diags.HasErrors() {
		return value.Failure()
	}
	outputs := map[string]*value.Value{}
	for _, layer := range []*value.Value{defaults, remote.Outputs} {
		for i := 0; layer != nil && layer.IsMapping() && i < layer.Len(); i++ {
			outputs[layer.Keys()[i]] = layer.At(i)
		}
	}
	return value.Object(outputs)
}
