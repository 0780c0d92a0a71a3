package generate

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/plangraph/plangraph/tests/scenario"
)

// folder writes one module of one side of a Partial.
type folder struct {
	sided
	files scenario.Files
	// path is the module's folder with a final slash, or "" for the root. It starts the name of each choice.
	path   string
	used   map[string]bool
	locals map[string]string
	blocks []repeated
	text   strings.Builder
}

// repeatKind is a way in which a block gets its instances.
type repeatKind string

const (
	once        repeatKind = "once"
	bySwitch    repeatKind = "switch"
	byNumber    repeatKind = "number"
	byLength    repeatKind = "length"
	bySet       repeatKind = "set"
	byMap       repeatKind = "map"
	byObjectMap repeatKind = "objects"
	byResource  repeatKind = "resource"
)

// repeated is a resource or a module call.
type repeated struct {
	address string
	by      repeatKind
}

func (r repeated) isCall() bool    { return strings.HasPrefix(r.address, "module.") }
func (r repeated) isCounted() bool { return r.by == bySwitch || r.by == byNumber || r.by == byLength }
func (r repeated) isKeyed() bool   { return r.by != once && !r.isCounted() }

// first returns the address of an instance that the block may have.
func (r repeated) first() string {
	switch {
	case r.isCounted():
		return r.address + "[0]"
	case r.isKeyed():
		return r.address + `["api"]`
	default:
		return r.address
	}
}

func newFolder(side sided, files scenario.Files, path string) *folder {
	return &folder{sided: side, files: files, path: path, used: map[string]bool{}, locals: map[string]string{}}
}

func (f *folder) line(format string, args ...any) { fmt.Fprintf(&f.text, format+"\n", args...) }

// local declares a local value, and returns a reference to it.
func (f *folder) local(name, expression string) string {
	id := fmt.Sprintf("v%04d", int(f.roll(name+" id")*1e4))
	f.locals[id] = expression
	return "local." + id
}

func (f *folder) usedVariables() []input {
	return slices.DeleteFunc(slices.Clone(inputs), func(v input) bool { return !f.used[v.name] })
}

func (f *folder) hasDefault(v input) bool { return f.chance(f.path+v.name+" default", 0.1) }

// finish writes the module's file.
func (f *folder) finish() {
	blocks := f.text.String()
	f.text.Reset()
	for _, v := range f.usedVariables() {
		f.line("variable %q {\ntype = %s", v.name, typeOf[v.kind])
		if f.hasDefault(v) {
			if v.kind == aSet { // A default may not call toset.
				v.kind = aList
			}
			f.line("default = %s", f.literal(v.kind, f.path+v.name+" default"))
		}
		f.line("}\n")
	}
	for _, id := range slices.Sorted(maps.Keys(f.locals)) {
		f.line("locals {\n%s = %s\n}\n", id, f.locals[id])
	}
	f.files[f.path+"main.tf"] = hclwrite.Format([]byte(strings.TrimSpace(f.text.String()+blocks) + "\n"))
}

func (f *folder) writeBlocks() {
	depth := strings.Count(f.path, "/")
	for i, probability := range []float64{0.97, 0.6, 0.3} {
		id := string(rune('a' + i))
		switch {
		case !f.has(f.path+id, probability/float64(1+i*depth), 0.03):
		case depth < 2 && f.chance(f.path+id+" call", 0.15):
			f.writeCall(id)
		default:
			f.writeResource(id)
		}
	}
}

// begin opens a block, after any moved block for it, and writes its count or for_each. It returns the scope of its arguments.
func (f *folder) begin(id, header, prefix string) (repeated, scope) {
	name := f.path + id
	ways := []repeatKind{once, once, once, bySwitch, bySwitch, byNumber, byLength, bySet, bySet, bySet, byMap, byMap, byObjectMap}
	old := repeated{prefix + id, pick(f.dice, name+" repetition", ways...)}
	block := repeated{old.address, choose(f.sided, name+" repetition", 0.1, ways...)}
	keyed := slices.IndexFunc(f.blocks, func(r repeated) bool { return r.isKeyed() && !r.isCall() })
	if keyed >= 0 && f.chance(name+" follows", 0.35) {
		old.by, block.by = byResource, byResource
	}
	if f.edited(name+" label", 0.08) {
		id += "2"
		block.address += "2"
	}
	f.writeMove(name, old, block)
	f.line(header+" {", id)

	s := scope{folder: f}.with(f.references(false))
	var own map[valueKind][]string
	switch block.by {
	case bySwitch:
		f.line("count = %s", s.fill(form{`<bool> ? 1 : 0`, `!<bool> ? 0 : 1`}, name+" count", -1, ""))
	case byNumber:
		f.line("count = %s", s.expression(aNumber, name+" count", 0))
		own = map[valueKind][]string{aNumber: {"count.index"}, aString: {`"n${count.index}"`}}
	case byLength:
		list := f.local(name+" elements", s.expression(aList, name+" list", 0))
		f.line("count = length(%s)", list)
		own = map[valueKind][]string{aNumber: {"count.index"}, aString: {list + "[count.index]", "element(" + list + ", count.index)"}}
	case bySet:
		f.line("for_each = %s", s.expression(aSet, name+" set", 0))
		own = map[valueKind][]string{aString: {"each.key", "each.value"}}
	case byMap:
		f.line("for_each = %s", s.expression(aMap, name+" map", 0))
		own = map[valueKind][]string{aString: {"each.key", "each.value", "each.value"}}
	case byObjectMap:
		f.line("for_each = %s", s.expression(objectMap, name+" objects", 0))
		own = map[valueKind][]string{aString: {"each.key", "each.value.name"}, aBool: {"each.value.open"}, aList: {"each.value.ports"}}
	case byResource:
		followed := f.blocks[keyed].address
		f.line("for_each = %s", choose(f.sided, name+" follows how", 0.2, followed, "{ for k, r in "+followed+" : k => r }"))
		own = map[valueKind][]string{aString: {"each.key"}}
		if !block.isCall() {
			own[aString] = append(own[aString], "each.value.id", followed+"[each.key].id")
		}
	}
	// An id is known only after apply, so it may not reach the count or for_each of a called module.
	if !block.isCall() && f.chance(name+" reads ids", 0.6) {
		s = s.with(f.references(true))
	}
	return block, s.with(own)
}

