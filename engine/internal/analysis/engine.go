package analysis

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// withEngine runs plan on a request. If the request names no tool, and its inputs turn out to be ones that only OpenTofu
// takes, it runs plan again for OpenTofu and records that as an assumption.
func withEngine(req *wire.Request, plan func(*wire.Request) (*Analysis, []wire.Need)) (*Analysis, []wire.Need) {
	first, needs := plan(req)
	if first == nil || first.Inputs.engine != "" {
		return first, needs
	}
	evidence, place := first.signOfOpenTofu()
	if evidence == "" {
		return first, needs
	}
	again := *req
	again.Options.Engine = wire.OpenTofu
	second, secondNeeds := plan(&again)
	switch {
	case second == nil:
		return nil, secondNeeds
	case second.errorOnlyIn(wire.Terraform) != nil:
		return first, needs // The inputs mix both tools.
	}
	second.Inputs.Assumptions = append(second.Inputs.Assumptions, &change.Assumption{
		Kind: wire.AssumedEngine, Text: "The tool is taken to be OpenTofu, because " + evidence + ".", Range: place,
		Remedy: "Name the tool with --engine.",
	})
	return second, secondNeeds
}

// signOfOpenTofu says what, in a plan made for Terraform, shows that the tool is OpenTofu. It returns "" if nothing does.
func (a *Analysis) signOfOpenTofu() (evidence string, place hcl.Range) {
	in := a.Inputs
	if len(in.Options.Excludes) > 0 {
		return "only it has -exclude", place
	}
	if in.binaryIs("tofu") {
		return "terraform_binary names it", in.Unit.Binary.Range
	}
	if d := a.errorOnlyIn(wire.OpenTofu); d != nil {
		if d.Subject != nil && slices.Contains(a.Diagnostics, d) {
			place = *d.Subject
		}
		return "the configuration or its variables use something that Terraform refuses", place
	}
	if file := cmp.Or(onlyOpenTofuFile(a.Plan.Config), in.earlierOpenTofuFile); file != "" && !in.binaryIs("terraform") {
		return "Terraform would not read " + file, place
	}
	if slices.ContainsFunc(in.Prior.Objects, func(o *change.Object) bool { return o.SkipDestroy || o.ProviderKey.Kind != addr.NoKey }) {
		return "Terraform cannot have written the state", place
	}
	return "", place
}

// binaryIs reports whether the root is a Terragrunt unit whose terraform_binary has a tool's name in it.
func (in *Inputs) binaryIs(name string) bool {
	return in.Unit != nil && strings.Contains(path.Base(in.Unit.Binary.Value), name)
}

// onlyOpenTofuFile returns the path of a .tofu file that no .tf file stands for, or "".
func onlyOpenTofuFile(root *config.Tree) string {
	for _, tree := range root.All() {
		// A published module may well have files for both tools.
		if tree.Module != nil && !tree.Downloaded && tree.OnlyOpenTofuFile != "" {
			return path.Join(tree.Dir, tree.OnlyOpenTofuFile)
		}
	}
	return ""
}

// errorOnlyIn returns the first error about something that only the given tool has, or nil.
func (a *Analysis) errorOnlyIn(engine wire.Engine) *hcl.Diagnostic {
	for _, d := range slices.Concat(a.Diagnostics, a.Inputs.BeforeDiagnostics) {
		if d.Severity == hcl.DiagError && diag.Of(d).OnlyIn == engine {
			return d
		}
	}
	return nil
}
