package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// What it costs to cut a link of a loop of references, the cheapest first.
const (
	// cutOrder only orders, and carries no value.
	cutOrder = iota
	// cutConstant reads a value that the configuration gives.
	cutConstant
	// cutPart is in an argument that the provider offers as a resource too.
	cutPart
	// cutRule is in a policy, a rule or the like, which providers often do.
	cutRule
	cutArgument
	cutValue
	// cutForeign is in a file that is not the user's to edit.
	cutForeign
)

// separable are the last words of the arguments that cost cutRule.
var separable = []string{
	"policy", "policies", "rule", "rules", "ingress", "egress", "route", "routes", "member", "members", "permission", "permissions", "notification",
}

// partType returns the type that would stand for the argument behind an edge: aws_s3_bucket_policy for the policy of a bucket.
func partType(edge *refgraph.Edge) string { return edge.After.Addr.Type + "_" + edge.Argument }

type link struct {
	*refgraph.Edge
	cost int
}

// maxLinks bounds the links of a loop that are weighed.
const maxLinks = 64

// links returns the written links of a loop of references, the cheapest to cut first.
func (t *task) links() []link {
	var links []link
	for _, edge := range t.first().Loop {
		if edge.Rule != refgraph.Reference && edge.Rule != refgraph.DependsOn && edge.Rule != refgraph.Repetition || len(links) == maxLinks {
			continue
		}
		l, r := link{edge, cutValue}, edge.After.Resource
		switch {
		case !t.draft().CanEdit(edge.Range.Filename):
			l.cost = cutForeign
		case edge.Rule == refgraph.DependsOn:
			l.cost = cutOrder
		case r == nil:
		case t.constants(edge) != nil:
			l.cost = cutConstant
		case t.Plan.Facts.Type(partType(edge)).Listed():
			l.cost = cutPart
		case slices.Contains(separable, edge.Argument[strings.LastIndexByte(edge.Argument, '_')+1:]):
			l.cost = cutRule
		default:
			l.cost = cutArgument
		}
		links = append(links, l)
	}
	slices.SortStableFunc(links, func(a, b link) int { return a.cost - b.cost })
	return links
}

// constants returns, for each reference behind an edge between resources, the expression that it reads.
// It returns nil unless they all read arguments that are made of constants and variables.
func (t *task) constants(edge *refgraph.Edge) map[hcl.Range]config.Expr {
	if edge.Before.Resource == nil {
		return nil
	}
	var found map[hcl.Range]config.Expr
	for _, ref := range references(expressions(edge.After.Resource.Body)...) {
		if edge.After.Module.Target(&ref) != edge.Before {
			continue
		}
		path := stepNames(ref)
		arguments := argumentsAt(edge.Before, strings.Join(path, "."))
		if len(ref.Rest) != 1 || len(arguments) != 1 || arguments[0].block != nil ||
			slices.ContainsFunc(references(arguments[0].Expr), func(inner eval.Ref) bool { return inner.Kind != eval.Var && inner.Kind != eval.Local }) {
			return nil
		}
		if found == nil {
			found = map[hcl.Range]config.Expr{}
		}
		found[hcl.RangeBetween(ref.Range, ref.Rest[0].SourceRange())] = arguments[0].Expr
	}
	return found
}

// cutReference cuts a link that carries no value, or only one that the configuration already has.
func cutReference(t *task) []*candidate {
	var variants []*candidate
	for _, l := range t.links() {
		d := t.draft()
		switch {
		case len(variants) == maxVariants:
		case l.cost == cutOrder:
			blockOf(d, l.After).DropDependsOn(l.Range)
			variants = append(variants, t.edit(d, "Take "+t.text(l.Range)+" out of the depends_on of "+l.After.Name,
				"This is the cheapest link to cut: it carries no value."))
		case l.cost == cutConstant:
			for rng, expr := range t.constants(l.Edge) {
				d.Replace(t.inline(rng, expr))
			}
			variants = append(variants, t.edit(d, "Give "+l.After.Name+" the value that it reads from "+l.Before.Name,
				"This is the cheapest link to cut: the value is in the configuration. A local value can hold it for both."))
		}
	}
	return variants
}

// splitApply makes one change of a loop of steps in an apply of its own.
func splitApply(t *task) []*candidate {
	m := t.first()
	if m.Loop != nil || m.Cycle == nil {
		return nil
	}
	var members []*change.Change
	for _, address := range m.Cycle.Addresses[:min(len(m.Cycle.Addresses), maxLinks)] {
		if instance, err := addr.ParseInstance(address); err == nil && t.Plan.Current(instance) != nil {
			members = append(members, t.Plan.Current(instance))
		}
	}
	// The one that waits for least takes least along.
	rank := make(map[*refgraph.Node]int, len(t.Plan.Graph.Order))
	for i, node := range t.Plan.Graph.Order {
		rank[node] = i
	}
	slices.SortStableFunc(members, func(a, b *change.Change) int { return cmp.Compare(rank[a.Node], rank[b.Node]) })
	members = perBlock(members)
	var variants []*candidate
	for _, member := range members[:min(len(members), maxVariants)] {
		changes := slices.DeleteFunc(slices.Clone(t.byNode[member.Node]), func(c *change.Change) bool { return c.Action == wire.NoOp })
		variants = append(variants, t.applyFirst(changes, t.cheapestStep()))
	}
	return variants
}

// cheapestStep names the link to cut in a loop of steps. One that only state records goes with the next apply of its object.
func (t *task) cheapestStep() string {
	hops := t.first().Cycle.Hops
	if len(hops) == 0 {
		return ""
	}
	hop := hops[max(0, slices.IndexFunc(hops, func(hop wire.Edge) bool { return hop.Reason.State != "" }))]
	if i := slices.IndexFunc(hops, t.isStale); i >= 0 {
		hop = hops[i]
	}
	return "The cheapest link to cut is the one that puts " + hop.Before + " before " + hop.After + "."
}

// isStale reports whether a hop comes from a dependency that state has and the configuration no longer does.
func (t *task) isStale(hop wire.Edge) bool {
	lister, err := addr.ParseInstance(hop.Reason.State)
	if err != nil || t.Plan.Current(lister) == nil {
		return false
	}
	other := hop.Before
	if strings.HasSuffix(other, " "+hop.Reason.State) {
		other = hop.After
	}
	_, address, _ := strings.Cut(other, " ")
	dependency, err := addr.ParseInstance(address)
	return err == nil && !slices.Contains(t.Plan.Current(lister).Node.Deps.AllWithin(t.budget), dependency.Resource())
}

// inline returns the edit that puts an expression in the place of a reference.
func (t *task) inline(reference hcl.Range, expr config.Expr) (hcl.Range, string) {
	text, interpolation := t.text(expr.Range()), reference
	interpolation.Start.Byte, interpolation.End.Byte = max(0, reference.Start.Byte-len("${")), reference.End.Byte+len("}")
	_, isLiteral := literal(expr)
	switch {
	case isLiteral && t.text(interpolation) == "${"+t.text(reference)+"}" && strings.HasPrefix(text, `"`) && !strings.ContainsAny(text, `\$%`):
		return interpolation, strings.Trim(text, `"`)
	case !isLiteral && strings.Contains(text, " "):
		return reference, "(" + text + ")"
	default:
		return reference, text
	}
}
