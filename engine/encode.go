package engine

import (
	"bytes"
	"reflect"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// encodeResult gives the bytes of encodeJSON, but encodes long lists a run at a time.
// One buffer that doubles as it fills would take five times the memory of the text.
func encodeResult(result *wire.Result) []byte {
	var e pieceEncoder
	e.object(reflect.ValueOf(result).Elem())
	e.text("\n")
	return bytes.Join(e.pieces, nil)
}

const elementsPerPiece = 256

type pieceEncoder struct{ pieces [][]byte }

func (e *pieceEncoder) text(s string) { e.pieces = append(e.pieces, []byte(s)) }

// encoded returns a value's JSON without the line end.
func encoded(v reflect.Value) []byte {
	return bytes.TrimSuffix(encodeJSON(v.Interface()), []byte("\n"))
}

// object writes a Result or a Graph, whose only optional fields are lists.
func (e *pieceEncoder) object(v reflect.Value) {
	separator := "{"
	for _, field := range reflect.VisibleFields(v.Type()) {
		name, optional, _ := strings.Cut(field.Tag.Get("json"), ",")
		member := v.FieldByIndex(field.Index)
		if field.Anonymous || optional != "" && member.Len() == 0 {
			continue
		}
		e.text(separator + `"` + name + `":`)
		switch separator = ","; {
		case field.Type == reflect.TypeFor[wire.Graph]():
			e.object(member)
		case member.Kind() == reflect.Slice && member.Len() > elementsPerPiece:
			e.list(member)
		default:
			e.pieces = append(e.pieces, encoded(member))
		}
	}
	e.text("}")
}

func (e *pieceEncoder) list(v reflect.Value) {
	for start := 0; start < v.Len(); start += elementsPerPiece {
		run := encoded(v.Slice(start, min(start+elementsPerPiece, v.Len())))
		if start > 0 {
			run[0] = ','
		}
		e.pieces = append(e.pieces, run[:len(run)-1])
	}
	e.text("]")
}
