package funcs

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/wire"
)

// mapText returns the body that applies f to one string.
func mapText(f func(string) string) body {
	return func(c *call) (*value.Value, error) { return value.String(f(c.str(0))), nil }
}

// editText returns the body that applies f to two strings.
func editText(f func(a, b string) string) body {
	return func(c *call) (*value.Value, error) { return value.String(f(c.str(0), c.str(1))), nil }
}

// testText returns the body that asks f about two strings.
func testText(f func(a, b string) bool) body {
	return func(c *call) (*value.Value, error) { return value.Bool(f(c.str(0), c.str(1))), nil }
}

// stringLength counts grapheme clusters.
func stringLength(c *call) (*value.Value, error) {
	text := c.args[0]
	if err := c.spendOn(text); err != nil {
		return nil, err
	}
	if !strings.ContainsFunc(text.Str(), func(r rune) bool { return r >= utf8.RuneSelf || r == '\r' }) {
		return value.Int(int64(len(text.Str()))).DerivedFrom(text), nil
	}
	n, err := c.callLibrary(stdlib.StrlenFunc, text)
	if err != nil {
		return nil, err
	}
	return n.DerivedFrom(text), nil
}

func startsWith(c *call) (*value.Value, error) {
	text, prefix := c.args[0], c.args[1]
	// Of an unknown, Str is the part that is known.
	found := strings.HasPrefix(text.Str(), prefix.Str())
	ruledOut := len(text.Str()) >= len(prefix.Str()) || text.IsOffline() && !strings.HasPrefix(prefix.Str(), text.Str())
	if prefix.IsKnown() && (text.IsKnown() || found || ruledOut) {
		return value.Bool(found).DerivedFrom(c.args...), c.spendOn(prefix)
	}
	return c.derived(), nil
}

func join(c *call) (*value.Value, error) {
	separator, lists := c.args[0], c.args[1:]
	if !allKnown(c.args) {
		return c.derived(), nil
	}
	var parts []*value.Value
	size := int64(0)
	for _, list := range lists {
		for _, elem := range list.Elements() {
			parts, size = append(parts, separator, elem), size+separator.Size()+elem.Size()
		}
	}
	if err := c.spendBytes(size); err != nil {
		return nil, err
	}
	if len(parts) == 0 {
		return value.String(""), nil
	}
	switch parts = parts[1:]; {
	case len(parts) == 1 && !parts[0].IsNull() && (!parts[0].IsAfterApply() || parts[0].Str() == ""):
		// join("", x[*].id) is an old way to write one(x[*].id), so it keeps the element's identity.
		return refinedIfUnknown(parts[0]), nil
	case slices.ContainsFunc(parts, (*value.Value).IsAfterApply):
		return c.derived(), nil
	case slices.ContainsFunc(parts, (*value.Value).IsNull):
		return nil, argErrorf(1, "a null element cannot be joined")
	default:
		return value.Concat(parts), nil
	}
}

func refinedIfUnknown(v *value.Value) *value.Value {
	if v.IsKnown() {
		return v
	}
	return refined(v)
}

func trim(c *call) (*value.Value, error) {
	// Each character that is cut is looked for among all that may be.
	if err := c.Budget.Spend(product(len(c.str(0)), len(c.str(1))) / (bytesPerFuel * bytesPerFuel)); err != nil {
		return nil, err
	}
	return value.String(strings.Trim(c.str(0), c.str(1))), nil
}

func split(c *call) (*value.Value, error) {
	if err := c.Budget.Spend(int64(strings.Count(c.str(1), c.str(0)))); err != nil {
		return nil, err
	}
	return stringList(strings.Split(c.str(1), c.str(0))), nil
}

func indent(c *call) (*value.Value, error) {
	width, err := c.whole(0)
	if err != nil {
		return nil, err
	}
	if width < 0 {
		return nil, argErrorf(0, "the number of spaces must not be negative")
	}
	if err := c.spendBytes(product(width, int64(strings.Count(c.str(1), "\n")+1))); err != nil {
		return nil, err
	}
	return value.String(strings.ReplaceAll(c.str(1), "\n", "\n"+strings.Repeat(" ", int(width)))), nil
}

func replace(c *call) (*value.Value, error) {
	text, old, replacement := c.str(0), c.str(1), c.str(2)
	if len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
		return c.replacePattern(text, old[1:len(old)-1], replacement)
	}
	if err := c.spendBytes(product(strings.Count(text, old), len(replacement))); err != nil {
		return nil, err
	}
	return value.String(strings.ReplaceAll(text, old, replacement)), nil
}

func timeCompare(c *call) (*value.Value, error) {
	var times [2]time.Time
	for i := range times {
		var err error
		if times[i], err = time.Parse(time.RFC3339, c.str(i)); err != nil {
			return nil, argErrorf(i, "%s is not an RFC 3339 timestamp", c.quote(i))
		}
	}
	return value.Int(int64(times[0].Compare(times[1]))), nil
}

// impure is the body of the functions that the real tools put off until the apply.
func impure(c *call) (*value.Value, error) {
	c.impureCalls++
	result := c.offline(value.Int(c.impureCalls)).NonEmpty()
	if !c.Applied {
		source := value.AfterApply(value.Source{Kind: wire.InputOther, Name: c.name + "()"})
		result = value.Derive(c.name, cty.String, source, value.Int(c.impureCalls)).NotNull()
	}
	return result.DerivedFrom(c.args...), nil
}

func planTimestamp(c *call) (*value.Value, error) {
	return c.offline(value.Bool(c.Applied)).NonEmpty(), nil
}

// notComputed is the body of a function whose result plangraph cannot have.
func notComputed(c *call) (*value.Value, error) { return c.offline(c.args...).NotNull(), nil }
