package value

import "slices"

// Sensitive returns the value marked as sensitive.
func (v *Value) Sensitive() *Value { return v.with(sensitive | hasSensitive) }

// IsSensitive reports whether the value itself is marked.
func (v *Value) IsSensitive() bool { return v.flags&sensitive != 0 }

// HasSensitive reports whether any part of the value is marked.
func (v *Value) HasSensitive() bool { return v.flags&hasSensitive != 0 }

// Nonsensitive returns the value without its own mark. Its elements keep theirs.
func (v *Value) Nonsensitive() *Value {
	clone := *v
	clone.flags &^= sensitive | hasSensitive
	for i := range v.Len() {
		clone.flags |= v.body.elems[i].flags & hasSensitive
	}
	if v.IsPartial() {
		for _, part := range v.body.term.partial.Parts {
			clone.flags |= (part.Key.flags | part.Elem.flags) & hasSensitive
		}
	}
	return &clone
}

// MarkSensitive marks the part of v at path, a list of keys and indexes. If there is no such part, nothing is marked.
// If the path enters a set or an unknown, all of that is marked.
func MarkSensitive(v *Value, path []*Value) *Value {
	if len(path) == 0 || v.kind == SetKind || v.kind == UnknownKind {
		return v.Sensitive()
	}
	i, found := 0, false
	if key := path[0]; v.IsMapping() && key.kind == StringKind {
		i, found = slices.BinarySearch(v.body.keys, key.str)
	} else if index, isWhole := key.Int64(); v.IsSequence() && isWhole {
		i, found = int(index), index >= 0 && index < int64(v.Len())
	}
	if !found {
		return v
	}
	elem := MarkSensitive(v.body.elems[i], path[1:])
	marked := v.withBody(func(b *body) {
		b.elems, b.extra = slices.Clone(b.elems), nil
		b.elems[i] = elem
	})
	marked.flags |= elem.flags & hasSensitive
	return marked
}

// SensitiveLike marks the value as sensitive if any of the others is marked. Marks on their elements do not count.
func (v *Value) SensitiveLike(others ...*Value) *Value {
	if slices.ContainsFunc(others, (*Value).IsSensitive) {
		return v.Sensitive()
	}
	return v
}

// WithSensitiveEntries returns an object or map with those entries marked that hide picks. Any other value is returned as it is.
func (v *Value) WithSensitiveEntries(hide func(key string, entry *Value) bool) *Value {
	if !v.IsMapping() {
		return v
	}
	marked := v
	for i, entry := range v.body.elems {
		if entry.IsSensitive() || !hide(v.body.keys[i], entry) {
			continue
		}
		if marked == v {
			marked = v.withBody(func(b *body) { b.elems, b.extra = slices.Clone(b.elems), nil })
			marked.flags |= hasSensitive
		}
		marked.body.elems[i] = entry.Sensitive()
	}
	return marked
}
