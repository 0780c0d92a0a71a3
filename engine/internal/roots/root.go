package roots

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/input/settings"
	"github.com/plangraph/plangraph/engine/wire"
)

// root is one root module in one environment, on both sides.
type root struct {
	wire.Root
	// now is nil for a root whose files are gone, and before for one that is added.
	now, before *definition
	reach       reach
	// guessedFrom is set for an environment that no settings give. It is the same folder's root without the variables files.
	guessedFrom *root
	// links lead to the roots that this one reads, on either side. hasReaders says that some link leads here.
	links      []*link
	hasReaders bool
	progress
}

// latest is the root's current definition, or else its previous one.
func (t *root) latest() *definition { return cmp.Or(t.now, t.before) }

// definition is a root on one side.
type definition struct {
	side *side
	dir  string
	env  settings.Environment
	// closure lists its folder, and those of its local modules.
	closure []string
	// connections is nil until the root is located.
	connections *Connections
}

func (s *side) define(dir string, env settings.Environment) *definition {
	return &definition{side: s, dir: dir, env: env, closure: s.closure(dir)}
}

func (d *definition) folder() *Folder { return d.side.folders[d.dir] }

func (d *definition) anyFolder(test func(*Folder) bool) bool {
	return slices.ContainsFunc(d.closure, func(dir string) bool { return test(d.side.folders[dir]) })
}

// whyUnreadable says why the host could not read one of the root's configuration files, or is "". d may be nil.
func (d *definition) whyUnreadable() string {
	for i := 0; d != nil && i < len(d.closure); i++ {
		if why := d.side.unreadable[d.closure[i]]; why != "" {
			return why
		}
	}
	return ""
}
