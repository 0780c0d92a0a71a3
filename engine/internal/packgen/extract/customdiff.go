package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/interp"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// resourceData stands for the *schema.ResourceDiff or *schema.ResourceData that a provider's function is given.
var resourceData = &interp.Term{Op: "resource data"}

func isResourceData(v interp.Value) bool { return term(v, resourceData.Op) != nil }

// customDiffHelper models the SDK's package customdiff. Each helper returns a function of (context, diff, meta).
func (r *reader) customDiffHelper(name string, args interp.Args) (interp.Value, bool) {
	if !isSDK(name) || !strings.Contains(name, "/customdiff.") {
		return nil, false
	}
	return interp.Native(func(outer interp.Args) interp.Value {
		context, diff, meta := outer.At(0), outer.At(1), outer.At(2)
		key := args.At(0)
		before, after := valueOf(opOld, key), valueOf(opNew, key)
		switch helper := shortName(name); helper {
		case "All", "Sequence":
			for _, f := range args {
				r.Call(f, outer...)
			}
		case "If":
			r.When(r.Call(args.At(0), outer...), func() { r.Call(args.At(1), outer...) })
		case "IfValue":
			r.When(r.Call(args.At(1), context, after, meta), func() { r.Call(args.At(2), outer...) })
		case "IfValueChange":
			r.When(r.Call(args.At(1), context, before, after, meta), func() { r.Call(args.At(2), outer...) })
		case "ForceNewIf":
			r.When(r.Call(args.At(1), outer...), func() { r.CallMethod(diff, "ForceNew", key) })
		case "ForceNewIfChange":
			r.When(r.Call(args.At(1), context, before, after, meta), func() { r.CallMethod(diff, "ForceNew", key) })
		case "ComputedIf":
			r.When(r.Call(args.At(1), outer...), func() { r.CallMethod(diff, "SetNewComputed", key) })
		}
		return nil
	}), true
}

// readData models the methods that read an argument, which ResourceDiff and ResourceData share.
func readData(name string, args interp.Args) (interp.Value, bool) {
	key := args.At(0)
	switch name {
	case "Get":
		return valueOf(opNew, key), true
	case "GetOk":
		return interp.Tuple{valueOf(opNew, key), valueOf(opNew, key)}, true
	case "GetChange":
		return interp.Tuple{valueOf(opOld, key), valueOf(opNew, key)}, true
	case "HasChange", "HasChanges":
		var changes interp.Value = false
		for _, key := range args {
			changes = interp.Or(changes, valueOf(opChanges, key))
		}
		return changes, true
	}
	return nil, false
}

// diffCall is a call that a CustomizeDiff function may make.
type diffCall struct {
	method    string
	key, when interp.Value
	// read lists the keys that the function had read by then.
	read []interp.Value
}

// customizeDiff follows a CustomizeDiff function for an object that exists, and records what it may force.
func (s *sdkSchema) customizeDiff(t *pack.Type, function interp.Value) {
	if function == nil {
		return
	}
	var calls []diffCall
	var read []interp.Value
	escaped := false
	model := interp.Model{
		Method: func(receiver interp.Value, name string, args interp.Args) (interp.Value, bool) {
			if !isResourceData(receiver) {
				return nil, false
			}
			switch name {
			case "Id":
				return &interp.Term{Op: interp.OpName, Name: "id"}, true // It is not known, except that it is not empty.
			case "NewValueKnown":
				return true, true
			case "GetChangedKeysPrefix":
				return &interp.Term{Op: opKeysUnder, Args: args}, true
			case "ForceNew", "SetNew", "SetNewComputed", "Clear":
				for _, key := range interp.Alternatives(args.At(0)) {
					call := diffCall{method: name, key: key, when: s.Path(), read: read}
					if !interp.Known(args.At(0)) {
						call.when = interp.And(call.when, interp.Unknown())
					}
					calls = append(calls, call)
				}
				return nil, true
			}
			if v, ok := readData(name, args); ok {
				read = append(read, args.At(0))
				return v, true
			}
			return interp.Unknown(), true
		},
		Escape: func(call *interp.Term) {
			// A function of the standard library only prints the diff.
			escaped = escaped || slices.ContainsFunc(call.Args, isResourceData) && (call.Name == "" || call.Op == interp.OpMethod || strings.Contains(call.Name, "/"))
		},
	}
	finished := s.runWith(model, functionFuel, func() { s.Call(function, interp.Unknown(), resourceData, interp.Unknown()) })
	original := &pack.Type{Block: t.Block}
	for _, call := range calls {
		if path, _ := keyPath(call.key); call.method == "ForceNew" && !strings.Contains(path, ".") {
			s.forcing[path] = true
		}
	}
	for _, call := range calls {
		if path, _ := keyPath(call.key); call.method == "ForceNew" {
			escaped = escaped || path == ""
			s.forceNew(t, original, call)
		} else if a := original.Find(path); a != nil {
			s.setNew(t, path, call)
		}
	}
	if escaped || !finished {
		s.note("could not follow the CustomizeDiff of %s", t.Name)
		t.Block = rewrite(t.Block, doubt)
	}
}

