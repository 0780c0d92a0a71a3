package result

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// protectionArguments are the arguments with which providers make the destroy of an object fail.
var protectionArguments = []string{"deletion_protection", "deletion_protection_enabled", "enable_deletion_protection"}

// deletionProtection warns once for each resource of which the plan destroys an object that is protected from that.
// A destroy uses the object as it was last applied, so the current configuration does not count.
func deletionProtection(a *analysis.Analysis) hcl.Diagnostics {
	var diags hcl.Diagnostics
	var warned *refgraph.Node
	for _, c := range a.Plan.Changes {
		if !c.Destroys() || c.Prior == nil || c.NotApplied || c.Node == warned {
			continue
		}
		if i := slices.IndexFunc(protectionArguments, func(name string) bool { return wasOn(c, name) }); i >= 0 {
			warned = c.Node
			diags = append(diags, diag.Warningf("deletion-protection", c.Node.Range, "Deletion protection is on",
				"A destroy of %s is likely to be refused, because it was last applied with %s on. If it is meant to go, "+
					"turn that off in an apply of its own first. Turning it off in the same change comes too late.", c.Name(), protectionArguments[i]))
		}
	}
	return diags
}

// wasOn reports whether an argument of the existing object is known to be true: in state, in the previous configuration or by default.
func wasOn(c *change.Change, argument string) bool {
	for _, object := range []*value.Value{c.Prior.Stored, c.Prior.Args} {
		if object == nil || !object.IsMapping() {
			continue
		}
		if setting := object.Get(argument); setting != nil && !setting.IsNull() {
			on, err := value.Convert(setting, cty.Bool)
			return err == nil && on.Kind() == value.BoolKind && on.True() && !setting.IsSensitive()
		}
	}
	byDefault, _ := c.Node.Type.Default(argument)
	return c.Prior.Stored == nil && c.Prior.Args != nil && string(byDefault) == "true"
}
