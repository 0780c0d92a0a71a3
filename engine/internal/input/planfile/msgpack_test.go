package planfile

import (
	"fmt"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/input/document"
)

func TestMsgpack(t *testing.T) {
	for encoded, want := range map[string]string{
		"\xff":                               "cty.NumberIntVal(-1)",
		"\xd1\xfe\xd4":                       "cty.NumberIntVal(-300)",
		"\xce\x00\x01\x00\x00":               "cty.NumberIntVal(65536)",
		"\xca\x3f\xc0\x00\x00":               "cty.NumberFloatVal(1.5)",
		"\xda\x00\x02hi":                     `cty.StringVal("hi")`,
		"\xdc\x00\x01\xc3":                   "cty.TupleVal([]cty.Value{cty.True})",
		"\xde\x00\x01\xa1a\xc2":              `cty.ObjectVal(map[string]cty.Value{"a":cty.False})`,
		"\xd4\x00\x00":                       "unknown",
		"\xc7\x03\x0c\x81\x01\xc2":           "unknown",
		"\x92\xc4\x08\"number\"\xa3" + "2.5": "cty.NumberFloatVal(2.5)",
		"\xdd\xff\xff\xff\xff":               "error",
		"\x81\x01\x01":                       "error",
		"\xc1":                               "error",
	} {
		m := &msgpackReader{File: document.File{Budget: budget()}, rest: []byte(encoded)}
		got := "unknown"
		if v := m.value("", 0); m.err != nil || len(m.rest) > 0 {
			got = "error"
		} else if v.IsKnown() {
			got = fmt.Sprintf("%#v", v.Cty())
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", encoded, got, want)
		}
	}
}
