package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

func (f *frame) evalAll(nodes []node) []*value.Value {
	values := make([]*value.Value, len(nodes))
	for i, n := range nodes {
		values[i] = f.eval(n)
	}
	return values
}

type tuple []node

func (n tuple) eval(f *frame) *value.Value { return f.bounded(value.Tuple(f.evalAll(n))) }

// record is an object constructor whose keys are distinct literals. The objects that it builds share one sorted slice
// of keys.
type record struct {
	keys  []string
	elems []node
}

func newRecord(fields map[string]node) *record {
	n := &record{keys: slices.Sorted(maps.Keys(fields))}
	for _, key := range n.keys {
		n.elems = append(n.elems, fields[key])
	}
	return n
}

func (n *record) eval(f *frame) *value.Value {
	return f.bounded(value.SortedObject(n.keys, f.evalAll(n.elems)))
}

// object is an object constructor with a computed or repeated key. Of two equal keys the last wins.
type object struct {
	keys  []*operand
	elems []node
}

func (c *compiler) object(expr *hclsyntax.ObjectConsExpr) node {
	n, fields := &object{}, map[string]node{}
	for _, item := range expr.Items {
		key, elem := c.operand(item.KeyExpr), c.expr(item.ValueExpr)
		n.keys, n.elems = append(n.keys, key), append(n.elems, elem)
		if name, ok := key.node.(literal); ok && name.v.Kind() == value.StringKind {
			fields[name.v.Str()] = elem
		}
	}
	if len(fields) == len(expr.Items) {
		return newRecord(fields)
	}
	return n
}

func (n *object) eval(f *frame) *value.Value {
	keys, failed := make([]*value.Value, len(n.keys)), false
	for i, key := range n.keys {
		before := len(f.problems)
		keys[i] = f.required(f.eval(key.node), cty.String, badKey, &key.rng)
		failed = failed || keys[i] == nil || len(f.problems) > before
	}
	elems := f.evalAll(n.elems)
	if failed {
		return failure
	}
	if all := value.Tuple(keys); all.HasAfterApply() {
		return value.Choose("object", cty.DynamicPseudoType, all, value.Tuple(elems))
	} else if all.HasOffline() {
		parts := make([]value.Part, len(keys))
		for i := range parts {
			parts[i] = value.Part{When: value.Bool(true), Key: keys[i], Elem: elems[i]}
		}
		return f.partial(parts, func() *value.Value { return value.Keyed(value.ObjectKind, cty.DynamicPseudoType, parts) })
	}
	attrs := make(map[string]*value.Value, len(keys))
	for i, key := range keys {
		attrs[key.Str()] = elems[i]
	}
	return f.bounded(value.Object(attrs).KeyedBy(keys))
}
