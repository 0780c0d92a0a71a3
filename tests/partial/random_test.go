package partial_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

var seedsFlag = flag.Uint64("seeds", 300, "how many random changes to try")

// grammar gives the forms of an expression of each kind: S is a string, B a bool, N a number, L a list of strings and
// M a map of strings. The first two forms of each kind are leaves.
var grammar = map[string][]string{
	"S": {
		`<C>`, `var.found.s`, `"${<S>}-${<S>}"`, `(<B> ? <S> : <S>)`, `upper(<S>)`, `format("%s-%d", <S>, <N>)`, `join("-", <L>)`,
		`lookup(<M>, <S>, <S>)`, `try(<M>[<S>], <S>)`, `try(<L>[<N>], <S>)`, `element(concat(<L>, [<S>]), <N>)`, `coalesce(<S>, <S>, "z")`,
		`jsonencode(<L>)`, `md5(<S>)`, `substr(<S>, 0, 1)`, `"%{ for x in <L> }${x},%{ endfor }"`, `try({ a = <S>, b = <S> }[<S>], "z")`,
	},
	"B": {
		`<T>`, `var.found.b`, `!(<B>)`, `(<B> && <B>)`, `(<B> || <B>)`, `(<S> == <S>)`, `(<N> > <N>)`, `(<N> != <N>)`, `contains(<L>, <S>)`,
		`can(<M>[<S>])`, `anytrue([for x in <L> : x == <S>])`, `alltrue([<B>, <B>])`,
	},
	"N": {`<D>`, `var.found.n`, `(<N> + <N>)`, `(<N> * 2)`, `length(<L>)`, `length(<M>)`, `(<B> ? <N> : <N>)`, `min(<N>, <N>)`, `max(0, <N> - 1)`},
	"L": {
		`tolist([<C>, <C>])`, `var.found.l`, `tolist([<S>])`, `concat(<L>, <L>)`, `(<B> ? <L> : <L>)`, `distinct(<L>)`, `compact(<L>)`, `sort(<L>)`,
		`reverse(<L>)`, `flatten([<L>, [<S>], <L>])`, `keys(<M>)`, `values(<M>)`, `[for x in <L> : "${x}${<S>}"]`, `[for x in <L> : x if x != <S>]`,
		`[for i, x in <L> : x if i < <N>]`, `[for k, v in <M> : "${k}${v}"]`, `tolist(setunion(<L>, <L>))`, `tolist(setsubtract(<L>, <L>))`,
		`tolist(setintersection(<L>, <L>))`, `flatten([for x in <L> : [for y in <L> : "${x}${y}"]])`, `formatlist("%s-a", <L>)`,
		`[for p in setproduct(<L>, <L>) : join("", p)]`, `coalescelist(<L>, [<S>])`, `[for i in range(length(<L>)) : "n${i}"]`,
	},
	"M": {
		`{ (<C>) = <C> }`, `var.found.m`, `{ (<S>) = <S> }`, `merge(<M>, <M>)`, `(<B> ? <M> : <M>)`, `{ for x in toset(<L>) : x => <S> }`,
		`{ for k, v in <M> : k => v if v != <S> }`, `{ for k, v in <M> : "${k}-" => "${v}${<S>}" }`, `merge([for x in <L> : { (x) = <S> }]...)`,
		`{ for k, vs in { for x in <L> : substr(x, 0, 1) => x... } : k => join("", vs) }`, `zipmap([<C>, "z"], [<S>, <S>])`,
	},
	"C": {`"a"`, `"b"`, `"c"`, `""`},
	"T": {`true`, `false`},
	"D": {`0`, `1`, `2`},
}

