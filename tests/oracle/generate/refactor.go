package generate

import (
	"fmt"
	"slices"
)

// refactorings writes the moved, removed and import blocks for the differences between a module and its previous version.
func (w writer) refactorings(m, previous *module) []string {
	var parts []string
	move := func(from, to string) { parts = append(parts, nested("moved", "from = "+from, "to = "+to)) }
	arrivals := m.arrivals("", previous)
	for _, old := range previous.blocks {
		if old.kind != resource && old.kind != call {
			continue
		}
		switch now := m.find(old.id); {
		case now != nil && now.name != old.name:
			if w.chance(old.id+" moved", 0.8*w.moving()) {
				move(old.address(), now.address())
			}
		case now != nil:
			lost, gained := without(old.shape.suffixes(), now.shape.suffixes()), without(now.shape.suffixes(), old.shape.suffixes())
			if len(lost) > 0 && len(gained) > 0 && w.chance(old.id+" key moved", 0.6*w.moving()) {
				move(old.address()+lost[0], now.address()+gained[0])
			}
		case old.kind == resource && len(arrivals) > 0 && w.chance(old.id+" taken over", 0.4*w.moving()):
			move(old.address(), arrivals[0])
			arrivals = arrivals[1:]
		case w.chance(old.id+" removed block", 0.3):
			destroy := pick(w.dice, old.id+" removal destroys", false, false, false, true)
			parts = append(parts, nested("removed", "from = "+old.address(), lifecycle(fmt.Sprint("destroy = ", destroy))))
		}
	}
	if m.dir != "" {
		return parts
	}
	for _, b := range m.all(resource) {
		if slices.Contains(arrivals, b.address()) && len(b.shape.suffixes()) > 0 && w.chance(b.id+" imported", 0.5) {
			id := `"imported"`
			if first := m.blocks[0]; first != b && w.chance(b.id+" import id refers", 0.4) {
				id = list(id, first.address()) + "[0]"
			}
			parts = append(parts, nested("import", "to = "+b.address()+b.shape.suffixes()[0], "id = "+id))
		}
	}
	return parts
}

// arrivals lists the resources that are new in a module, or in a new module that it calls once.
func (m *module) arrivals(prefix string, previous *module) []string {
	var found []string
	for _, b := range m.blocks {
		switch old := previous.find(b.id); {
		case b.kind == resource && old == nil:
			found = append(found, prefix+b.address())
		case b.kind == call && prefix == "" && b.shape.argument == "" && old == nil:
			found = append(found, b.child.arrivals(b.address()+".", &module{})...)
		}
	}
	return found
}

func without(items, unwanted []string) []string {
	return slices.DeleteFunc(items, func(item string) bool { return slices.Contains(unwanted, item) })
}
