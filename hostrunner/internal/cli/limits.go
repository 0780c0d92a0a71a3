package cli

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/plangraph/plangraph/engine/wire"
)

// limitFlag is --limit, which sets one of the engine's limits each time that it is given.
type limitFlag struct{ limits *wire.Limits }

func addLimitFlag(flags *pflag.FlagSet, limits *wire.Limits) {
	flags.Var(limitFlag{limits}, "limit", "raise or lower one of the engine's limits, as `NAME=N`")
}

func (limitFlag) String() string { return "" }
func (limitFlag) Type() string   { return "stringArray" }

func (f limitFlag) Set(text string) error {
	name, number, _ := strings.Cut(text, "=")
	most, err := strconv.ParseInt(number, 10, 64)
	if err != nil || most < 1 {
		return errors.New("give a limit's name and a whole number above 0, such as instances=500000")
	}
	var names []string
	for field, value := range reflect.ValueOf(f.limits).Elem().Fields() {
		known, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if known == strings.ReplaceAll(name, "-", "_") {
			value.SetInt(most)
			return nil
		}
		names = append(names, known)
	}
	return fmt.Errorf("the name must be one of: %s", strings.Join(names, ", "))
}
