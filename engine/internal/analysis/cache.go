package analysis

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// Cache keeps work for later requests. No result depends on it, nor does the fuel that a request spends.
// It refers to the contents of the last request, which must not be changed in place.
//
// The zero value is ready to use. It is not safe for concurrent use.
type Cache struct {
	files     config.Cache
	programs  eval.Programs
	validated change.Validated
	providers *keptProviders
	state     *keptState
	// before has an entry for each engine that the last request was planned for.
	before []*keptBefore
}

// Sweep drops what no request has used since the last sweep.
func (c *Cache) Sweep() {
	c.files.Sweep()
	c.programs.Sweep()
	c.before = slices.DeleteFunc(c.before, func(kept *keptBefore) bool {
		unused := !kept.used
		kept.used = false
		return unused
	})
}

// BorrowFiles returns the parsed files, for a question about them that is no plan and so is not followed by a sweep.
func (c *Cache) BorrowFiles() *config.Cache { return c.files.Borrow() }

// maxKeptBlocks is the most resources that a root module may have for its compiled expressions to be kept. Those of a
// larger one would take much memory, and any edit of the root module makes them useless.
const maxKeptBlocks = 2000

// programsFor returns where to keep a configuration's compiled expressions, or nil. c may be nil.
func (c *Cache) programsFor(root *config.Tree) *eval.Programs {
	if c == nil || len(root.Resources) > maxKeptBlocks {
		return nil
	}
	return &c.programs
}
