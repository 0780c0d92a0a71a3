package analysis

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/wire"
)

// release returns the release to model: the one asked for, or else the newest that required_version allows.
// It warns of each required_version that does not allow the release asked for.
func (in *Inputs) release(engine wire.Engine, root *config.Tree) (string, hcl.Diagnostics) {
	var constraints []string
	var diags hcl.Diagnostics
	for _, tree := range root.All() {
		if tree.Module == nil {
			continue
		}
		for _, constraint := range tree.RequiredVersion {
			constraints = append(constraints, constraint.Text)
			if asked := in.Options.EngineVersion; asked != "" && dialect.Refuses(constraint.Text, asked) {
				diags = append(diags, diag.Warningf("version-not-allowed", constraint.Range, "Release not allowed",
					"This constraint does not allow %s, so that release would refuse to plan. The order shown is the one that it would use.", asked))
			}
		}
	}
	if in.version != "" || engine != wire.Terraform {
		return in.version, diags
	}
	return dialect.Required(constraints), diags
}
