package fix_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

var seeds = flag.Int("seeds", 12, "how many generated changes to try")

// edit is some blocks before and after a change. In their text, @ stands for a number and & for another.
type edit struct{ before, after string }

// block returns a resource of the test provider. Its arguments are parted by "; ".
func block(kind, label, arguments string) string {
	return fmt.Sprintf("resource \"strict_%s\" %q {\n  %s\n}\n\n", kind, label, strings.ReplaceAll(arguments, "; ", "\n  "))
}

func same(text string) edit { return edit{text, text} }

func (e edit) numbered(own, other int) edit {
	r := strings.NewReplacer("@", fmt.Sprint(own), "&", fmt.Sprint(other))
	return edit{r.Replace(e.before), r.Replace(e.after)}
}

func (e edit) and(other edit) edit { return edit{e.before + other.before, e.after + other.after} }

func (e edit) times(n int) (all edit) {
	for i := range n {
		all = all.and(e.numbered(i, (i+1)%n))
	}
	return all
}

var (
	store       = block("store", "s@", `name = "s@"`)
	holder      = block("service", "h@", `name = "h@" # kept; stores = [strict_store.s@.id]`)
	createFirst = "; lifecycle {;   create_before_destroy = true; }"

	// mistakes each give one finding, by the kind of its fix.
	mistakes = map[string]edit{
		"reference":    {"", block("zone", "z@", `name = "z@"`) + block("record", "r@", `name = "r@"; zone = "z@"`)},
		"moved":        {block("store", "old@", `name = "s@"`), store},
		"create-first": {store + holder, block("store", "s@", `name = "t@"`) + holder},
		"lifecycle":    {block("store", "s@", `name = "s@-v1"`+createFirst), block("store", "s@", `name = "s@-v1"; version = "2"`+createFirst)},
		"keep-blocks":  {store + holder, block("service", "h@", `name = "h@"; stores = []`)},
		"target": {"", block("zone", "z@", `name = "z@"`) +
			block("record", "r@", `count = length(strict_zone.z@.id); name = "r@-${count.index}"; zone = strict_zone.z@.id`)},
	}
	kinds = []string{"reference", "moved", "create-first", "lifecycle", "keep-blocks", "target"}
)

func plan(t *testing.T, e edit, more map[string]wire.Content) (*analysis.Analysis, []*hazard.Finding, fix.Rules) {
	t.Helper()
	facts, err := os.ReadFile("../../../tests/provider/facts.json")
	if err != nil {
		t.Fatal(err)
	}
	request := wire.Request{
		Files: map[string]wire.Content{"main.tf": wire.Content(e.after)}, Before: map[string]wire.Content{"main.tf": wire.Content(e.before)},
		Options: wire.Options{Facts: []wire.Document{facts}},
	}
	for name, text := range more {
		request.Files[name], request.Before[name] = text, text
	}
	a, _ := new(analysis.Cache).Plan(&request, nil, false)
	rules := fix.Rules{Remedies: map[string]*fix.Remedy{}}
	for _, r := range rule.All() {
		rules.Detectors = append(rules.Detectors, hazard.Detector{Rule: r.ID, Requires: r.Requires, Find: r.Find, GroupBy: r.GroupBy, Describe: r.Describe})
		rules.Remedies[r.ID] = &r.Remedy
	}
	return a, rule.Find(a), rules
}

// agree checks that each fix which a batch verifies is the one that its finding gets alone. It returns how many there are.
func agree(t *testing.T, a *analysis.Analysis, findings []*hazard.Finding, rules fix.Rules) (n int) {
	t.Helper()
	together, batched := fix.FirstFixes(a, findings, rules, true)
	alone, _ := fix.FirstFixes(a, findings, rules, false)
	for i, f := range findings {
		if batched[i] {
			n++
			for j := range alone[i].Stages {
				alone[i].Stages[j].Graph = nil // A batch has no order of one fix alone.
			}
		}
		if !reflect.DeepEqual(together[i], alone[i]) {
			t.Errorf("%s:\nin a batch %+v\nalone      %+v", f.ID, together[i], alone[i])
		}
	}
	return n
}

func TestAHundredFindingsAllGetAVerifiedFix(t *testing.T) {
	// As in real code, the blocks read one variable, and so their edits must hold in other environments too.
	withVariable := strings.NewReplacer(`  name = "`, "  owner = var.owner\n  name = \"")
	shared := map[string]wire.Content{"variables.tf": wire.Content(`variable "owner" { default = "shop" }`), "prod.tfvars": wire.Content(`owner = "bank"`)}
	for _, kind := range kinds {
		plain := mistakes[kind].times(100)
		for name, more := range map[string]map[string]wire.Content{kind: nil, kind + " with a variable": shared} {
			t.Run(name, func(t *testing.T) {
				e := plain
				if more != nil {
					e = edit{withVariable.Replace(e.before), withVariable.Replace(e.after)}
				}
				a, findings, rules := plan(t, e, more)
				verified := 0
				for _, fixes := range fix.Offer(a, findings, rules) {
					if fixes[0].Verified {
						verified++
					}
				}
				if len(findings) != 100 || verified != 100 {
					t.Errorf("%d of %d findings have a verified fix", verified, len(findings))
				}
			})
		}
	}
}

func TestOneFixForManyFindings(t *testing.T) {
	holders := same(block("service", "h@", `name = "h@"; stores = [strict_store.all.id]`)).times(40)
	a, findings, rules := plan(t, holders.and(edit{block("store", "all", `name = "a"`), block("store", "all", `name = "b"`)}), nil)
	if n := agree(t, a, findings, rules); n != 39 {
		t.Errorf("a batch verified %d fixes", n)
	}
}

