package roots

import (
	"cmp"
	"path"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// outputs are what a root gives to the roots that read it.
type outputs struct {
	// before and after are the objects of its outputs, before its apply and after it. Both are nil if they are not known.
	before, after *portable
	// dropped lists the outputs that only before has. changed says that one which both have differs.
	dropped []droppedOutput
	changed bool
	// differing names, in order, the outputs that are added, changed or dropped.
	differing []string
	// destroyed holds the objects that the apply destroys, by the hash of each output value that identifies one.
	destroyed map[uint64]*links.Foreign
}

type droppedOutput struct {
	name string
	// declared is its block in the previous configuration.
	declared *wire.Range
}

// disturbReaders reports whether the change to a root can matter to those that read it. o is nil for an unchanged root.
func (o *outputs) disturbReaders() bool { return o != nil && (o.changed || o.removeSomething()) }

func (o *outputs) removeSomething() bool { return len(o.dropped)+len(o.destroyed) > 0 }

// steadyOutputs returns the outputs of an applied configuration that the change leaves alone.
func steadyOutputs(id wire.RootID, applied *change.Plan) *outputs {
	both := export(id, outputValues(applied), new(maxPortable))
	return &outputs{before: both, after: both}
}

// outputsOf returns the outputs of a planned root. mayChange is false if the change turned out not to reach it.
func outputsOf(id wire.RootID, a *analysis.Analysis, mayChange bool) *outputs {
	previous := a.Inputs.Prior.Previous
	hadOutputs := previous != nil && len(previous.Config.Files) > 0 && len(a.Inputs.BeforeDiagnostics) == 0
	switch isApplied := mayChange && a.Outcome == wire.OutcomeOK && !a.Plan.Config.Incomplete; {
	case !isApplied && !hadOutputs:
		return &outputs{}
	case !isApplied:
		return steadyOutputs(id, previous)
	case !hadOutputs:
		return steadyOutputs(id, a.Applied().Previous)
	}
	before, after := outputValues(previous), outputValues(a.Applied().Previous)
	o := &outputs{before: export(id, before, new(maxPortable)), after: export(id, after, new(maxPortable)), destroyed: map[uint64]*links.Foreign{}}
	objects := links.NewIndex(a.Plan).Before
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Keys(), after.Keys())))) {
		switch old, now := before.Get(name), after.Get(name); {
		case now == nil:
			o.dropped = append(o.dropped, droppedOutput{name, a.Inputs.PlaceBefore(previous.Graph.Root.Outputs[name].Range)})
		case old == nil:
		case value.Same(old, now):
			continue
		default:
			o.changed = true
		}
		o.differing = append(o.differing, name)
	}
	o.before.eachLeaf(before, func(leaf *portable, original *value.Value) {
		if c, attribute := objects.IdentifiedBy(original); c != nil && c.Destroys() {
			o.destroyed[leaf.value(value.Source{}).Hash()] = links.NewForeign(c, attribute)
		}
	})
	return o
}

// outputValues returns the object of a configuration's outputs. As in a state, those that are null are left out.
func outputValues(applied *change.Plan) *value.Value {
	values := map[string]*value.Value{}
	for name, node := range applied.Graph.Root.Outputs {
		if v := applied.Modules[""].Values[node.Slot]; v == nil {
			values[name] = value.Failure()
		} else if !v.IsNull() {
			values[name] = v
		}
	}
	return value.Object(values)
}

// portable is a value that can go from one root's plan to another's, which a value.Value cannot: it refers to its own
// plan, and belongs to one goroutine. It is one of three things.
type portable struct {
	// known is a string, number, bool or null.
	known cty.Value
	// elems are those of a collection. keys is set for an object or a map, and rest for a resource, which has further attributes.
	elems []*portable
	keys  []string
	rest  *portable
	kind  value.Kind
	// term identifies a value that is not known offline, or is sensitive, within the repository.
	term    string
	notNull bool
}

// maxPortable bounds the values in one root's outputs. Those beyond it are passed on as not known offline.
const maxPortable = 100_000

