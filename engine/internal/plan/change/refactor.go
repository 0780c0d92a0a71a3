package change

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/move"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// removedBlocks returns the removed blocks by the resource, or module, that they name from the root.
func (p *planner) removedBlocks() map[addr.Resource]*config.Removed {
	if p.removed == nil {
		p.removed = map[addr.Resource]*config.Removed{}
		for _, path := range slices.Sorted(maps.Keys(p.Graph.Modules)) {
			if m := p.Graph.Modules[path]; m.Opaque == nil {
				for _, removed := range m.Removed {
					module := addr.Module(path.Qualify(string(removed.From.Module)))
					if removed.From.Module == "" {
						module = path
					}
					p.removed[addr.Resource{Module: module, Block: removed.From.Block}] = removed
				}
			}
		}
	}
	return p.removed
}

// removedBlock returns the most specific removed block that covers a resource, or nil.
func (p *planner) removedBlock(resource addr.Resource) *config.Removed {
	blocks := p.removedBlocks()
	found := blocks[resource]
	for module := resource.Module; found == nil && module != "" && len(blocks) > 0; module, _ = module.Parent() {
		found = blocks[addr.Resource{Module: module}]
	}
	return found
}

func (p *planner) declares(address addr.Resource) bool {
	if address.Block == (addr.Block{}) {
		return p.Graph.Modules[address.Module] != nil
	}
	node := p.Graph.Resource(address)
	return node != nil && node.Kind == refgraph.Resource
}

// checkRefactoring reports the moved and removed blocks whose source is still declared.
func (p *planner) checkRefactoring() {
	var diags hcl.Diagnostics
	for address, removed := range p.removedBlocks() {
		if p.declares(address) {
			diags = append(diags, diag.Errorf("removed-still-declared", removed.Header, "A removed object is still declared",
				"This block says that %s is removed, but the configuration still has it.", removed.From))
		}
	}
	slices.SortFunc(diags, diag.Compare)
	p.report(diags...)
	for _, st := range p.moves.Statements {
		if p.declares(st.Static(st.From)) && slices.ContainsFunc(p.instances[p.Graph.Modules[st.Module]], func(f *frame) bool { return p.stillHas(f, st) }) {
			p.report(diag.Errorf("moved-still-declared", st.Header, "A moved object is still declared",
				"This block moves %s to %s, but the configuration still has %[1]s.", st.From, st.To))
		}
	}
}

// stillHas reports whether the source of a move exists in one instance of the module that declares it.
func (p *planner) stillHas(f *frame, st *move.Statement) bool {
	calls := st.From.Module.Calls()
	if st.From.IsModule() && !st.Keyed() {
		calls = calls[:len(calls)-1]
	}
	module := f.addr
	for _, call := range calls {
		module = module.Child(call.Name, call.Key)
	}
	if st.From.IsModule() || !st.Keyed() {
		return p.frames[module] != nil
	}
	c := p.current[addr.Instance{Module: module, Block: st.From.Block, Key: st.From.Key}]
	return c != nil && c.Args != nil
}

// evaluateImports returns the id that the import blocks give each instance of a resource.
func (p *planner) evaluateImports(node *refgraph.Node) map[addr.Instance]*value.Value {
	if len(node.Imports) == 0 || p.Destroy || p.outcome != nil && p.outcome.of == nil {
		return nil
	}
	ids := map[addr.Instance]*value.Value{}
	s := p.scope(p.frames[""])
	for _, imp := range node.Imports {
		for _, s.member = range p.importMembers(s, imp) {
			traversal, known := s.traversal(imp.To)
			target, err := addr.FromTraversal(traversal)
			if !known || err != nil {
				continue
			}
			id := value.Failure()
			if imp.ID != nil {
				id = s.expr(imp.ID)
			}
			if id.HasAfterApply() || id.IsNull() {
				p.report(diag.Errorf("import-id", imp.ID.Range(), "Invalid import id", "The id must be a string that is known when planning."))
				id = value.Failure()
			}
			ids[target.Instance()] = id
			p.imports = append(p.imports, importedTo{target.Instance(), imp})
		}
	}
	return ids
}

// importedTo is one instance that an import block names.
type importedTo struct {
	instance addr.Instance
	block    *config.Import
}

func (p *planner) importMembers(s *scope, imp *config.Import) []member {
	if imp.ForEach == nil {
		return []member{{}}
	}
	s.member = member{}
	each := s.expr(imp.ForEach)
	if each.IsAfterApply() {
		p.report(diag.Errorf("import-id", imp.ForEach.Range(), "Invalid for_each", "The for_each of an import must be known when planning."))
	} else if !each.IsKnown() {
		p.assumeNoImports(imp, each)
	}
	members := make([]member, each.Len())
	for i := range members {
		members[i] = member{eachKey: value.Int(int64(i)), eachValue: each.At(i)}
		if each.IsMapping() {
			members[i].eachKey = value.String(each.Keys()[i])
		} else if each.Kind() == value.SetKind {
			members[i].eachKey = each.At(i)
		}
	}
	return members
}

// checkImports reports an import to an instance that the configuration does not make.
func (p *planner) checkImports() {
	for _, to := range p.imports {
		anyKey := to.instance
		anyKey.Key = addr.Key{Kind: addr.AnyKey}
		if c := p.current[to.instance]; (c == nil || c.Args == nil) && p.current[anyKey] == nil && len(p.Targets) == 0 {
			p.report(diag.Errorf("import-target", to.block.To.Range(), "Import to an instance that is not declared",
				"The configuration makes no instance %s.", to.instance))
		}
	}
}
