package funcs

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// pattern is a compiled regular expression, with what it costs to run.
type pattern struct {
	*regexp.Regexp
	// size is about the number of its instructions. To match is linear in that and in the text.
	size int64
}

// cost returns the fuel for searching that many bytes of text. In most patterns few instructions are live at once.
func (p *pattern) cost(read int64) int64 {
	const overhead, instructionsPerFuel = 12, 16
	return product(overhead+p.size, read) / instructionsPerFuel
}

// compile reads the regular expression in argument i, and pays for one search of text.
func (c *call) compile(i int, source, text string) (*pattern, error) {
	key := []*value.Value{value.String(source)}
	p, ok := c.patterns.get("", key)
	if !ok {
		var err error
		if p, err = c.newPattern(source); err != nil {
			return nil, &ArgError{i, err}
		}
		c.patterns.put("", key, p)
	}
	return p, c.Budget.Spend(p.cost(int64(len(text))))
}

func (c *call) newPattern(source string) (*pattern, error) {
	// One Unicode class is hundreds of ranges.
	const fuelPerByte, fuelPerClass = 8, 1024
	classes := strings.Count(source, `\p`) + strings.Count(source, `\P`)
	if err := c.Budget.Spend(product(len(source), fuelPerByte) + product(classes, fuelPerClass)); err != nil {
		return nil, err
	}
	if err := c.Budget.Nesting.Check(groupDepth(source)); err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, c.libraryError(err)
	}
	size := programSize(tree)
	if err := c.Budget.Spend(product(size, fuelPerByte)); err != nil {
		return nil, err
	}
	compiled, err := regexp.Compile(source)
	if err != nil {
		return nil, c.libraryError(err)
	}
	return &pattern{compiled, size}, nil
}

// groupDepth returns how deeply a pattern's groups are nested. The compiler recurses over them.
func groupDepth(source string) (deepest int64) {
	depth, inClass := int64(0), false
	for i := 0; i < len(source); i++ {
		switch char := source[i]; {
		case char == '\\':
			i++
		case char == '[' || char == ']':
			inClass = char == '['
		case char == '(' && !inClass:
			depth++
			deepest = max(deepest, depth)
		case char == ')' && !inClass:
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

func programSize(tree *syntax.Regexp) int64 {
	size := int64(1)
	if tree.Op == syntax.OpLiteral {
		size = int64(len(tree.Rune))
	}
	for _, sub := range tree.Sub {
		size += programSize(sub)
	}
	if tree.Op == syntax.OpRepeat {
		return product(size, int64(max(tree.Min, tree.Max, 1)))
	}
	return size
}

// findAll returns the positions of every match in text and of its groups.
func (c *call) findAll(p *pattern, text string) ([][]int, error) {
	const shortText = 256
	if len(text) > shortText {
		if err := c.spendOnRescans(p, text); err != nil {
			return nil, err
		}
	}
	matches := p.FindAllStringSubmatchIndex(text, -1)
	return matches, c.Budget.Spend(product(len(matches), 1+p.NumSubexp()))
}

// spendOnRescans spends the fuel for finding all matches, by running the search over a reader that counts bytes. Each
// search may read to the end of the text before it returns a short match, so the total can be quadratic.
func (c *call) spendOnRescans(p *pattern, text string) error {
	// A search that starts one character early sees the context that ^ and \b need.
	later, err := regexp.Compile(`(?s:.)(?:` + p.String() + `)`)
	if err != nil {
		later = p.Regexp // The pattern ends inside \Q.
	}
	for search, start := p.Regexp, 0; start < len(text); search = later {
		reader := strings.NewReader(text[start:])
		match := search.FindReaderIndex(reader)
		read := int64(len(text) - start - reader.Len())
		if err := c.Budget.Spend(int64(1+p.NumSubexp()) + p.cost(read)); err != nil || match == nil {
			return err
		}
		_, last := utf8.DecodeLastRuneInString(text[:start+match[1]])
		if advance := match[1] - last; advance > 0 || search != later {
			start += advance
		} else {
			_, first := utf8.DecodeRuneInString(text[start:])
			start += first
		}
	}
	return nil
}

// matchType returns the type of one match: a string, a tuple of groups, or an object of named groups.
func (p *pattern) matchType() (cty.Type, error) {
	names := p.SubexpNames()[1:]
	attrs := map[string]cty.Type{}
	for _, name := range names {
		attrs[name] = cty.String
	}
	switch _, unnamed := attrs[""]; {
	case len(names) == 0:
		return cty.String, nil
	case !unnamed:
		return cty.Object(attrs), nil
	case len(attrs) == 1:
		return cty.Tuple(slices.Repeat([]cty.Type{cty.String}, len(names))), nil
	default:
		return cty.NilType, argErrorf(0, "either all groups must have names or none")
	}
}

func (p *pattern) matchValue(text string, match []int) *value.Value {
	groups := make([]*value.Value, len(match)/2)
	for i := range groups {
		if start := match[2*i]; start < 0 {
			groups[i] = value.Null(cty.String)
		} else {
			groups[i] = value.String(text[start:match[2*i+1]])
		}
	}
	names := p.SubexpNames()[1:]
	if len(names) == 0 {
		return groups[0]
	}
	if names[0] == "" {
		return value.Tuple(groups[1:])
	}
	attrs := make(map[string]*value.Value, len(names))
	for i, name := range names {
		attrs[name] = groups[i+1]
	}
	return value.Object(attrs)
}

// matching returns the body of regex, or of regexall. The pattern alone gives the type of an unknown result.
func matching(all bool) body {
	return func(c *call) (*value.Value, error) {
		if !c.args[0].IsKnown() {
			return c.derived(), nil
		}
		text := c.str(1)
		p, err := c.compile(0, c.str(0), text)
		if err != nil {
			return nil, err
		}
		ty, err := p.matchType()
		switch {
		case err != nil:
			return nil, err
		case !c.args[1].IsKnown() && all:
			return c.derived().Typed(cty.List(ty)), nil
		case !c.args[1].IsKnown():
			return c.derived().Typed(ty).NotNull(), nil
		case all:
			return c.allMatches(p, ty, text)
		}
		match := p.FindStringSubmatchIndex(text)
		if match == nil {
			return nil, errors.New("the pattern does not match the string")
		}
		return p.matchValue(text, match).DerivedFrom(c.args...), nil
	}
}

func (c *call) allMatches(p *pattern, ty cty.Type, text string) (*value.Value, error) {
	matches, err := c.findAll(p, text)
	if err != nil {
		return nil, err
	}
	elems := make([]*value.Value, len(matches))
	for i, match := range matches {
		elems[i] = p.matchValue(text, match)
	}
	return value.List(ty, elems).DerivedFrom(c.args...), nil
}

func (c *call) replacePattern(text, source, replacement string) (*value.Value, error) {
	p, err := c.compile(1, source, text)
	if err != nil {
		return nil, err
	}
	matches, err := c.findAll(p, text)
	if err != nil {
		return nil, err
	}
	// Each $ may stand for the whole match, and the matches together are no longer than the text.
	most := product(len(matches), len(replacement)) + product(strings.Count(replacement, "$"), len(text))
	if err := c.spendBytes(most); err != nil {
		return nil, err
	}
	var out []byte
	end := 0
	for _, match := range matches {
		out = p.ExpandString(append(out, text[end:match[0]]...), replacement, text, match)
		end = match[1]
	}
	return value.String(string(out) + text[end:]), nil
}