// export makes a value of the root id portable. left counts down the values that it may still hold.
func export(id wire.RootID, v *value.Value, left *int) *portable {
	p := &portable{kind: v.Kind()}
	*left--
	switch {
	case !v.IsKnown() || v.IsSensitive() || !v.LengthKnown() || v.Len() > *left:
		p.kind, p.term, p.notNull = value.UnknownKind, id.String()+" "+strconv.FormatUint(v.Hash(), 16), !v.MayBeNull()
	case v.IsMapping() || v.IsSequence():
		for i := range v.Len() {
			p.elems = append(p.elems, export(id, v.At(i), left))
		}
		if v.IsMapping() {
			p.keys = slices.Clone(v.Keys())
		}
		if rest := v.Rest(); rest != nil {
			p.rest = export(id, rest, left)
		}
	default:
		p.known = v.Cty()
	}
	return p
}

// value returns a new value. What is not known offline in it has the given source.
func (p *portable) value(source value.Source) *value.Value {
	elems := make([]*value.Value, len(p.elems))
	for i, elem := range p.elems {
		elems[i] = elem.value(source)
	}
	switch p.kind {
	case value.UnknownKind:
		source.Kind = wire.InputData // It is part of the hash, by which holds are found.
		unknown := value.Offline(source, value.String(p.term))
		if p.notNull {
			return unknown.NotNull()
		}
		return unknown
	case value.ObjectKind, value.MapKind:
		if p.rest != nil {
			return value.SortedObject(p.keys, elems).Open(p.rest.value(source))
		}
		return value.SortedObject(p.keys, elems)
	case value.SetKind:
		if set, err := value.Convert(value.Tuple(elems), cty.Set(cty.DynamicPseudoType)); err == nil {
			return set
		}
	case value.ListKind:
		if list, err := value.Convert(value.Tuple(elems), cty.List(cty.DynamicPseudoType)); err == nil {
			return list
		}
	case value.TupleKind:
	default:
		return value.FromCty(p.known)
	}
	return value.Tuple(elems)
}

// eachLeaf calls visit for each part of p that is not a collection, with that part of the value which p was made from.
func (p *portable) eachLeaf(original *value.Value, visit func(leaf *portable, original *value.Value)) {
	if len(p.elems) == 0 {
		visit(p, original)
	}
	for i, elem := range p.elems {
		// Reading an element, unlike At, gives it the origin that it has within a resource.
		part, err := value.Index(original, original.KeyAt(i))
		if err != nil {
			part = original.At(i)
		}
		elem.eachLeaf(part, visit)
	}
}

// pick chooses which version of a root's outputs a reader gets. It returns nil to withhold them.
type pick func(from *root) *portable

func beforeApply(from *root) *portable { return cmp.Or(from.outputs, &outputs{}).before }

func afterApply(from *root) *portable { return cmp.Or(from.outputs, &outputs{}).after }

func noOutputs(*root) *portable { return nil }

// view is the other roots as one root sees them on one side. It implements change.OtherRoots. The zero value sees none.
type view struct {
	states stateIndex
	reader *root
	dir    string
	pick   pick
}

func (r *Run) view(reader *root, d *definition, pick pick) *view {
	return &view{r.states, reader, d.dir, pick}
}

func (v *view) OutputsOf(read provider.StateRead, source value.Source) (*value.Value, bool) {
	if v.reader == nil {
		return nil, false
	}
	found, _ := v.states.find(locateRead(read, v.dir), v.reader)
	return v.outputsOf(found, source), len(found) > 0
}

func (v *view) OutputsAt(dir string, source value.Source) *value.Value {
	if v.reader == nil {
		return nil
	}
	return v.outputsOf(v.states.at(path.Join(v.dir, dir), v.reader.Environment), source)
}

// outputsOf looks only at a root that the reader has a link to, since any other may be in the middle of its own plan.
func (v *view) outputsOf(found []*root, source value.Source) *value.Value {
	if len(found) != 1 {
		return nil
	}
	if l := v.reader.linkTo(found[0]); l == nil || !l.passesOutputs {
		return nil
	}
	if picked := v.pick(found[0]); picked != nil {
		return picked.value(source)
	}
	return nil
}