func TestTheSameTextInOtherBlocksIsAnotherFix(t *testing.T) {
	records := edit{"", block("record", "r@", `name = "r@"; zone = "all"`)}.times(20)
	a, findings, rules := plan(t, records.and(edit{"", block("zone", "all", `name = "all"`)}), nil)
	if n := agree(t, a, findings, rules); n != 19 {
		t.Errorf("a batch verified %d fixes", n)
	}
}

// twists are blocks that tie the mistake numbered @ to the one numbered &, or spoil its fix.
var twists = []edit{
	same(block("service", "both@", `name = "both@"; stores = ["s@", "s&"]`)),
	same(block("store", "namesake@", `name = "t@"`)),
	same(block("store", "next@", `name = "s&-v2"`)),
	same(block("record", "late@", `name = "late@"; zone = "z&"`)),
	{block("service", "was@", `name = "w@"; stores = ["s&"]`), block("service", "is@", `name = "w@"; stores = ["s&"]`)},
	{block("store", "twin@", `name = "s&"`), ""},
	{"", block("zone", "twin@", `name = "z&"`)},
	same("variable \"key@\" {\n  default   = \"hunter@\"\n  sensitive = true\n}\n"),
}

// TestBatchesAgreeWithSingleFixes tries like mistakes among blocks that tie some of them by a reference, by order or by a value.
func TestBatchesAgreeWithSingleFixes(t *testing.T) {
	batched := map[string]int{}
	for seed := range *seeds {
		random, kind := rand.New(rand.NewPCG(uint64(seed), 17)), kinds[seed%len(kinds)]
		t.Run(fmt.Sprint(kind, " ", seed), func(t *testing.T) {
			n := 18 + random.IntN(4)
			if kind == "keep-blocks" || kind == "target" {
				n += fix.MaxJoint - 15 // Fewer share one rollout.
			}
			e := edit{block("template", "base", `name = "base"`), block("template", "base", []string{`name = "base"`, `name = "base"; note = 1`}[random.IntN(2)])}
			e = e.and(same("variable \"suffix\" { default = \"\" }\n"))
			for i := range n {
				own, other := mistakes[kind], (i+1+random.IntN(n-1))%n
				// Each of these goes into the last block of the mistake.
				extra := func(text, argument string) string {
					if at := strings.LastIndex(text, "\n}\n"); at >= 0 {
						return text[:at] + "\n  " + argument + text[at:]
					}
					return text
				}
				switch label := strings.Split(own.after, `"`); random.IntN(30) {
				case 0:
					own = edit{extra(own.before, "base = strict_template.base.id"), extra(own.after, "base = strict_template.base.id")}
				case 1:
					own.after = extra(own.after, "depends_on = ["+label[1]+"."+strings.ReplaceAll(label[3], "@", "&")+"]")
				case 2:
					own.after = strings.Replace(own.after, `name = "`, `name = "${var.suffix}`, 1)
				case 3, 4, 5, 6, 7, 8, 9, 10, 11:
					own = own.and(twists[random.IntN(len(twists))])
				}
				e = e.and(own.numbered(i, other))
			}
			a, findings, rules := plan(t, e, map[string]wire.Content{"prod.tfvars": wire.Content(`suffix = "p"`)})
			batched[kind] += agree(t, a, findings, rules)
		})
	}
	for kind, n := range batched {
		if n == 0 {
			t.Errorf("no batch verified a fix of the kind %s", kind)
		}
	}
	t.Log(batched)
}

// A service names a store, and both are renamed. With its own moved block alone, the service stays while that store is deleted.
func TestOneFixDoesNotHideTheHarmOfAnother(t *testing.T) {
	renamed := func(kind, arguments string) edit {
		return edit{block(kind, "old@", arguments), block(kind, "new@", arguments)}
	}
	e := renamed("store", `name = "s@"`).times(16).and(renamed("service", `name = "h@"; stores = ["elsewhere"]`).numbered(0, 0))
	for i := 1; i <= 4; i++ {
		e = e.and(renamed("service", `name = "h@"; stores = ["s&"]`).numbered(i, i))
	}
	a, findings, rules := plan(t, e, nil)
	if agree(t, a, findings, rules) == 0 {
		t.Error("no batch verified a fix")
	}
}

func TestWhatTiesFixes(t *testing.T) {
	const n = 14
	all := strings.TrimSuffix(same("strict_store.s@.id, ").times(n).after, ", ")
	base := func(note string) string { return block("template", "base", `name = "base"; note = `+note) }
	for name, c := range map[string]struct {
		shared edit
		read   string
		tied   bool
	}{
		"a local value":              {same("locals { a = 1 }\n"), "local.a", false},
		"a resource that stays":      {same(base("1")), "strict_template.base.id", false},
		"a resource that is updated": {edit{base("1"), base("2")}, "strict_template.base.id", true},
		"an output":                  {edit{"", "output \"all\" { value = [" + all + "] }\n"}, "1", false},
		"a resource that reads all":  {edit{"", block("service", "all", `name = "all"; stores = [`+all+`]`)}, "1", true},
	} {
		arguments := `name = "s@"; note = ` + c.read
		a, findings, rules := plan(t, edit{block("store", "old@", arguments), block("store", "s@", arguments)}.times(n).and(c.shared), nil)
		if batched := agree(t, a, findings, rules); len(findings) != n || c.tied && batched > 0 || !c.tied && batched != n-1 {
			t.Errorf("%s: a batch verified the fixes of %d of %d findings", name, batched, len(findings))
		}
	}
}
