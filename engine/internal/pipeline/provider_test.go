package pipeline_test

import (
	"fmt"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func TestFactsGoByTheProvidersSource(t *testing.T) {
	subnet := func(source, cidr string) string {
		return fmt.Sprintf(`
terraform {
  required_providers {
    aws = { source = %q }
  }
}
resource "aws_subnet" "a" { cidr_block = %q }`, source, cidr)
	}
	edit := func(name, source string, options wire.Options, change string, assumed ...string) example {
		return example{
			name: name, before: subnet(source, "10.0.0.0/24"), config: subnet(source, "10.0.1.0/24"), options: options,
			changes: list(change + " aws_subnet.a (cidr_block)"), assumed: assumed,
		}
	}
	own := wire.Options{Facts: []wire.Document{[]byte(`{"format_version": 1, "types": {"aws_subnet": {"never": ["cidr_block"]}}}`)}}
	run(t, []example{
		edit("the provider of the table", "hashicorp/aws", wire.Options{}, "replace"),
		edit("the same provider at another host", "registry.opentofu.org/opentofu/AWS", wire.Options{}, "replace"),
		edit("a namesake", "acme/notamazon", wire.Options{}, "may-replace", "may-replace"),
		edit("a namesake with the user's facts", "acme/notamazon", own, "update"),
	})
}
