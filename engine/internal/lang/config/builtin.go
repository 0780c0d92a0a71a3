package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
)

// This file checks the names of what is built into the real tools, and so needs no provider's schema.

var backendTypes = []string{"azurerm", "consul", "cos", "gcs", "http", "inmem", "kubernetes", "local", "oci", "oss", "pg", "remote", "s3"}

// checkBackendType only warns, because an old release has more types, and a newer one may have.
func (d *decoder) checkBackendType(name string, at hcl.Range) {
	if !slices.Contains(backendTypes, name) {
		d.warningf("unknown-backend", at, "Unknown backend type", "Current releases have no backend %q, and would refuse it.%s", name, diag.Suggest(name, backendTypes))
	}
}

// checkBuiltInTypes reports the resources and data sources that the built-in provider does not have.
func (d *decoder) checkBuiltInTypes() {
	if source := d.module.ProviderSources["terraform"]; source != "" && source != "builtin/terraform" {
		return
	}
	for _, r := range d.module.Resources {
		switch {
		case r.Provider.Name != "terraform", r.Addr.Mode == addr.Managed && r.Addr.Type == "terraform_data":
		case r.Addr.Mode == addr.Data && r.Addr.Type == "terraform_remote_state":
			d.checkRemoteState(r)
		default:
			d.errorf("unknown-type", r.Header, "Unknown built-in type", "The built-in provider has only the resource terraform_data and the data source terraform_remote_state.")
		}
	}
}

func (d *decoder) checkRemoteState(r *Resource) {
	d.checkArgumentNames("terraform_remote_state", r.Header, r.Body, []string{"backend"}, []string{"config", "defaults", "workspace"})
	for _, attr := range r.Body.Attributes {
		if name, isLiteral := stringLiteral(attr.Expr); isLiteral && attr.Name == "backend" {
			d.checkBackendType(name, attr.Range)
		}
	}
}

// checkArgumentNames reports what the block that messages call what lacks or does not take. It needs one of oneOf, if there are any.
func (d *decoder) checkArgumentNames(what string, header hcl.Range, body Body, oneOf, others []string) {
	known, isComplete := slices.Concat(oneOf, others), len(oneOf) == 0
	for _, attr := range body.Attributes {
		if isComplete = isComplete || slices.Contains(oneOf, attr.Name); !slices.Contains(known, attr.Name) {
			d.errorf("unsupported-argument", attr.Range, "Unsupported argument", "%s has no argument %q.%s", what, attr.Name, diag.Suggest(attr.Name, known))
		}
	}
	for _, block := range body.Blocks {
		d.errorf("unsupported-block", block.Header, "Unsupported block type", "%s has no block %q.", what, block.Type)
	}
	if !isComplete {
		d.errorf("missing-argument", header, "Missing required argument", "%s needs the argument %s.", what, strings.Join(oneOf, " or "))
	}
}
