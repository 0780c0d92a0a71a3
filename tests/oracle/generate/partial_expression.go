package generate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// scope writes the expressions of one place in a module. The name of each expression is its path from the block, so an
// edit of one part leaves the others as they were.
type scope struct {
	*folder
	// nearby has the expressions that only this place can use, such as each.key or the id of an earlier resource.
	nearby map[valueKind][]string
}

// with returns the scope with more expressions in it.
func (s scope) with(more map[valueKind][]string) scope {
	nearby := map[valueKind][]string{}
	maps.Copy(nearby, s.nearby)
	for kind, expressions := range more {
		nearby[kind] = slices.Concat(nearby[kind], expressions)
	}
	return scope{s.folder, nearby}
}

var (
	placeholder         = regexp.MustCompile(`<([=$]?)([a-z]+)\d?>`)
	interpolatedLiteral = regexp.MustCompile(`\$\{"([a-z]*)"\}`)
	instanceReference   = regexp.MustCompile(`\b(each|count)\.`)
)

// expression returns an expression of a kind. The larger depth is, the smaller the expression.
func (s scope) expression(kind valueKind, name string, depth int) string {
	text := s.source(kind, name, depth)
	for i, probability := range []float64{0.4, 0.12} {
		if wrapper := fmt.Sprint(name, " wrapper", i); depth < 2 && s.has(wrapper, probability/float64(1+2*depth), 0.15) {
			text = s.fill(choose(s.sided, wrapper+" form", 0.04, wrappers[kind]...), wrapper, depth, text)
		}
	}
	if !instanceReference.MatchString(text) && s.has(name+" local", 0.08, 0.3) {
		return s.local(name, text)
	}
	return text
}

func (s scope) source(kind valueKind, name string, depth int) string {
	if nearby := s.nearby[kind]; len(nearby) > 0 && s.has(name+" nearby", 0.45, 0.03) {
		return pick(s.dice, name+" which nearby", nearby...)
	}
	switch {
	case depth < 2 && s.has(name+" derived", 0.5/float64(1+depth), 0.03):
		return s.fill(choose(s.sided, name+" form", 0.03, sources[kind]...), name, depth, "")
	case depth < 2 && s.nearby != nil && s.chance(name+" shared", 0.15):
		shared := s.path + "shared " + string(kind)
		return s.local(shared, scope{folder: s.folder}.expression(kind, shared, 0))
	case s.has(name+" literal", 0.15, 0.1):
		return s.literal(kind, name)
	default:
		return s.variable(kind, name)
	}
}

// fill writes out one spelling of a form.
func (s scope) fill(f form, name string, depth int, wrapped string) string {
	text := placeholder.ReplaceAllStringFunc(choose(s.sided, name+" spelling", 0.3, f...), func(found string) string {
		match := placeholder.FindStringSubmatch(found)
		switch kind, part := valueKind(match[2]), name+" "+found; {
		case found == "<it>":
			return wrapped
		case match[1] == "=":
			return s.literal(kind, part)
		case match[1] == "$":
			return s.variable(kind, part)
		default:
			return s.expression(kind, part, depth+1)
		}
	})
	return interpolatedLiteral.ReplaceAllString(text, "$1")
}

func (s scope) variable(kind valueKind, name string) string {
	fitting := slices.DeleteFunc(slices.Clone(inputs), func(v input) bool { return v.kind != kind })
	chosen := choose(s.sided, name+" variable", 0.04, fitting...)
	s.used[chosen.name] = true
	return "var." + chosen.name
}

func (f *folder) literal(kind valueKind, name string) string {
	const edit = 0.25
	members := func(write func(word string) string) string {
		var parts []string
		for _, word := range words {
			if f.has(name+" has "+word, 0.4, edit/2) {
				parts = append(parts, write(word))
			}
		}
		if len(parts) > 1 && f.has(name+" reversed", 0.2, edit) {
			slices.Reverse(parts)
		}
		return strings.Join(parts, ", ")
	}
	object := func(word, of string) string {
		return fmt.Sprintf(`{ name = %s, open = %s, note = "", ports = %s }`, word, f.literal(aBool, of+" open"), f.literal(aList, of+" ports"))
	}
	switch kind {
	case aString:
		return fmt.Sprintf("%q", choose(f.sided, name+" word", edit, words...))
	case aBool:
		return choose(f.sided, name+" bool", edit, "true", "false")
	case aNumber:
		return choose(f.sided, name+" number", 2*edit, "1", "0", "2", "3")
	case aList:
		return "[" + members(func(word string) string { return `"` + word + `"` }) + "]"
	case aSet:
		return "toset(" + f.literal(aList, name) + ")"
	case aMap:
		return "{ " + members(func(word string) string { return word + " = " + f.literal(aString, name+" "+word) }) + " }"
	case anObject:
		return object(f.literal(aString, name), name)
	case objectMap:
		return "{ " + members(func(word string) string { return word + " = " + f.literal(anObject, name+" "+word) }) + " }"
	default:
		return "[" + members(func(word string) string { return object(`"`+word+`"`, name+" "+word) }) + "]"
	}
}
