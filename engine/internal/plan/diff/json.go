package diff

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// maxJSONDepth keeps the decoder, which recurses, within the stack of every host.
const maxJSONDepth = 64

// decodeJSON reads a string that holds a JSON object or array.
func decodeJSON(text string) (document any, ok bool) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil, false
	}
	depth := 0
	for _, c := range []byte(text) {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(0, depth-1)
		}
		if depth > maxJSONDepth {
			return nil, false
		}
	}
	err := json.Unmarshal([]byte(text), &document)
	return document, err == nil
}

// sameJSON reports whether two strings are the same JSON document, such as a policy with other spacing.
func sameJSON(a, b string) bool {
	x, okX := decodeJSON(a)
	y, okY := decodeJSON(b)
	if !okX || !okY {
		return false
	}
	if policy, ok := x.(map[string]any); ok && policy["Statement"] != nil {
		return canonicalPolicy(x) == canonicalPolicy(y)
	}
	return reflect.DeepEqual(x, y)
}

// canonicalPolicy writes a part of an access policy so that parts with one meaning have one text.
// Lists are sets, a list of one is its element, a scalar is its text, and an empty Sid is none.
func canonicalPolicy(part any) string {
	var texts []string
	switch part := part.(type) {
	case map[string]any:
		for key, entry := range part {
			if key != "Sid" || entry != "" {
				texts = append(texts, quotedScalar(key)+":"+canonicalPolicy(entry))
			}
		}
		slices.Sort(texts)
		return "{" + strings.Join(texts, ",") + "}"
	case []any:
		for _, elem := range part {
			texts = append(texts, canonicalPolicy(elem))
		}
		slices.Sort(texts)
		if texts = slices.Compact(texts); len(texts) == 1 {
			return texts[0]
		}
		return "[" + strings.Join(texts, ",") + "]"
	default:
		return quotedScalar(part)
	}
}

// quotedScalar returns a JSON scalar as a quoted string, so that 1 and "1" are equal.
func quotedScalar(scalar any) string {
	text, _ := json.Marshal(scalar) // It was decoded from JSON.
	if _, quoted := scalar.(string); quoted {
		return string(text)
	}
	return `"` + string(text) + `"`
}

// contradictsJSON reports whether a JSON document in state cannot be the configured one with defaults added and lists sorted.
func contradictsJSON(want, have *value.Value) bool {
	if want.Kind() != value.StringKind || have.Kind() != value.StringKind {
		return false
	}
	x, okX := decodeJSON(want.Str())
	y, okY := decodeJSON(have.Str())
	return okX && okY && contradicts(x, y)
}

// contradicts compares two decoded JSON values. It looks only at what both documents have, since a provider drops the keys that it does not know.
func contradicts(want, have any) bool {
	switch want := want.(type) {
	case map[string]any:
		entries, _ := have.(map[string]any)
		for key, entry := range want {
			if contradicts(entry, entries[key]) {
				return true
			}
		}
		return false
	case []any:
		elems, _ := have.([]any)
		return len(elems) > 0 && len(want)*len(elems) <= maxUnpaired*maxUnpaired && slices.ContainsFunc(want, func(elem any) bool {
			return !slices.ContainsFunc(elems, func(other any) bool { return !contradicts(elem, other) })
		})
	default:
		return want != nil && want != "" && reflect.TypeOf(want) == reflect.TypeOf(have) && !strings.EqualFold(quotedScalar(want), quotedScalar(have))
	}
}
