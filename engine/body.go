package engine

import (
	"bytes"
	"encoding/json"

	"github.com/plangraph/plangraph/engine/wire"
)

var mediaTypes = map[wire.Format]string{
	wire.JSON:     "application/json",
	wire.Text:     "text/plain; charset=utf-8",
	wire.DOT:      "text/vnd.graphviz; charset=utf-8",
	wire.Mermaid:  "text/vnd.mermaid; charset=utf-8",
	wire.Markdown: "text/markdown; charset=utf-8",
	wire.SARIF:    "application/sarif+json",
}

// body answers a call that is about a result.
func body(call wire.Call, result *wire.Result) ([]byte, error) {
	if call.Op == wire.CallCheck && call.Format == wire.Text {
		return nil, nil
	}
	if call.Format != wire.JSON || call.Op == wire.CallWhy || call.Op == wire.CallView || call.Op == wire.CallSymbols {
		return nil, badRequest("%s as %s is not available", call.Op, call.Format)
	}
	return encodeJSON(result), nil
}

// encodeJSON writes one line. It panics on a value that has no JSON form, which no wire type is.
func encodeJSON(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return out.Bytes()
}
