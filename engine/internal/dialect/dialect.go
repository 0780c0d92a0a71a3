// Package dialect says how the tools and their releases differ in planning and ordering.
package dialect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/plangraph/plangraph/engine/wire"
)

// The default releases, which are those that the engine is compared with.
const (
	currentTerraform = "1.15.5"
	currentOpenTofu  = "1.11.5"
)

// Dialect is the behaviour of one release. docs/reference/ordering.md describes each difference.
type Dialect struct {
	Engine  wire.Engine
	Version string
	// PrunesUnused says that the release drops from the apply graph any variable, local, output or expand node for which
	// only its module's close node waits. The order through an unchanged or empty module is then lost.
	PrunesUnused bool
	// KeyedWritersSkipExpand says that, in a module with count or for_each, a create, update or read step does not wait
	// for its resource's expand node.
	KeyedWritersSkipExpand bool
	// ForgetsLikeDestroy says that forgetting an object is ordered as destroying it is, by the dependencies in state.
	ForgetsLikeDestroy bool
	// EmptyResourceGap says that, if A depends on B and B on C, A does not wait for C when B has no create, update or read
	// step.
	EmptyResourceGap bool
	// MovesModules says that adding count to a module call, or removing it, moves the module's objects with no moved
	// block.
	MovesModules bool
	// HasMoved says that the release has moved blocks, and HasRemoved that it has removed and import blocks.
	HasMoved, HasRemoved bool
	// HasSkipDestroy says that an object with lifecycle.destroy = false, which state records as skip_destroy, is forgotten
	// where it would be destroyed. It is also set when no release is asked for, since only 1.12 accepts or writes those.
	HasSkipDestroy bool
	// CreateTriggers says that replace_triggered_by also fires when the resource that it names is created.
	CreateTriggers bool
	// RefusesEphemeralCount says that an ephemeral value in count is an error.
	RefusesEphemeralCount bool
}

// Of returns the behaviour of a release. The defaults are Terraform, and the tool's current release.
// A release that cannot be read counts as the current one.
func Of(engine wire.Engine, release string) Dialect {
	if engine == wire.OpenTofu {
		hasSkipDestroy := !Older(release, OpenTofu112)
		release = cmp.Or(release, currentOpenTofu)
		return Dialect{
			Engine: engine, Version: release,
			PrunesUnused: true, KeyedWritersSkipExpand: true, MovesModules: !Older(release, "1.11.0"),
			HasMoved: true, HasRemoved: !Older(release, "1.10.0"),
			HasSkipDestroy: hasSkipDestroy, CreateTriggers: !Older(release, OpenTofu112), RefusesEphemeralCount: !Older(release, OpenTofu112),
		}
	}
	release = cmp.Or(release, currentTerraform)
	return Dialect{
		Engine: wire.Terraform, Version: release,
		EmptyResourceGap:       Older(release, emptyResourceGapFixed),
		KeyedWritersSkipExpand: Older(release, "1.7.0"),
		PrunesUnused:           Older(release, "1.8.5"),
		ForgetsLikeDestroy:     !Older(release, "1.10.0"),
		HasMoved:               !Older(release, MovedBlock.terraform),
		HasRemoved:             !Older(release, RemovedBlock.terraform),
		RefusesEphemeralCount:  true,
	}
}

// Name returns the tool's name as messages spell it. The default is Terraform.
func Name(engine wire.Engine) string {
	if engine == wire.OpenTofu {
		return "OpenTofu"
	}
	return "Terraform"
}

// Other returns the tool that engine is not.
func Other(engine wire.Engine) wire.Engine {
	if engine == wire.OpenTofu {
		return wire.Terraform
	}
	return wire.OpenTofu
}

const emptyResourceGapFixed = "1.6.0"

// OpenTofu112 is the first release after the default one to add to the language.
const OpenTofu112 = "1.12.0"

// Older reports whether a release is before another. One that cannot be read is not.
func Older(release, than string) bool {
	v, err := version.NewVersion(release)
	return err == nil && v.Core().LessThan(version.Must(version.NewVersion(than)))
}

// Refuses reports whether a required_version constraint rules a release out. Text that cannot be read rules nothing out.
func Refuses(constraint, release string) bool {
	allowed, constraintErr := version.NewConstraint(constraint)
	v, err := version.NewVersion(release)
	return constraintErr == nil && err == nil && !allowed.Check(v.Core())
}

// NoReleaseMeets reports whether required_version constraints together rule out every release before 2.0.
// Text that cannot be read rules nothing out.
func NoReleaseMeets(constraints []string) bool {
	all := parseAll(constraints)
	// If any release is allowed, so is the lowest one: that is 0.0.0, a release that is named, or the one just after it.
	candidates := []string{"0.0.0"}
	for _, constraint := range all {
		if named, err := version.NewVersion(strings.TrimLeft(constraint.String(), "<>=!~ ")); err == nil {
			parts := named.Segments()
			candidates = append(candidates, named.String(), fmt.Sprintf("%d.%d.%d", parts[0], parts[1], parts[2]+1))
		}
	}
	return !slices.ContainsFunc(candidates, func(release string) bool {
		v, err := version.NewVersion(release)
		return err == nil && Older(release, "2.0.0") && all.Check(v)
	})
}

func parseAll(constraints []string) version.Constraints {
	var all version.Constraints
	for _, text := range slices.Compact(slices.Sorted(slices.Values(constraints))) {
		if parsed, err := version.NewConstraint(text); err == nil {
			all = append(all, parsed...)
		}
	}
	return all
}

// lastPatches lists, newest first, the final release of each Terraform series that behaves differently from the default
// release.
var lastPatches = [][3]int{
	{1, 9, 8}, {1, 8, 5}, {1, 7, 5}, {1, 6, 6}, {1, 5, 7}, {1, 4, 7}, {1, 3, 10}, {1, 2, 9}, {1, 1, 9}, {1, 0, 11},
	{0, 15, 5}, {0, 14, 11}, {0, 13, 7}, {0, 12, 31},
}

// Required returns the newest Terraform release that all the required_version constraints allow. It returns "" if they
// allow none, or if they allow one that behaves like the default release.
func Required(constraints []string) string {
	all := parseAll(constraints)
	newest := func(major, minor, patches int) string {
		for patch := patches; patch >= 0; patch-- {
			if release := fmt.Sprintf("%d.%d.%d", major, minor, patch); all.Check(version.Must(version.NewVersion(release))) {
				return release
			}
		}
		return ""
	}
	const firstCurrent, lastMinor, maxPatches = 10, 20, 9
	for minor := firstCurrent; minor <= lastMinor; minor++ {
		if newest(1, minor, maxPatches) != "" {
			return ""
		}
	}
	for _, last := range lastPatches {
		if release := newest(last[0], last[1], last[2]); release != "" {
			return release
		}
	}
	return ""
}
