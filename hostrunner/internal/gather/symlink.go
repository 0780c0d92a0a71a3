package gather

import (
	"iter"
)

// Symlinks finds those of a request's files that are reached through a symbolic link, and lead to another place in
// the repository. It maps the path that each was read by to the path that it leads to, both from the repository's top.
func (t *Tree) Symlinks(names iter.Seq[string]) map[string]string {
	targets := map[string]string{}
	for name := range names {
		target, _, err := t.open(name)
		if err == nil && t.repository != "" && target != t.place(name) && within(t.repository, target) {
			targets[relative(t.repository, t.place(name))] = relative(t.repository, target)
		}
	}
	return targets
}
