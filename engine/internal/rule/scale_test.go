package rule_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// shape is a change in which every one of many objects has the same hazard. In its texts N is their number.
// A line that starts with "each" is repeated N times, with I counting from 1 and J one less.
type shape struct {
	rule, before, config string
	options              wire.Options
}

const (
	sharedGroups = `
resource "aws_security_group" "g" {
  count = N
  name  = "g${count.index}"
}
locals { ids = aws_security_group.g[*].id }`
	instances = `
resource "aws_instance" "i" {
  count                  = N
  vpc_security_group_ids = local.ids
}`
	ownGroup = `
resource "aws_instance" "i" {
  count                  = N
  vpc_security_group_ids = [local.ids[count.index]]
}`
	zones = `
resource "ns1_zone" "z" {
  count = N
  zone  = "z${count.index}"
}`
	records = `
resource "ns1_record" "r" {
  count  = N
  zone   = "z${count.index}"
  domain = "www"
}`
	chain = `
resource "acme_link" "r0" {}
each resource "acme_link" "rI" { link_id = acme_link.rJ.id }`
	none = "terraform {}"
)

var shapes = map[string]shape{
	"all-hold-all": {rule: "destroy-before-unlink", before: sharedGroups + instances, config: `locals { ids = ["sg-1"] }` + instances},
	"each-replaced": {
		rule: "replace-while-linked", before: sharedGroups + ownGroup, config: strings.Replace(sharedGroups, `"g$`, `"h$`, 1) + ownGroup,
	},
	"one-name": {rule: "duplicate-name", config: strings.Replace(zones, "${count.index}", "", 1)},
	"one-bucket": {rule: "concurrent-on-parent", config: `
resource "aws_s3_bucket_logging" "l" {
  count  = N
  bucket = "b"
}`},
	"named-zones":    {rule: "hidden-dependency", config: zones + records},
	"unlinked-zones": {rule: "missing-state-dependency", before: zones + records, config: none},
	"namesakes":      {rule: "rename-without-move", before: records, config: strings.Replace(records, `"r"`, `"s"`, 1)},
	"shifted":        {rule: "index-shift", before: zones, config: strings.Replace(zones, "count.index", "count.index + 1", 1)},
	"looked-up":      {rule: "premature-read", config: zones + strings.Replace(zones, "resource", "data", 1)},
	"removed-chain":  {rule: "unordered-refresh", before: chain, config: none},
	"one-role": {rule: "missing-prerequisite", config: `
resource "aws_iam_role" "r" {}
resource "aws_iam_role_policy" "p" {
  count = N
  role  = aws_iam_role.r.id
}
resource "aws_eks_node_group" "g" {
  count         = N
  node_role_arn = aws_iam_role.r.arn
}`},
	"one-provider": {rule: "provider-depends-on-resource", config: `
resource "acme_host" "h" {}
provider "ns1" { endpoint = acme_host.h.url }` + zones},
	"one-gap": {rule: "empty-resource-gap", options: wire.Options{EngineVersion: "1.5.7"}, config: `
each resource "acme_first" "rI" {}
each resource "acme_last" "rI" { after = acme_gap.g }
resource "acme_gap" "g" {
  count = 0
  after = [
each acme_first.rI.id,
  ]
}`},
}

func (s shape) request(n int) wire.Request {
	files := func(text string) map[string]wire.Content {
		if text == "" {
			return nil
		}
		var out strings.Builder
		for line := range strings.Lines(strings.ReplaceAll(text, "= N", "= "+strconv.Itoa(n)) + "\n") {
			rest, repeated := strings.CutPrefix(line, "each ")
			for i := 1; i == 1 || repeated && i <= n; i++ {
				out.WriteString(strings.NewReplacer("rI", fmt.Sprint("r", i), "rJ", fmt.Sprint("r", i-1)).Replace(rest))
			}
		}
		return map[string]wire.Content{"main.tf": wire.Content(out.String())}
	}
	return wire.Request{Files: files(s.config), Before: files(s.before), Options: s.options}
}

func TestManyInstancesAreOneFindingThatNamesThemAll(t *testing.T) {
	const n = 300
	for name, s := range shapes {
		t.Run(name, func(t *testing.T) {
			findings := slices.DeleteFunc(rule.Find(analyse(s.request(n))), func(f *hazard.Finding) bool { return f.Rule != s.rule })
			if len(findings) != 1 {
				t.Fatalf("%d findings of %s, want 1", len(findings), s.rule)
			}
			if f := findings[0]; len(f.Addresses) < n || len(f.Matches) >= n*n/3 {
				t.Errorf("%d addresses in %d matches, want at least %d, and far fewer matches than pairs", len(f.Addresses), len(f.Matches), n)
			}
		})
	}
}

func BenchmarkFind(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for _, n := range []int{2_500, 10_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					a := analyse(shapes[name].request(n))
					b.StartTimer()
					if len(rule.Find(a)) == 0 {
						b.Fatalf("no finding; diagnostics: %v", a.Diagnostics)
					}
				}
			})
		}
	}
}
