package unseen

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// Backend is where a configuration keeps its state.
type Backend struct {
	// Type is such as "s3", and Settings an object of the backend's arguments.
	Type, Settings *value.Value
}

// stateLocation names the settings of the common backends that say which state is used.
var stateLocation = []string{
	"address", "bucket", "container_name", "key", "organization", "path", "prefix", "schema_name", "secret_suffix",
	"storage_account_name", "workspace_dir", "workspace_key_prefix", "workspaces",
}

// MovedState returns a cause if two backends name different states. It quotes no value, since settings may hold secrets.
func MovedState(old, now Backend, place hcl.Range) []change.Cause {
	var edited []string
	for _, name := range stateLocation {
		if unset := value.String(""); !value.Same(cmp.Or(old.Settings.Get(name), unset), cmp.Or(now.Settings.Get(name), unset)) {
			edited = append(edited, name)
		}
	}
	if !value.Same(old.Type, now.Type) {
		edited = []string{"the backend's type"}
	}
	if len(edited) == 0 {
		return nil
	}
	text := "The state is looked for in another place, since this differs: " + strings.Join(edited, ", ") +
		". Unless the state is moved there, the apply creates everything again and leaves the old objects unmanaged."
	return []change.Cause{{Kind: wire.CauseBackend, Text: text, Range: place}}
}

// editedBackend reports a terraform block that names another state than before. The plan takes the state to move along.
func editedBackend(plan *change.Plan) []*change.Unseen {
	previous := previousWithObjects(plan)
	if previous == nil {
		return nil
	}
	old, oldPlace := backendOf(previous)
	now, place := backendOf(plan)
	causes := MovedState(old, now, place)
	if len(causes) == 0 {
		return nil
	}
	return []*change.Unseen{{
		Address: "terraform.backend", Action: wire.Update, Range: place, PreviousRange: oldPlace, Causes: causes,
		Remedy: `Move the state before the apply, with "init -migrate-state".`,
	}}
}

// editedEncryption reports an encryption block that is added, edited or removed. The existing state may then be unreadable.
func editedEncryption(plan *change.Plan) []*change.Unseen {
	previous := previousWithObjects(plan)
	if previous == nil {
		return nil
	}
	old, oldPlace := encryptionOf(previous)
	now, place := encryptionOf(plan)
	if value.Same(old, now) {
		return nil
	}
	return []*change.Unseen{{
		Address: "terraform.encryption", Action: wire.Update, Range: place, PreviousRange: oldPlace,
		Causes: []change.Cause{{Kind: wire.CauseBackend, Text: "The encryption block differs, so the existing state may not be readable.", Range: place}},
		Remedy: "Keep the way in which the state was written as a fallback, until one apply has rewritten it.",
	}}
}

func encryptionOf(plan *change.Plan) (*value.Value, hcl.Range) {
	if block := plan.Config.Encryption; block != nil {
		return writtenSettings(block.Body, plan), block.DefRange()
	}
	return value.Object(nil), hcl.Range{}
}

// backendOf reads the root module's backend or cloud block. With none, the state is a local file.
func backendOf(plan *change.Plan) (Backend, hcl.Range) {
	block := plan.Config.StateBlock
	if block == nil {
		return Backend{Type: value.String("local"), Settings: value.Object(nil)}, hcl.Range{}
	}
	backendType := "remote" // A cloud block names a workspace as the remote backend does.
	if len(block.Labels) > 0 {
		backendType = block.Labels[0]
	}
	return Backend{Type: value.String(backendType), Settings: writtenSettings(block.Body, plan)}, block.DefRange()
}

// writtenSettings returns the arguments in a block, each as the text that it is written with.
// In OpenTofu one may refer to variables and local values, so those count too.
func writtenSettings(body *hclsyntax.Body, plan *change.Plan) *value.Value {
	settings := map[string]*value.Value{}
	for name, argument := range body.Attributes {
		text, _ := plan.Files.Text(argument.SrcRange.Filename)
		parts := []*value.Value{value.String(string(argument.Expr.Range().SliceBytes(text)))}
		for _, reference := range argument.Expr.Variables() {
			if v := rootValue(plan, reference); v != nil {
				parts = append(parts, v)
			}
		}
		settings[name] = value.Tuple(parts)
	}
	for _, inner := range body.Blocks {
		settings[inner.Type+strings.Join(inner.Labels, ".")] = writtenSettings(inner.Body, plan)
	}
	return value.Object(settings)
}

// rootValue returns the part of a root module's variable or local value that a reference names.
// It returns nil for any other reference, and for what was not evaluated.
func rootValue(plan *change.Plan, reference hcl.Traversal) *value.Value {
	root := plan.Modules[""]
	ref, problem := eval.ParseRef(reference)
	if root == nil || problem != nil || ref.Kind != eval.Var && ref.Kind != eval.Local {
		return nil
	}
	node := root.Module.Target(&ref)
	if node == nil {
		return nil
	}
	v := root.Values[node.Slot]
	for _, step := range ref.Rest {
		attribute, isAttribute := step.(hcl.TraverseAttr)
		if !isAttribute || v == nil || !v.IsMapping() {
			break
		}
		v = v.Get(attribute.Name)
	}
	return v
}
