package fixes_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

var seeds = flag.Int("seeds", 100, "how many generated changes to try")

// writer generates the configurations before and after a change, with one to three mistakes, in a random layout.
type writer struct {
	*rand.Rand
	before, after files
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

// block lays a block out in one of several ways, with comments that an edit must keep.
func (w *writer) block(header string, lines ...string) string {
	if len(lines) == 1 && w.IntN(3) == 0 {
		return header + " { " + lines[0] + " }\n"
	}
	indent, text := w.pick("  ", "    ", "\t"), header+" {\n"
	for _, line := range lines {
		text += indent + line + w.pick("", "", "", " # kept", " /* kept */") + "\n"
	}
	return text + w.pick("", "", "\n", indent+"// kept\n") + "}" + w.pick("\n", "\n\n", " # kept\n")
}

func (w *writer) resource(kind, name string, lines ...string) string {
	return w.block(fmt.Sprintf(`resource "strict_%s" %q`, kind, name), lines...)
}

func (w *writer) list(elements ...string) string {
	if len(elements) > 0 && w.IntN(2) == 0 {
		return "[\n    " + strings.Join(elements, ",\n    ") + w.pick(",", "") + "\n  ]"
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

// module returns the file of the root module or of a new one, perhaps nested.
func (w *writer) module(name string) string {
	dir := ""
	for range w.IntN(3) {
		call := w.block(fmt.Sprintf("module %q", name), fmt.Sprintf(`source = "./%s"`, name))
		w.add(dir+"main.tf", call, call)
		dir += name + "/"
	}
	return dir + "main.tf"
}

func (w *writer) add(file, before, after string) {
	w.before[file], w.after[file] = append(w.before[file], before...), append(w.after[file], after...)
}

func (w *writer) mistake(n string) {
	file, name, id := w.module("m"+n), `name = "`+n+`"`, "strict_store."+n+".id"
	service := func(stores string) string { return w.resource("service", n, name, "stores = "+stores) }
	store := func(lines ...string) string { return w.resource("store", n, lines...) }
	const flag = "lifecycle { create_before_destroy = true }"
	switch w.IntN(9) {
	case 0:
		w.add(file, store(name)+service(w.list(`"outside"`, id)), service(w.list(`"outside"`)))
	case 1:
		counted := func(count string) string {
			return store("count = "+count, `name = "`+n+`${count.index}"`) + service("strict_store."+n+"[*].id")
		}
		w.add(file, counted("3"), counted(w.pick("0", "2")))
	case 2:
		holder := service(w.pick(w.list(id), w.list(id, `"outside"`), w.list(`"outside"`, id), "concat([], ["+id+"])"))
		w.add(file, store(name)+holder, w.pick(store(name, `version = "2"`), store(`name = "new-`+n+`"`))+holder)
	case 3:
		holder := w.pick("", service(w.list(id)))
		w.add(file, store(name, flag)+holder, store(name, `version = "2"`, flag)+holder)
	case 4:
		w.add(file, "", w.resource("zone", n, name))
		w.add(w.pick(file, w.module("r"+n)), "", w.resource("record", n, name, `zone = "`+n+`"`, w.pick("depends_on = []", "")))
	case 5:
		w.add(file, w.resource("store", "old_"+n, name), "")
		w.add(w.pick(file, w.module("r"+n)), "", store(name))
	case 6:
		listed := func(names string) string {
			return w.block("locals", n+" = "+strings.ReplaceAll(names, "@", n)) + store("count = length(local."+n+")", "name = local."+n+"[count.index]")
		}
		w.add(file, listed(`["@a", "@b", "@c"]`), listed(w.pick(`["@b", "@c"]`, `["@a", "@x", "@b", "@c"]`, `["@c", "@a"]`)))
	case 7:
		keys := w.list("strict_zone."+n+".id", `"outside"`)
		w.add(file, "", w.resource("zone", n, name)+w.resource("record", n, "for_each = toset("+keys+")", `name = "`+n+`${each.key}"`, "zone = each.value"))
	default:
		w.add(file, "", store(name, "depends_on = "+w.list("strict_service."+n))+service(w.list(id)))
	}
}

// TestGeneratedChanges checks that every mistake gets a verified first fix, and that each verified fix
// parses, keeps every comment, clears its finding and is the same each time.
func TestGeneratedChanges(t *testing.T) {
	rules := map[string]bool{}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := &writer{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), before: files{}, after: files{}}
			mistakes := 1 + w.IntN(3)
			for i := range mistakes {
				w.mistake(fmt.Sprintf("n%d", i))
			}
			request := strict(t, w.before, w.after)
			request.Options.Engine = wire.Engine(w.pick("terraform", "opentofu"))
			result := plan(t, request)
			if len(result.Findings) == 0 {
				t.Errorf("no findings; diagnostics: %+v", result.Diagnostics)
			}
			if !reflect.DeepEqual(result, plan(t, request)) {
				t.Error("a second run gives another result")
			}
			checkFixes(t, request, result)
			for _, f := range result.Findings {
				// When one mistake stops the plan, the fixes for the other mistakes may be impossible to verify.
				if rules[f.Rule] = true; !f.Fixes[0].Verified && (mistakes == 1 || result.Outcome == wire.OutcomeOK) {
					t.Errorf("%s has no verified fix:\n%s", f.ID, describe(f.Fixes[0]))
				}
				checkComments(t, request.Files, f.Fixes)
			}
			if t.Failed() {
				t.Logf("before: %s\nafter: %s", w.before, w.after)
			}
		})
	}
	if want := 7; *seeds >= 100 && len(rules) < want {
		t.Errorf("the changes cover only %v, want %d rules", rules, want)
	}
}

func checkComments(t *testing.T, original files, fixes []wire.Fix) {
	t.Helper()
	for _, fix := range fixes {
		for _, stage := range fix.Stages {
			for name, text := range edited(original, stage.Edits) {
				if strings.Count(string(text), "kept") < strings.Count(string(original[name]), "kept") {
					t.Errorf("a comment is lost:\n%s", describe(fix))
				}
			}
		}
	}
}
