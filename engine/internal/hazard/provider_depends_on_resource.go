package hazard

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

var providerDependsOnResource = &Rule{
	ID:      ProviderDependsOnResource,
	Doc:     "The settings of a provider are unknown while it has to refresh or plan.",
	Signal:  "A provider argument comes from a resource that is being created or replaced, or from a delayed lookup, and the provider has resources.",
	NotWhen: "The values are known when planning.",
	Remedy:  "Use separate configurations, or apply the source first with `-target`.",
	Severity: "`error` when the facts say that the setting is needed to connect, and the plan has to refresh, read or ask the API. " +
		"`info` when they say that this plan gets by without it. Otherwise `warning`.",
	find:   findProviderDependsOnResource,
	tell:   tellProviderDependsOnResource,
	blocks: nodeBlock,
	needs:  allChanges,
}

func findProviderDependsOnResource(s *search) []*Match {
	var users map[*refgraph.Node][]*change.Change
	var matches []*Match
	for _, provider := range s.Plan.Graph.Nodes {
		settings := s.Plan.Settings[provider]
		if settings == nil || !settings.IsMapping() || !settings.HasAfterApply() {
			continue
		}
		if users == nil {
			users = map[*refgraph.Node][]*change.Change{}
			for _, c := range slices.Concat(s.Plan.Changes, s.Plan.PlanTimeReads) {
				users[c.Node.Provider] = append(users[c.Node.Provider], c)
			}
		}
		if len(users[provider]) > 0 {
			matches = append(matches, s.unknownSettings(provider, users[provider])...)
		}
	}
	return matches
}

// unknownSettings pairs each source of a provider's settings with one of its objects, and one source with all the others.
func (s *search) unknownSettings(provider *refgraph.Node, users []*change.Change) []*Match {
	settings, endpoint := s.Plan.Settings[provider], s.providerFacts(users[0]).Endpoint
	first := users[max(0, slices.IndexFunc(users, s.needsConnection))]
	var matches []*Match
	match := func(c *change.Change, path string, source awaited) {
		m := &Match{Subject: c, Target: s.behind(source.on), Node: provider, Path: path, Attribute: source.attribute}
		if m.Target != source.on {
			m.Via = source.on
		}
		m.others = s.replacedBecauseOf(m.Target)
		_, m.Range = change.Locate(provider.Settings.Body, path, provider.Range)
		m.Certain = slices.Contains(endpoint, path) && s.needsConnection(c) && !s.planSucceeded()
		m.harmless = len(endpoint) > 0 && !m.Certain || s.planSucceeded()
		matches = append(matches, m)
	}
	paths := slices.Clone(settings.Keys())
	slices.SortStableFunc(paths, func(a, b string) int {
		return cmp.Compare(uint(slices.Index(endpoint, a)), uint(slices.Index(endpoint, b)))
	})
	seen := map[*change.Change]bool{}
	for _, path := range paths {
		for _, source := range s.awaitedBy(settings.Get(path)) {
			if seen[source.on] {
				continue
			}
			match(first, path, source)
			for _, c := range users {
				if len(seen) == 0 && c != first {
					match(c, path, source)
				}
			}
			seen[source.on] = true
		}
	}
	return matches
}

// needsConnection reports whether planning an object makes its provider call the API.
func (s *search) needsConnection(c *change.Change) bool {
	if c.Addr.Mode != addr.Managed {
		return c.Action == wire.NoOp
	}
	return c.Prior != nil && !s.Plan.SkipRefresh || s.factsOf(c).PlanNeedsAPI()
}

func tellProviderDependsOnResource(s *search, m *Match) account {
	source, user := m.Target.Name(), m.Subject.Name()
	told := account{
		summary: "The settings of " + m.Node.Name + " are unknown until " + source + " is applied",
		detail:  "Its setting " + m.Path + " comes from " + source + ", which has a pending change. ",
		steps:   []string{WriteStep(m.Target), WriteStep(m.Subject)},
		related: []wire.Note{s.noteCause(m.Target), s.note(m.Subject, "", user+" uses the provider.")},
	}
	if m.Via != nil {
		told.detail = "Its setting " + m.Path + " comes from " + m.Via.Name() + ", which is read only after the change to " + source + ". "
	}
	switch {
	case m.Certain:
		told.detail += "The provider must reach its API to " + either(m.Subject.Prior != nil, "refresh ", "plan ") + user + ", so the plan fails."
	case m.harmless:
		told.detail += "This plan gets by without that setting. One that has to reach the provider's API while it is unknown will not."
	default:
		told.detail += "If the provider needs that setting to " + either(m.Subject.Prior != nil, "refresh ", "plan ") + user + ", the plan fails."
	}
	return told
}
