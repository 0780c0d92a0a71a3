package engine

import (
	"bytes"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func TestEncodeResultIsPlainJSON(t *testing.T) {
	result, err := Plan(wire.Request{Files: map[string]wire.Content{"main.tf": wire.Content(`
resource "terraform_data" "a" { count = 600 }
resource "terraform_data" "b" { input = "<${terraform_data.a[*].id[0]}>" }`)}})
	if err != nil || len(result.Edges) <= 2*elementsPerPiece {
		t.Fatalf("error %v, or too few edges", err)
	}
	for _, dropped := range [][]wire.Edge{nil, result.Edges} {
		result.Dropped = dropped
		if !bytes.Equal(encodeResult(result).bytes(), encodeJSON(result)) {
			t.Errorf("with %d dropped edges, the pieces differ from the whole", len(dropped))
		}
	}
}
