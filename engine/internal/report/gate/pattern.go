package gate

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
)

// Pattern is a glob on resource types and addresses, such as aws_db_* or module.db.*.
//
// A * stands for any text, dots included, and a ? for one character. Brackets and quotes stand for themselves.
// A key that the pattern leaves out matches every key, and a key that it gives also matches [*], which may stand for it.
type Pattern struct {
	text string
	// whole matches what the pattern matches, and start matches the beginning of any such text.
	whole, start *regexp.Regexp
}

const (
	maxPatternBytes = 500
	quoted          = `"(?:[^"\\]|\\.)*"`
	anyKey          = `(?:\[(?:\d+|\*|` + quoted + `)\])?`
)

var (
	// token matches the next part of a pattern: a key in brackets, a quoted text, or one character of a name.
	token = regexp.MustCompile(`^(?:\[(?:[\d*?]+|\*?` + quoted + `\*?|\*[^\[\]]*\*)\]|` + quoted + `|[^\[\]{}()"'\\,|^$!\s])`)
	// People used to other globs escape brackets.
	unescape  = strings.NewReplacer(`\[`, "[", `\]`, "]")
	wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")
)

// ParsePattern refuses a pattern that no type or address could match, since such a gate would never fail.
func ParsePattern(text string) (*Pattern, error) {
	if text == "" || len(text) > maxPatternBytes {
		return nil, fmt.Errorf("it must have 1 to %d bytes", maxPatternBytes)
	}
	var parts []string
	for rest := unescape.Replace(text); rest != ""; {
		next := token.FindString(rest)
		part := wildcards.Replace(regexp.QuoteMeta(next))
		switch {
		case next == "" && strings.ContainsAny(rest[:1], `[]"`):
			return nil, errors.New(`write a key as [0], ["name"] or [*]; in a shell, put the pattern in single quotes`)
		case next == "":
			return nil, fmt.Errorf("%q is in no type or address; only * and ? are wildcards, so give one pattern for each alternative", rest[:1])
		case next == ".":
			parts = append(parts, anyKey, part)
		case next[0] == '[':
			parts = append(parts, `(?:\[\*\]|`+part+`)`)
		default:
			parts = append(parts, part)
		}
		rest = rest[len(next):]
	}
	whole, err := regexp.Compile(`^` + strings.Join(parts, "") + anyKey + `$`)
	if err != nil {
		return nil, errors.New("it is not UTF-8")
	}
	return &Pattern{text, whole, regexp.MustCompile(`^(?:` + strings.Join(parts, `|$)(?:`) + `|$)$`)}, nil
}

// matches reports whether the pattern matches the type or the address of an instance, or a module around it.
// For the address of a module, whose contents are not known, it reports whether anything in it could match.
func (p *Pattern) matches(address string) bool {
	target, err := addr.ParseTarget(address)
	switch {
	case err != nil || target.Block.Mode != addr.Managed:
		return false
	case target.IsModule() && (!strings.ContainsAny(p.text, `.["`) || p.start.MatchString(address+".")):
		return true
	case !target.IsModule() && (p.whole.MatchString(target.Block.Type) || p.whole.MatchString(address)):
		return true
	}
	var module addr.ModuleInstance
	for _, call := range target.Module.Calls() {
		if module = module.Child(call.Name, call.Key); p.whole.MatchString(string(module)) {
			return true
		}
	}
	return false
}
