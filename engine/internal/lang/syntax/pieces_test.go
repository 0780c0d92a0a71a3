package syntax

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestPiecesGiveTheSameTreeAsTheWhole(t *testing.T) {
	var blocks strings.Builder
	for i := range 300 {
		fmt.Fprintf(&blocks, "# é\nresource \"a\" \"r%d\" {\n  policy = <<EOT\n{\n}\nEOT\n}\n\nv%[1]d = {\n  k = 1\n}\n", i)
	}
	for name, tail := range map[string]string{"clean": "", "repeated argument": "v0 = 1\n", "open block": "locals {\n"} {
		t.Run(name, func(t *testing.T) {
			text := []byte(blocks.String() + tail)
			g := newGuard("main.tf", text, hcl.InitialPos, limit.NewBudget(wire.Limits{}))
			if problem := g.check((*guard).file); problem != nil || len(g.cuts) < 5 {
				t.Fatalf("problem %v, with %d cuts", problem, len(g.cuts))
			}
			got, gotDiags := parsePieces("main.tf", text, g.cuts)
			want, wantDiags := parseBody("main.tf", text, hcl.InitialPos)
			if !reflect.DeepEqual(got, want) || len(gotDiags) != len(wantDiags) || (tail == "") == gotDiags.HasErrors() {
				t.Errorf("the trees differ, or the diagnostics do: %v and %v", gotDiags, wantDiags)
			}
		})
	}
}
