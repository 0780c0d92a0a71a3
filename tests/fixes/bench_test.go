package fixes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
)

// BenchmarkFixes plans configurations with findings, and for comparison ones of the same size with none.
func BenchmarkFixes(b *testing.B) {
	var rest strings.Builder
	for i := range 18 {
		fmt.Fprintf(&rest, "\nresource \"strict_template\" \"t%d\" {\n  name    = \"template-%[1]d\"\n  version = \"1\"\n}\n", i)
	}
	const instances = `resource "strict_zone" "this" {
  count = 25000
  name  = "zone${count.index}.example"
}

resource "strict_record" "www" {
  count = 25000
  name  = "www${count.index}"
  zone  = "zone${count.index}.example"
}
`
	const pairs = "resource \"strict_service\" \"this\" {\n  count = 25000\n  name = \"service${count.index}\"\n"
	const stores = "resource \"strict_store\" \"this\" {\n  count = 25000\n  name = \"store${count.index}\"\n}\n"
	sound := strings.Replace(instances, `zone  = "zone${count.index}.example"`, "zone  = strict_zone.this[count.index].name", 1)
	for _, c := range []struct {
		name    string
		request wire.Request
	}{
		{"20-resources/unlink", strict(b, mainFile(linked+rest.String()), mainFile(unlinked+rest.String()))},
		{"20-resources/race", strict(b, nil, mainFile(racing+rest.String()))},
		{"20-resources/sound", strict(b, mainFile(linked+rest.String()), mainFile(linked+rest.String()))},
		{"100-findings/race", strict(b, nil, mainFile(manyRaces(100)))},
		{"2000-findings/race", strict(b, nil, mainFile(manyRaces(2000)))},
		{"2000-findings/sound", strict(b, nil, mainFile(strings.ReplaceAll(manyRaces(2000), `zone = "zone`, `zone = "other`)))},
		{"50000-instances/race", strict(b, nil, mainFile(instances))},
		{"50000-instances/unlink", strict(b, mainFile(pairs+"  stores = [strict_store.this[count.index].id]\n}\n"+stores), mainFile(pairs+"}\n"))},
		{"50000-instances/sound", strict(b, nil, mainFile(sound))},
	} {
		b.Run(c.name, func(b *testing.B) {
			verified := 0
			for b.Loop() {
				verified = 0
				for _, f := range must(engine.Plan(c.request))(b).Findings {
					if f.Fixes[0].Verified {
						verified++
					}
				}
			}
			b.ReportMetric(float64(verified), "verified")
		})
	}
}
