package funcs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/ctystrings"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

func format(c *call) (*value.Value, error) { return c.formatOne(c.args) }

// formatOne formats args[1:] by args[0].
func (c *call) formatOne(args []*value.Value) (*value.Value, error) {
	spec := args[0]
	if spec.IsKnown() && !slices.ContainsFunc(args, (*value.Value).HasAfterApply) {
		parts, ok := plainParts(spec.Str(), args[1:])
		if !ok && !allWhollyKnown(args) {
			parts, ok = c.verbParts(spec.Str(), args[1:])
		}
		if ok {
			if err := c.spendOn(parts...); err != nil {
				return nil, err
			}
			return value.Concat(parts).DerivedFrom(args...), nil
		}
		if want, given := argumentsTaken(spec.Str()), len(args)-1; want != given && !allWhollyKnown(args) {
			return nil, fmt.Errorf("the format takes another number of arguments than the %d that it is given", given)
		}
	}
	if !allWhollyKnown(args) {
		result := value.Derive("format", cty.String, args...).NotNull()
		if prefix, _, found := strings.Cut(spec.Str(), "%"); found && spec.IsKnown() && c.name == "format" {
			return result.WithPrefix(ctystrings.SafeKnownPrefix(prefix)), nil
		}
		return result, nil
	}
	if err := c.spendOnVerbs(spec.Str(), args[1:]); err != nil {
		return nil, err
	}
	result, err := c.callLibrary(stdlib.FormatFunc, args...)
	if err != nil {
		return nil, err
	}
	return result.DerivedFrom(args...), nil
}

// plainParts cuts a format that has only bare verbs, such as %s, into the strings to join.
// Joined as a template is, format("%s-a", x) has the same term as "${x}-a".
func plainParts(spec string, args []*value.Value) (parts []*value.Value, ok bool) {
	for _, arg := range args {
		literal, rest, _ := strings.Cut(spec, "%")
		if arg.IsNull() || rest == "" || !writesPlainly(rest[0], arg) {
			return nil, false
		}
		text, err := value.Convert(arg, cty.String)
		if err != nil {
			return nil, false
		}
		parts, spec = append(parts, value.String(literal), text), rest[1:]
	}
	return append(parts, value.String(spec)), !strings.Contains(spec, "%")
}

// writesPlainly reports whether a verb with no flags writes a value just as a template does.
func writesPlainly(letter byte, arg *value.Value) bool {
	switch letter {
	case 's':
		return true
	case 'd': // It fails for an unknown number that is not whole.
		return arg.IsWhole() || arg.IsOffline() && arg.Type() == cty.Number
	case 'v':
		return arg.Kind() < value.TupleKind && (arg.Type() == cty.String || arg.Type() == cty.Bool)
	case 't':
		return arg.Kind() < value.TupleKind && arg.Type() == cty.Bool
	default:
		return false
	}
}

// verbParts cuts any format into the strings to join, one for each verb and for the text between them.
// So format("%s-%02d", x, 7) has the same term as "${x}-07".
func (c *call) verbParts(spec string, args []*value.Value) (parts []*value.Value, ok bool) {
	next, used, start := 0, 0, 0
	for _, at := range verb.FindAllStringSubmatchIndex(spec, -1) {
		parts, start = append(parts, value.String(spec[start:at[0]])), at[1]
		one := spec[at[0]:at[1]]
		if one == "%%" {
			parts = append(parts, value.String("%"))
			continue
		}
		if position := at[6]; position >= 0 {
			n, _ := strconv.Atoi(spec[position:at[7]])
			next, one = n-1, spec[at[0]:position-1]+spec[at[7]+1:at[1]]
		}
		if next < 0 || next >= len(args) || one == spec {
			return nil, false
		}
		text, err := c.formatVerb(one, args[next])
		if err != nil {
			return nil, false
		}
		parts, next, used = append(parts, text), next+1, max(used, next+1)
	}
	if len(parts) == 0 || used < len(args) {
		return nil, false
	}
	return append(parts, value.String(spec[start:])), true
}

// formatVerb formats one argument by a format that is one verb.
func (c *call) formatVerb(verb string, arg *value.Value) (*value.Value, error) {
	f := &Function{name: "format", signature: c.signature, style: manual, run: format}
	f.result = cty.String
	return f.Call(c.Env, []*value.Value{value.String(verb), arg})
}

// verb matches a verb's width, precision, argument number and letter.
var verb = regexp.MustCompile(`%[0#+\- ]*(\d*)(?:\.(\d*))?(?:\[(\d+)\])?(.?)`)

// argumentsTaken returns the number of the last argument that a format uses.
func argumentsTaken(spec string) int {
	next, last := 0, 0
	for _, match := range verb.FindAllStringSubmatch(spec, -1) {
		position, letter := match[3], match[4]
		if letter == "%" {
			continue
		}
		if next++; position != "" {
			next, _ = strconv.Atoi(position) // It has only digits.
		}
		last = max(last, next)
	}
	return last
}

// spendOnVerbs spends the fuel for all the text that a format can write, padding included.
func (c *call) spendOnVerbs(spec string, args []*value.Value) error {
	if err := c.Budget.Spend(int64(len(spec))); err != nil {
		return err
	}
	number := func(digits string) int64 {
		n, _ := strconv.ParseInt(digits, 10, 48) // A number that is too large gives the largest.
		return n
	}
	next := int64(0)
	for _, match := range verb.FindAllStringSubmatch(spec, -1) {
		width, precision, position, letter := match[1], match[2], match[3], match[4]
		if letter == "%" {
			continue
		}
		if position != "" {
			next = number(position) - 1
		}
		if err := c.Budget.Spend(number(width) + number(precision)); err != nil {
			return err
		}
		if next >= 0 && next < int64(len(args)) {
			if err := c.spendOnVerb(args[next], strings.ContainsAny(letter, "bdoxXeEfgG")); err != nil {
				return err
			}
		}
		next++
	}
	return nil
}

func (c *call) spendOnVerb(arg *value.Value, numeric bool) error {
	if numeric {
		n, err := c.convert(arg, cty.Number)
		if isExceeded(err) {
			return err
		} else if err == nil {
			arg = n
		}
	}
	if err := c.spendOn(arg); err != nil {
		return err
	}
	return c.spendOnCty(arg, fuelPerCtyElement)
}

func formatList(c *call) (*value.Value, error) {
	var unknowns []*value.Value
	rows := -1
	for i, arg := range c.args {
		switch {
		case !arg.LengthKnown() || !arg.IsKnown() && (i == 0 || !isSingle(arg)):
			unknowns = append(unknowns, arg)
		case !arg.IsSequence():
		case rows >= 0 && arg.Len() != rows:
			return nil, argErrorf(i, "all the lists must have the same length")
		default:
			rows = arg.Len()
		}
	}
	if len(unknowns) > 0 {
		return c.unknownFrom(c.result, unknowns...), nil
	}
	if rows < 0 {
		rows = 1
	}
	elems := make([]*value.Value, rows)
	for row := range elems {
		args := slices.Clone(c.args)
		for i, arg := range args {
			if arg.IsSequence() {
				args[i] = arg.At(row)
			}
		}
		var err error
		if elems[row], err = c.formatOne(args); err != nil {
			return nil, err
		}
	}
	return value.List(cty.String, elems), c.Budget.Spend(int64(rows))
}
