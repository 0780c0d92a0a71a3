package facts

import (
	"regexp"
	"sync"
)

// Pattern is a regular expression in a facts file. The zero value stands for none.
type Pattern struct {
	source string
	// whole and part are compiled on first use, since a plan uses few of a provider's patterns.
	whole, part func() *regexp.Regexp
}

// UnmarshalText takes the expression as valid. A file's shape is checked before the file is decoded.
func (p *Pattern) UnmarshalText(text []byte) error {
	source := string(text)
	*p = Pattern{
		source: source,
		whole: sync.OnceValue(func() *regexp.Regexp {
			longest := regexp.MustCompile(source)
			longest.Longest()
			return longest
		}),
		part: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) }),
	}
	return nil
}

// String returns the expression as it is written.
func (p Pattern) String() string { return p.source }

// Equal reports whether two patterns are written alike.
func (p Pattern) Equal(other Pattern) bool { return p.source == other.source }

// Matches reports whether the pattern matches the whole of s.
func (p Pattern) Matches(s string) bool {
	if p.source == "" {
		return s == ""
	}
	at := p.whole().FindStringIndex(s)
	return at != nil && at[0] == 0 && at[1] == len(s)
}

// Mention is a value that was found inside a longer text.
type Mention struct {
	Value string
	// Places holds what the text says about where the value's object is, by the provider's setting: "project", "region".
	Places map[string]string
}

// maxMentions bounds the values that are taken from one text.
const maxMentions = 32

// Mentions returns the values in s. In each match, the first group without a name is the value, and the named groups are its places.
func (p Pattern) Mentions(s string) []Mention {
	if p.source == "" {
		return nil
	}
	var mentions []Mention
	for _, groups := range p.part().FindAllStringSubmatch(s, maxMentions) {
		m := Mention{Places: map[string]string{}}
		for i, name := range p.part().SubexpNames()[1:] {
			if name != "" {
				m.Places[name] = groups[i+1]
			} else if m.Value == "" {
				m.Value = groups[i+1]
			}
		}
		mentions = append(mentions, m)
	}
	return mentions
}

// Condition maps each of some routes to the pattern that its value must match. See [Relation] for routes.
// An argument that is not set has its default, or else the empty text.
type Condition map[string]Pattern