func (s *sdkSchema) forceNew(t, original *pack.Type, call diffCall) {
	path, exact := keyPath(call.key)
	if !exact {
		t.Block = editAt(t.Block, path, mayReplaceWithin, mayReplace)
		return
	}
	c := cases{more: true}
	// A key such as "zones.#" forces only a part of the attribute.
	if key := call.key.(string); s.hasOneValue(original, path) && shortName(key) == shortName(path) {
		c = translate(call.when, key, original)
	}
	if c.never() {
		return
	}
	t.Block = editAt(t.Block, path, func(a *pack.Attribute) {
		replaceWhen(a, c)
		a.Nested = rewrite(a.Nested, mayReplace)
	}, mayReplace)
	// A computed attribute replaces the object when the arguments that it follows change.
	if a := original.Find(path); a != nil && !a.Settable() {
		for _, other := range changedKeys(call.when) {
			t.Block = editAt(t.Block, other, mayReplaceWithin, mayReplace)
		}
	}
}

// setNew allows for a function that sets or clears the planned value of an attribute.
func (s *sdkSchema) setNew(t *pack.Type, path string, call diffCall) {
	a := t.Find(path)
	if a.Settable() && call.method == "Clear" {
		t.Block = editAt(t.Block, path, func(a *pack.Attribute) { a.Flags |= pack.Normalized }, func(*pack.Attribute) {})
	}
	if call.method == "Clear" || !s.forcing[path] {
		return
	}
	// The google provider plans effective_labels from labels.
	if own, ok := strings.CutPrefix(path, "effective_"); ok {
		t.Block = editAt(t.Block, own, alwaysReplace, mayReplace)
	} else if call.method == "SetNew" && !a.Settable() {
		// The value may have been made from any argument that was read.
		for _, key := range call.read {
			other, _ := keyPath(key)
			t.Block = editAt(t.Block, other, mayReplaceWithin, mayReplace)
		}
	}
	for _, other := range changedKeys(call.when) {
		if other != path {
			t.Block = editAt(t.Block, other, mayReplaceWithin, mayReplace)
		}
	}
}

// hasOneValue reports whether a path is in no block that may be repeated.
func (s *sdkSchema) hasOneValue(t *pack.Type, path string) bool {
	block := t.Block
	names := strings.Split(path, ".")
	for _, name := range names[:len(names)-1] {
		a := block.Attribute(name)
		if a == nil || !s.single[a.Nested] {
			return false
		}
		block = a.Nested
	}
	return true
}

// changedKeys lists the paths about which a condition asks whether they change.
func changedKeys(condition interp.Value) []string {
	var paths []string
	interp.Walk(condition, func(v interp.Value) bool {
		if t := cmp.Or(term(v, opChanges), term(v, opOld)); t != nil {
			path, _ := keyPath(t.Name)
			paths = append(paths, path)
		}
		return true
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

var keyIndex = regexp.MustCompile(`\.(\d+|#|%d|%v)(\.|$)`)

// keyPath turns a key such as "disk.0.size" into a path. If only the start of the key is known, exact is false and
// the path is that of the block which holds the key.
func keyPath(key interp.Value) (path string, exact bool) {
	text, exact := keyText(key)
	for keyIndex.MatchString(text) {
		text = keyIndex.ReplaceAllString(text, "$2")
	}
	if start, _, cut := strings.Cut(text, "%"); cut {
		text = start[:max(strings.LastIndex(start, "."), 0)]
	}
	return text, exact
}

// keyText returns a key with "%" in place of a part that is not known, and "%d" in place of such an index.
func keyText(key interp.Value) (text string, exact bool) {
	if text, ok := key.(string); ok {
		return text, true
	}
	t, _ := key.(*interp.Term)
	switch {
	case t == nil:
	case t.Op == "+":
		left, _ := keyText(t.Args[0])
		right, _ := keyText(t.Args[1])
		return left + right, false
	case t.Op == opKeysUnder:
		prefix, _ := keyText(interp.Args(t.Args).At(0))
		return strings.TrimSuffix(prefix, ".") + ".%", false
	case t.Op == interp.OpOther && len(t.Args) == 1 && term(t.Args[0], opKeysUnder) != nil:
		return keyText(t.Args[0])
	case t.Op == interp.OpCall && t.Name == "strconv.Itoa":
		return "%d", false
	case t.Op == interp.OpCall && t.Name == "fmt.Sprintf":
		format, _ := keyText(t.Args[0])
		args := interp.Args(t.Args)
		i := 0
		return formatVerb.ReplaceAllStringFunc(format, func(verb string) string {
			if i++; verb == "%d" {
				return verb
			}
			text, _ := keyText(args.At(i))
			return text
		}), false
	}
	return "%", false
}

var formatVerb = regexp.MustCompile(`%[a-z]`)