func (f *folder) writeMove(name string, old, block repeated) {
	from, to := old.address, block.address
	switch {
	case old.isCounted() != block.isCounted() || old.isKeyed() != block.isKeyed():
		from, to = old.first(), block.first()
	case block.isKeyed() && f.edited(name+" key", 0.1):
		from, to = old.first(), block.address+`["web"]`
	}
	if from != to && f.chance(name+" moved", 0.7) {
		f.line("moved {\nfrom = %s\nto = %s\n}\n", from, to)
	}
}

// references returns expressions over the blocks so far: either those that are known only after apply, or the others.
func (f *folder) references(afterApply bool) map[valueKind][]string {
	found := map[valueKind][]string{}
	add := func(kind valueKind, format, address string) {
		found[kind] = append(found[kind], fmt.Sprintf(format, address))
	}
	for _, r := range f.blocks {
		switch {
		case !afterApply && r.isCall() && r.by == once:
			add(aList, "%s.names", r.address)
		case !afterApply && r.isCall():
			add(aList, "flatten([for m in %s : m.names])", r.address)
		case !afterApply && r.isKeyed():
			add(aList, "keys(%s)", r.address)
		case !afterApply && r.isCounted():
			add(aNumber, "length(%s)", r.address)
		case !afterApply || r.isCall():
		case r.by == once:
			add(aString, "%s.id", r.address)
			add(aString, "jsonencode(%s.output)", r.address)
		default:
			add(aString, `try(%s.id, "none")`, r.first())
			add(aList, "[for r in %s : r.id]", r.address)
			if r.isCounted() {
				add(aString, `join("", %s[*].id)`, r.address)
			}
		}
	}
	return found
}

func (f *folder) writeResource(id string) {
	name := f.path + id
	block, s := f.begin(id, `resource "terraform_data" %q`, "terraform_data.")
	for _, argument := range []string{"input", "triggers_replace"} {
		if of := name + " " + argument; f.has(of, 0.6, 0.03) {
			kind := pick(f.dice, of+" kind", aString, aString, aString, aString, aString, aString, aList, aMap, aSet, aNumber, aBool)
			// Most arguments of real code are small.
			f.line("%s = %s", argument, s.expression(kind, of, pick(f.dice, of+" depth", 2, 1, 0, 0)))
		}
	}
	var settings []string
	if f.chance(name+" prevent_destroy", 0.1) {
		settings = append(settings, "prevent_destroy = true")
	}
	if f.chance(name+" ignore_changes", 0.04) {
		settings = append(settings, "ignore_changes = [input]")
	}
	if triggers := f.triggers(block); len(triggers) > 0 && f.has(name+" triggered", 0.3, 0.1) {
		settings = append(settings, "replace_triggered_by = ["+pick(f.dice, name+" trigger", triggers...)+"]")
	}
	if f.has(name+" precondition", 0.08, 0.2) {
		condition := s.fill(form{`<$string> == <=string> || <bool>`}, name+" precondition", 0, "")
		settings = append(settings, "precondition {\ncondition = "+condition+"\nerror_message = \"Refused.\"\n}")
	}
	if len(settings) > 0 {
		f.line("lifecycle {\n%s\n}", strings.Join(settings, "\n"))
	}
	f.line("}\n")
	f.blocks = append(f.blocks, block)
}

// triggers returns what a block's replace_triggered_by may name.
func (f *folder) triggers(block repeated) []string {
	var triggers []string
	for _, r := range f.blocks {
		switch {
		case r.isCall():
		case r.by == once:
			triggers = append(triggers, r.address, r.address+".id", r.address+".input")
		case r.isKeyed() && block.by == byResource:
			triggers = append(triggers, r.address+"[each.key]", r.address+"[each.key].id", r.address)
		case r.isCounted() && block.isCounted():
			triggers = append(triggers, r.address, r.address+"[count.index]")
		default:
			triggers = append(triggers, r.address)
		}
	}
	return triggers
}

func (f *folder) writeCall(id string) {
	child := newFolder(f.sided, f.files, f.path+id+"/")
	child.writeBlocks()
	child.line("output \"names\" {\nvalue = %s\n}", scope{folder: child}.with(child.references(false)).expression(aList, child.path+"output names", 1))
	child.finish()

	block, s := f.begin(id, "module %q", "module.")
	f.line(`source = "./%s"`, path.Base(child.path))
	for _, v := range slices.DeleteFunc(child.usedVariables(), child.hasDefault) {
		of := f.path + id + " " + v.name
		f.line("%s = %s", v.name, s.expression(v.kind, of, pick(f.dice, of+" depth", 2, 1, 0)))
	}
	f.line("}\n")
	f.blocks = append(f.blocks, block)
}
