package eval

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// input is a reference, an iterator or a template's variable: a node whose value comes from outside the expression.
type input interface {
	node
	// peek returns the value without reporting anything. It is nil if there is none.
	peek(f *frame) *value.Value
}

func (c *compiler) traversal(traversal hcl.Traversal) node {
	root := traversal.RootName()
	if bound, ok := c.lookup(binding{name: root}); ok {
		return traverse(c.input(bound), traversal[1:])
	}
	if c.template {
		return traverse(c.input(&templateVariable{root, traversal[0].SourceRange()}), traversal[1:])
	}
	if c.foreign {
		ref := Ref{Kind: ForeignName, Name: root, Range: traversal.SourceRange(), Rest: traversal[1:]}
		return traverse(c.input(&reference{ref}), traversal[1:])
	}
	ref, resolved, problem := parseRef(traversal)
	if problem != nil {
		return c.input(&malformed{traversal: traversal})
	}
	return traverse(c.input(&reference{ref}), traversal[resolved:])
}

// iterator is an index into frame.bound.
type iterator int

func (n iterator) eval(f *frame) *value.Value { return f.bound[n] }
func (n iterator) peek(f *frame) *value.Value { return f.bound[n] }

type reference struct{ ref Ref }

var errReference = errors.New("this value cannot refer to anything else")

func (n *reference) eval(f *frame) *value.Value {
	if f.scope == nil {
		return f.fail(notConstant, &n.ref.Range, errReference)
	}
	v, problem := f.scope.Resolve(&n.ref)
	if problem != nil {
		f.report(problem)
	}
	if v == nil {
		return reported
	}
	return v
}

func (n *reference) peek(f *frame) *value.Value {
	if f.scope == nil {
		return nil
	}
	v, problem := f.scope.Resolve(&n.ref)
	if problem != nil {
		return nil
	}
	return v
}

// report records a diagnostic about a reference, once however many elements repeat it.
func (f *frame) report(problem *hcl.Diagnostic) {
	repeats := func(d *hcl.Diagnostic) bool {
		return d == problem || d.Subject != nil && problem.Subject != nil && *d.Subject == *problem.Subject
	}
	if f.spend(int64(len(f.static))) && !slices.ContainsFunc(f.static, repeats) {
		f.static = append(f.static, problem)
	}
}

// malformed is a traversal that is not a reference.
type malformed struct {
	traversal hcl.Traversal
	inContent bool
}

// problem makes the error anew, because whoever gets it may edit it.
func (n *malformed) problem() *hcl.Diagnostic {
	_, problem := ParseRef(n.traversal)
	return problem
}

func (n *malformed) eval(f *frame) *value.Value {
	f.report(n.problem())
	return reported
}

func (n *malformed) peek(*frame) *value.Value { return nil }

// path is a run of attributes and literal indexes.
type path struct {
	source    node
	accessors []accessor
}

// accessor reads an attribute, or an index when key is set.
type accessor struct {
	name string
	key  *value.Value
	rng  hcl.Range
}

func traverse(source node, traversal hcl.Traversal) node {
	if len(traversal) == 0 {
		return source
	}
	accessors := make([]accessor, len(traversal))
	for i, traverser := range traversal {
		accessors[i] = accessor{name: config.AttrName(traversal, i), rng: traverser.SourceRange()}
		if index, ok := traverser.(hcl.TraverseIndex); ok {
			accessors[i].key = value.FromCty(index.Key)
		}
	}
	return &path{source, accessors}
}

func (n *path) eval(f *frame) *value.Value {
	v := n.source.eval(f)
	f.spend(int64(len(n.accessors) / 2))
	for i := range n.accessors {
		if accessor := &n.accessors[i]; accessor.key != nil {
			v = f.index(v, accessor.key, &accessor.rng)
		} else {
			v = f.attribute(v, accessor.name, &accessor.rng)
		}
	}
	return v
}

func (f *frame) attribute(v *value.Value, name string, rng *hcl.Range) *value.Value {
	if held := v.Get(name); held != nil {
		return held
	}
	attr, err := value.GetAttr(v, name)
	if err != nil {
		return f.fail(badAttribute, rng, err)
	}
	switch origin, copied := v.Copied(); {
	case f.catching == 0:
		return attr.UnlessFailed()
	case v.IsKnown() || v.Operands(value.OpIf) != nil && !v.Type().IsMapType():
		f.mayFailOn(attr)
	case v.IsAfterApply(), copied && origin.Attribute == "" && !v.IsPartial(): // A whole instance is sure to have the attribute.
	case v.Type().IsObjectType() && v.Type().HasAttribute(name):
		f.mayBeNull(v)
	default:
		f.mayFail(value.Not(value.Has(v, value.String(name))))
	}
	return attr
}

type index struct {
	coll, key node
	rng       *hcl.Range
}

func (n *index) eval(f *frame) *value.Value { return f.index(f.eval(n.coll), f.eval(n.key), n.rng) }

func (f *frame) index(coll, key *value.Value, rng *hcl.Range) *value.Value {
	if !f.spend(value.IndexFuel(coll, key)) {
		return failure
	}
	elem, err := value.Index(coll, key)
	if err != nil {
		return f.fail(badIndex, rng, err)
	}
	if f.catching > 0 && !coll.IsAfterApply() && !key.IsAfterApply() && (coll.IsOffline() || key.IsOffline()) {
		f.mayFail(value.Not(value.Has(coll, key)))
	}
	if f.catching == 0 && key.IsKnown() {
		return elem.UnlessFailed()
	}
	return elem
}
