package gather

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// markIgnored sets Ignored in the answers about missing files that git ignores. The work tree's rules hold for both sides.
func (s Sources) markIgnored(answers []wire.Answer) {
	if s.Current == nil || s.Current.repository == "" {
		return
	}
	asked := map[string][]*wire.Answer{}
	for i, answer := range answers {
		// The tools look for many files of their own that need not exist, and no step writes into a downloaded module.
		if answer.Kind != wire.NeedFile || !answer.Missing || describesRoots(path.Base(answer.Path)) {
			continue
		}
		tree := s.Current
		if answer.Side == wire.SideBefore {
			tree = s.Before
		}
		place := path.Join(s.Current.dir, relative(tree.root, answer.Path))
		if name := relative(s.Current.repository, place); within(s.Current.repository, place) && !slices.ContainsFunc(strings.Split(name, "/"), isToolFolder) {
			asked[name] = append(asked[name], &answers[i])
		}
	}
	disk, onDisk := s.Current.files.(diskStore)
	if !onDisk || len(asked) == 0 {
		return
	}
	// Without git, nothing is ignored.
	ignored, _ := openRepository(context.Background(), disk, s.Current.repository).ignored(slices.Sorted(maps.Keys(asked)))
	for _, name := range ignored {
		for _, answer := range asked[path.Clean(name)] {
			answer.Ignored = true
		}
	}
}
