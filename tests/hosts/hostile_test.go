package hosts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func argument(expression string) wire.Request {
	return configuration(`resource "terraform_data" "a" {` + "\ninput = " + expression + "\n}\n")
}

func nested(open, middle, end string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(end, depth)
}

func yamlAliases() string {
	document := "l0: &l0 [x, x, x, x, x, x, x, x, x]\n"
	for level := 1; level <= 9; level++ {
		document += fmt.Sprintf("l%d: &l%[1]d [%s]\n", level, strings.Join(slices.Repeat([]string{fmt.Sprint("*l", level-1)}, 9), ", "))
	}
	return fmt.Sprintf("yamldecode(%q)", document)
}

func doublingLocals() wire.Request {
	text := "locals {\nl0 = [1]\n"
	for level := 1; level <= 40; level++ {
		text += fmt.Sprintf("l%d = [local.l%d, local.l%[2]d]\n", level, level-1)
	}
	return configuration(text + "}\n" + `resource "terraform_data" "a" { input = length(local.l40) }`)
}

// hostileInputs must each hit a limit. Without one, they would overflow the stack, exhaust memory or run for minutes.
var hostileInputs = map[string]wire.Request{
	"250 brackets":        argument(nested("[", "", "]", 250)),
	"100000 brackets":     argument(nested("[", "", "]", 100_000)),
	"nested templates":    argument(nested(`"${`, "1", `}"`, 2000)),
	"nested for":          argument(nested("[for x in ", "[1]", " : x]", 200)),
	"negations":           argument(nested("!", "true", "", 5000)),
	"conditionals":        argument(nested("true ? 1 : ", "2", "", 5000)),
	"100000 terms":        argument(nested("1+", "1", "", 100_000)),
	"deep JSON syntax":    {Files: map[string]wire.Content{"main.tf.json": wire.Content(`{"locals": {"a": ` + nested("[", "", "]", 100_000) + "}}")}},
	"deep jsondecode":     argument(`jsondecode("` + nested("[", "", "]", 100_000) + `")`),
	"wide format":         argument(`format("%999999999s", "a")`),
	"wide indent":         argument(`indent(999999999, "a\nb")`),
	"huge number as text": argument(`"x${1e99999999}"`),
	"tiny number as text": argument(`"x${1e-99999}"`),
	"tiny numbers":        argument(`1e-999999 == 1e-999998`),
	"infinite number":     argument(`1e999999999`),
	"three loops":         argument(`[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]]]`),
	"huge setproduct":     argument(`setproduct(range(1000), range(1000), range(1000))`),
	"YAML aliases":        argument(yamlAliases()),
	"doubling locals":     doublingLocals(),
	"huge count":          configuration(`resource "terraform_data" "a" { count = 2000000000 }`),
	"module calls itself": configuration(`module "again" { source = "./" }`),
}

func TestHostileInputNamesALimitAndTheNextCallWorks(t *testing.T) {
	all := maps.Clone(hosts)
	all["native"] = native
	want := native(t, pair)
	// V8's optimised code uses more stack, so a warmed-up engine can overflow on input that a fresh one accepts.
	// So first warm up the recursive code, with input that is just inside the limits.
	deepest := argument(nested("[", nested(`"${`, nested("1+", "1", "", 900), `}"`, 10), "]", 35))
	wantDeepest := native(t, deepest)
	if limit := exhaustedLimit(wantDeepest); limit != "" {
		t.Fatalf("the input for warming up is over %s", limit)
	}

	for name, plan := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for range 40 {
				if got := plan(t, deepest); !bytes.Equal(got, wantDeepest) {
					t.Fatalf("input inside the limits got %.300s", got)
				}
			}
			for _, input := range slices.Sorted(maps.Keys(hostileInputs)) {
				t.Run(input, func(t *testing.T) {
					if got := plan(t, hostileInputs[input]); exhaustedLimit(got) == "" {
						t.Errorf("no diagnostic names a limit: %.600s", got)
					}
					if got := plan(t, pair); !bytes.Equal(got, want) {
						t.Errorf("the next call got %.300s", got)
					}
				})
			}
		})
	}
}

// exhaustedLimit returns the ID of a result's first diagnostic about a limit.
func exhaustedLimit(body []byte) string {
	var result wire.Result
	_ = json.Unmarshal(body, &result) // A body that is not a result leaves the list empty.
	for _, diagnostic := range result.Diagnostics {
		if strings.HasPrefix(diagnostic.ID, "limit-") {
			return diagnostic.ID
		}
	}
	return ""
}
