package interp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

var durations = map[string]time.Duration{
	"time.Millisecond": time.Millisecond, "time.Second": time.Second, "time.Minute": time.Minute, "time.Hour": time.Hour,
}

// stringFuncs models the functions of strings alone. The arguments are padded with "".
var stringFuncs = map[string]func(a, b, c string) Value{
	"strings.ToLower":    func(a, _, _ string) Value { return strings.ToLower(a) },
	"strings.ToUpper":    func(a, _, _ string) Value { return strings.ToUpper(a) },
	"strings.TrimSpace":  func(a, _, _ string) Value { return strings.TrimSpace(a) },
	"strings.TrimPrefix": func(a, b, _ string) Value { return strings.TrimPrefix(a, b) },
	"strings.TrimSuffix": func(a, b, _ string) Value { return strings.TrimSuffix(a, b) },
	"strings.HasPrefix":  func(a, b, _ string) Value { return strings.HasPrefix(a, b) },
	"strings.HasSuffix":  func(a, b, _ string) Value { return strings.HasSuffix(a, b) },
	"strings.Contains":   func(a, b, _ string) Value { return strings.Contains(a, b) },
	"strings.EqualFold":  func(a, b, _ string) Value { return strings.EqualFold(a, b) },
	"strings.ReplaceAll": func(a, b, c string) Value { return strings.ReplaceAll(a, b, c) },
	"strings.Split": func(a, b, _ string) Value {
		list := &Slice{}
		for part := range strings.SplitSeq(a, b) {
			list.Elements = append(list.Elements, part)
		}
		return list
	},
	// The provider is taken to run with an empty environment, so that no beta feature is switched on.
	"os.Getenv":    func(_, _, _ string) Value { return "" },
	"os.LookupEnv": func(_, _, _ string) Value { return Tuple{"", false} },
}

// isStandard reports whether a function, as "PACKAGE.Name", belongs to the standard library.
func isStandard(name string) bool {
	dot := strings.LastIndex(name, ".")
	return dot > 0 && !strings.Contains(name[:dot], ".")
}

// library models the functions of the standard library that schemas are commonly built with.
func (in *Interp) library(name string, args Args) (Value, bool) {
	if f := stringFuncs[name]; f != nil && len(args) <= 3 {
		var texts [3]string
		for i, arg := range args {
			text, ok := arg.(string)
			if !ok && arg != nil {
				return nil, false
			}
			texts[i] = text
		}
		return f(texts[0], texts[1], texts[2]), true
	}
	first := args.At(0)
	switch strings.TrimPrefix(name, "golang.org/x/exp/") {
	case "fmt.Sprintf":
		for i, arg := range args {
			if method, ok := in.Member(arg, "String"); ok {
				args[i] = in.Call(method)
			}
		}
		if format, ok := first.(string); ok && !slices.ContainsFunc(args, func(v Value) bool { return !isConstant(v) }) {
			return fmt.Sprintf(format, convert(args[1:], func(v Value) any { return v })...), true
		}
	case "strconv.Itoa":
		if n, ok := first.(int64); ok {
			return strconv.FormatInt(n, 10), true
		}
	case "strings.Join":
		list, separator := AsSlice(first), args.At(1)
		if !list.Partial && isConstant(separator) && !slices.ContainsFunc(list.Elements, func(v Value) bool { return !isConstant(v) }) {
			return strings.Join(convert(list.Elements, func(v Value) string { return fmt.Sprint(v) }), fmt.Sprint(separator)), true
		}
	case "unique.Make", "slices.Clone", "time.Duration":
		return first, true
	case "sync.OnceValue":
		var result Value
		done := false
		return Native(func(Args) Value {
			if !done {
				done, result = true, Unknown()
				in.Run(startFuel, func() { result = in.Call(first) })
			}
			return result
		}), true
	case "maps.Clone":
		return in.copyMap(in.newMap(), first), true
	case "maps.Copy":
		if to, ok := first.(*Map); ok {
			in.copyMap(to, args.At(1))
			return nil, true
		}
	case "slices.Concat":
		all := &Slice{}
		for _, arg := range args {
			all.Elements, all.Partial = append(all.Elements, AsSlice(arg).Elements...), all.Partial || AsSlice(arg).Partial
		}
		return all, true
	case "slices.Contains":
		found := Not(knownIf(!AsSlice(first).Partial))
		for _, element := range AsSlice(first).Elements {
			found = Or(found, equal(element, args.At(1)))
		}
		return found, true
	}
	return nil, false
}

func convert[T any](values []Value, f func(Value) T) []T {
	converted := make([]T, len(values))
	for i, v := range values {
		converted[i] = f(v)
	}
	return converted
}

func (in *Interp) copyMap(to *Map, from Value) *Map {
	m, ok := from.(*Map)
	if !ok {
		to.Partial = to.Partial || from != nil
		return to
	}
	for _, key := range m.Keys {
		in.setEntry(to, key, m.Entries[key])
	}
	to.Partial, to.Escaped = to.Partial || m.Partial, to.Escaped || m.Escaped
	return to
}