// configurations use the expressions in each way that decides a change.
var configurations = []string{
	`resource "terraform_data" "a" { triggers_replace = tostring(<S>) }
	 resource "terraform_data" "b" { input = [terraform_data.a.id, <N>] }`,
	`resource "terraform_data" "a" { input = [for x in <L> : "=${x}"] }
	 resource "terraform_data" "b" { triggers_replace = { for k, v in <M> : k => "=${v}" } }`,
	`resource "terraform_data" "a" {
	   for_each         = toset(<L>)
	   triggers_replace = "${each.key}-${<S>}"
	 }
	 resource "terraform_data" "b" {
	   for_each = terraform_data.a
	   input    = each.value.id
	 }
	 resource "terraform_data" "c" { input = [for x in terraform_data.a : x.id] }`,
	`locals { list = <L> }
	 resource "terraform_data" "a" {
	   count = <B> ? length(local.list) : 0
	   input = "=${local.list[count.index]}"
	 }
	 resource "terraform_data" "b" { triggers_replace = try(terraform_data.a[0].output, "") }`,
	`resource "terraform_data" "a" {
	   count            = <N>
	   triggers_replace = "${count.index}${<S>}"
	 }`,
	`resource "terraform_data" "a" {
	   for_each = <M>
	   input    = "=${each.value}"
	 }`,
}

var placeholder = regexp.MustCompile(`<[A-Z]>`)

// generator expands placeholders, and makes one expression differ between the two configurations.
type generator struct {
	*rand.Rand
	// untilEdit counts down the expressions before the one that is edited.
	untilEdit int
}

func (g *generator) expand(text string, depth int) string {
	return placeholder.ReplaceAllStringFunc(text, func(kind string) string {
		one := func() string {
			forms := grammar[kind[1:2]]
			if len(forms) > 4 && (depth == 0 || g.IntN(4) == 0) {
				forms = forms[:2]
			}
			return g.expand(forms[g.IntN(len(forms))], max(depth-1, 0))
		}
		if g.untilEdit--; g.untilEdit == -1 {
			return "«" + one() + "→" + one() + "»"
		}
		return one()
	})
}

func (g *generator) value() string {
	pick := func(options ...string) string { return options[g.IntN(len(options))] }
	return fmt.Sprintf("{ s = %s, b = %s, n = %s, l = %s, m = %s }", pick(`"a"`, `"b"`, `"x"`, `""`), pick("true", "false"), pick("0", "1", "3"),
		pick(`[]`, `["a"]`, `["x", "b"]`, `["y", "", "y"]`), pick(`{}`, `{ a = "b" }`, `{ x = "a", c = "" }`))
}

// joinsUnknownKeys reports whether a result has a key that may be among a map's unknown keys on one side only.
// For the other case it makes no claim: see "A key that joins or leaves" in docs/reference/values.md.
func joinsUnknownKeys(claims *wire.Result, fault string) bool {
	for _, c := range claims.Changes {
		if c.Possible && (c.Action == wire.Create || c.Action == wire.Delete) && strings.Contains(fault, " "+c.Address+" happens") {
			return true
		}
	}
	return false
}

func TestRandomChanges(t *testing.T) {
	checked := 0
	for seed := range *seedsFlag {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // The cases must repeat.
		g.untilEdit = g.IntN(6)
		configuration := configurations[g.IntN(len(configurations))]
		text := "#found object({ s = string, b = bool, n = number, l = list(string), m = map(string) }): none\n" + g.expand(configuration, 3)
		e := parseEdit(text)
		claims := e.plan(t, "", nil)
		if !strings.Contains(text, "«") && len(describe(claims)) > 0 && claims.Outcome == wire.OutcomeOK && len(claims.Diagnostics) == 0 {
			t.Errorf("seed %d: nothing is edited, but the plan has %v\n%s", seed, describe(claims), text)
		}
	values:
		for range 8 {
			value := g.value()
			known := e.plan(t, value, nil)
			if known.Outcome != wire.OutcomeOK {
				continue
			}
			checked++
			for _, fault := range checkClaims(claims, actionsOf(known)) {
				if !strings.Contains(configuration, "for_each = <M>") || !joinsUnknownKeys(claims, fault) {
					t.Errorf("seed %d: with found = %s, %s\n%s\n%v", seed, value, fault, text, describe(claims))
					break values
				}
			}
		}
	}
	if checked < int(*seedsFlag)*4 { //nolint:gosec // It is small.
		t.Errorf("only %d plans worked", checked)
	}
}
