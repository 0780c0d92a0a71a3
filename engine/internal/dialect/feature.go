package dialect

import (
	"cmp"

	"github.com/plangraph/plangraph/engine/wire"
)

// Feature is a part of the language that older releases refuse.
type Feature struct {
	// Name can start a sentence.
	Name string
	// terraform and openTofu are the first releases that have it. One is "" if the feature does not depend on that tool's release.
	terraform, openTofu string
}

// The features whose use is checked against the release.
var (
	MovedBlock         = Feature{Name: "A moved block", terraform: "1.1.0"}
	ReplaceTriggeredBy = Feature{Name: "replace_triggered_by", terraform: "1.2.0"}
	Conditions         = Feature{Name: "A precondition or postcondition", terraform: "1.2.0"}
	TerraformData      = Feature{Name: "terraform_data", terraform: "1.4.0"}
	CheckBlock         = Feature{Name: "A check block", terraform: "1.5.0"}
	ImportBlock        = Feature{Name: "An import block", terraform: "1.5.0"}
	ImportForEach      = Feature{Name: "for_each in an import block", terraform: "1.7.0", openTofu: "1.7.0"}
	RemovedBlock       = Feature{Name: "A removed block", terraform: "1.7.0", openTofu: "1.7.0"}
	ProviderForEach    = Feature{Name: "for_each in a provider block", openTofu: "1.9.0"}
	RemovedLifecycle   = Feature{Name: "lifecycle in a removed block", openTofu: "1.10.0"}
	Ephemeral          = Feature{Name: "An ephemeral resource or variable", terraform: "1.10.0", openTofu: "1.11.0"}
	Enabled            = Feature{Name: "lifecycle.enabled", openTofu: "1.11.0"}
)

// FirstIn returns the first release of a tool that has the feature.
func (f Feature) FirstIn(engine wire.Engine) string {
	first := f.terraform
	if engine == wire.OpenTofu {
		first = f.openTofu
	}
	return cmp.Or(first, "0.0.0")
}
