package walk

import (
	"iter"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// KeyIndex finds the keys that some instances have for a resource or a module call. It is built on first use.
type KeyIndex struct {
	instances iter.Seq[addr.Instance]
	keys      map[change.Repeated][]addr.Key
}

// NewKeyIndex indexes the given instances, and the data sources that have a result in state.
func NewKeyIndex(prior *change.Prior, instances iter.Seq[addr.Instance]) *KeyIndex {
	return &KeyIndex{instances: func(yield func(addr.Instance) bool) {
		for instance := range prior.Results {
			yield(instance)
		}
		instances(yield)
	}}
}

// keyKinds has the kind of key that each argument gives.
var keyKinds = map[string]addr.KeyKind{change.ByCount: addr.IntKey, change.ByForEach: addr.StringKey, change.ByEnabled: addr.NoKey}

// Keys returns a block's sorted keys, of the kind that an argument such as change.ByCount gives.
func (index *KeyIndex) Keys(of change.Repeated, argument string) []addr.Key {
	index.build()
	keys := slices.DeleteFunc(slices.Clone(index.keys[of]), func(key addr.Key) bool { return key.Kind != keyKinds[argument] })
	slices.SortFunc(keys, addr.Key.Compare)
	return slices.Compact(keys)
}

func (index *KeyIndex) build() {
	if index.keys == nil {
		index.keys = map[change.Repeated][]addr.Key{}
		for instance := range index.instances {
			index.add(instance)
		}
	}
}

func (index *KeyIndex) add(instance addr.Instance) {
	index.build()
	for of, key := range change.Keys(instance) {
		if keys := index.keys[of]; len(keys) == 0 || keys[len(keys)-1] != key {
			index.keys[of] = append(keys, key)
		}
	}
}
