package quickjson

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth bounds the recursion. A deeper document is left to encoding/json.
const maxDepth = 100

// scanner reads the tokens of a document, and checks them.
type scanner struct {
	text      []byte
	at, depth int
	// gaveUp says that the text is invalid or unusual. The scanner is then at its end, so that every loop stops.
	gaveUp bool
}

// require gives up unless ok.
func (s *scanner) require(ok bool) {
	if !ok {
		s.gaveUp, s.at = true, len(s.text)
	}
}

// finished reports whether the whole text was read.
func (s *scanner) finished() bool {
	s.peek()
	s.require(s.at == len(s.text))
	return !s.gaveUp
}

// peek skips white space, and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if b := s.text[s.at]; b > ' ' || b != ' ' && b != '\n' && b != '\t' && b != '\r' {
			return b
		}
	}
	return 0
}

func (s *scanner) take(symbol byte) bool {
	if s.peek() != symbol {
		return false
	}
	s.at++
	return true
}

// open reads an opening bracket, and reports whether an element comes before closer.
func (s *scanner) open(closer byte) bool {
	s.at++
	s.depth++
	if s.require(!s.gaveUp && s.depth <= maxDepth); s.take(closer) {
		s.depth--
		return false
	}
	return !s.gaveUp
}

// next reads the comma or closer after an element, and reports whether another follows.
func (s *scanner) next(closer byte) bool {
	if s.take(',') {
		return true
	}
	s.require(s.take(closer))
	s.depth--
	return false
}

// skip reads a value, and returns its text.
func (s *scanner) skip() []byte {
	first := s.peek()
	start := s.at
	switch first {
	case '"':
		s.quoted()
	case '[':
		for more := s.open(']'); more; more = s.next(']') {
			s.skip()
		}
	case '{':
		for more := s.open('}'); more; more = s.next('}') {
			s.quoted()
			s.require(s.take(':'))
			s.skip()
		}
	default:
		s.scalar()
	}
	return s.text[start:s.at]
}

// scalar reads a number, true, false or null.
func (s *scanner) scalar() {
	end, onlyDigits := s.at, true
	for ; end < len(s.text); end++ {
		b := s.text[end]
		if b <= ' ' || b == ',' || b == ']' || b == '}' {
			break
		}
		onlyDigits = onlyDigits && '0' <= b && b <= '9'
	}
	word := s.text[s.at:end]
	s.at = end
	isInteger := onlyDigits && (len(word) == 1 || len(word) > 1 && word[0] != '0')
	s.require(isInteger || string(word) == "true" || string(word) == "false" || string(word) == "null" || json.Valid(word))
}

// quoted reads a string, and returns it with its quotes. verbatim says that it is ASCII with no escapes.
func (s *scanner) quoted() (quoted []byte, verbatim bool) {
	s.require(s.peek() == '"')
	text, start := s.text, s.at
	end, verbatim := endOfUsual(text, start+1)
	for end < len(text) && text[end] == '\\' {
		_, length := escapeAt(text, end)
		if length == 0 {
			break
		}
		end, _ = endOfUsual(text, end+length)
		verbatim = false
	}
	if end >= len(text) || text[end] != '"' {
		s.require(false)
		return nil, false
	}
	s.at = end + 1
	return text[start:s.at], verbatim
}

// endOfUsual passes over the inside of a string, as far as any escape but that of a quote. Most bytes of a document go through
// its loop, which is several times faster in WebAssembly for calling nothing.
func endOfUsual(text []byte, at int) (end int, verbatim bool) {
	var seen byte
	for ; at < len(text); at++ {
		b := text[at]
		if b == '\\' && at+1 < len(text) && text[at+1] == '"' {
			at, b = at+1, utf8.RuneSelf
		} else if b == '"' || b == '\\' || b < ' ' {
			break
		}
		seen |= b
	}
	return at, seen < utf8.RuneSelf
}

// escapeAt returns the character and the length of the escape that starts at an offset. The length of an invalid one is 0.
func escapeAt(text []byte, at int) (rune, int) {
	const unicodeLength = len(`\u0000`)
	switch {
	case at+1 == len(text):
	case text[at+1] != 'u':
		if i := strings.IndexByte(`"\/bfnrt`, text[at+1]); i >= 0 {
			return rune("\"\\/\b\f\n\r\t"[i]), 2
		}
	case at+unicodeLength <= len(text):
		if code, err := strconv.ParseUint(string(text[at+2:at+unicodeLength]), 16, 16); err == nil {
			return rune(code), unicodeLength
		}
	}
	return 0, 0
}

// unquoted reads a string, and returns its content, which may be a part of the text.
func (s *scanner) unquoted() []byte {
	quoted, verbatim := s.quoted()
	if verbatim {
		return quoted[1 : len(quoted)-1]
	}
	content, err := Unquote(quoted)
	s.require(err == nil)
	return content
}

// key reads the key of a member, and the colon after it.
func (s *scanner) key() []byte {
	key := s.unquoted()
	s.require(s.take(':'))
	return key
}

// Unquote returns the content of a JSON string, in new memory. That is never nil.
func Unquote(quoted []byte) ([]byte, error) {
	if last := len(quoted) - 1; last > 0 && quoted[0] == '"' && quoted[last] == '"' {
		if content := unescape(quoted[1:last]); content != nil && utf8.Valid(content) {
			return content, nil
		}
	}
	var content string
	err := json.Unmarshal(quoted, &content)
	return append([]byte{}, content...), err
}

// unescape returns nil if the text is not the inside of a string, or has half of a surrogate pair.
func unescape(text []byte) []byte {
	content, written := make([]byte, len(text)), 0
	for at := 0; at < len(text); {
		switch b := text[at]; {
		case b < ' ' || b == '"':
			return nil
		case b != '\\':
			content[written] = b
			at, written = at+1, written+1
		case at+1 < len(text) && text[at+1] == '"': // A document inside a string has one every few bytes.
			content[written] = '"'
			at, written = at+2, written+1
		default:
			r, length := escapeAt(text, at)
			if length == 0 || r >= utf8.RuneSelf && utf16.IsSurrogate(r) {
				return nil
			}
			at, written = at+length, written+utf8.EncodeRune(content[written:], r)
		}
	}
	return content[:written]
}
