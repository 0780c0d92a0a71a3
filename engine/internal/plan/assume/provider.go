package assume

import (
	"fmt"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// Packs records, once for each provider, that its facts are not those of the release in use.
func (l *Log) Packs() {
	note := func(choice *provider.Choice, text, remedy string) {
		l.assume(assumptionKey{kind: wire.AssumedProviderRelease, detail: choice.Source}, "", func() change.Assumption {
			return change.Assumption{Text: text, Remedy: remedy, Range: l.plan.Graph.ProviderConstraints()[choice.Source].Range}
		})
	}
	for _, node := range l.plan.Graph.Nodes {
		if node.Type == nil {
			continue
		}
		switch choice := node.Type.Pack(); {
		case choice == nil:
		case choice.Failed:
			note(choice, fmt.Sprintf("The provider pack of %s could not be loaded, so less is known about its types.", choice.Source), "Try again. "+passPlan)
		case choice.Fit == provider.OtherMajor:
			note(choice, fmt.Sprintf("No provider pack fits %s %s. The nearest, %s, is used.", choice.Source, choice.InUse, choice.Release), passPlan)
		}
	}
	for _, c := range l.plan.Changes {
		if choice := c.Node.Type.Pack(); choice != nil && choice.CarriedFrom != "" && len(c.Differences) > 0 && !c.Node.Type.Listed() {
			note(choice, fmt.Sprintf("Which arguments force replacement in %s %s is taken from release %s.", choice.Source, choice.Release, choice.CarriedFrom), passPlan)
		}
	}
}
