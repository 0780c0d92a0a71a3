package value

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

func kindMismatch(from, to Kind) error {
	return fmt.Errorf("%s is required, not %s", to.describe(), from.describe())
}

func typeMismatch(from, to cty.Type) error {
	if !kindConverts(kindOf(from), kindOf(to)) {
		return kindMismatch(kindOf(from), kindOf(to))
	}
	return fmt.Errorf("a value of type %s is required", to.FriendlyNameForConstraint())
}

// pathError is an error in a part of a value.
type pathError struct {
	path string
	err  error
}

func (e *pathError) Error() string {
	return "at " + strings.TrimPrefix(e.path, ".") + ", " + e.err.Error()
}

func (e *pathError) Unwrap() error { return e.err }

func within(key string, err error) error {
	if inner := (*pathError)(nil); errors.As(err, &inner) {
		return &pathError{key + inner.path, inner.err}
	}
	return &pathError{key, err}
}

func (c converter) atElement(v *Value, i int, err error) error {
	switch {
	case !v.IsMapping():
		return within(fmt.Sprintf("[%d]", i), err)
	case c.secret:
		return within("[...]", err)
	default:
		return within(fmt.Sprintf("[%.80q]", v.body.keys[i]), err)
	}
}

// Describe names the kind of a value for a message, such as "a list".
func Describe(v *Value) string {
	switch v.kind {
	case NullKind:
		return "null"
	case UnknownKind:
		return kindOf(v.body.ty).describe()
	default:
		return v.kind.describe()
	}
}

func (k Kind) describe() string {
	return [...]string{"null", "an unknown value", "a bool", "a number", "a string", "a tuple", "a list", "a set", "an object", "a map"}[k]
}
