package funcs

import (
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
)

// yamlMeter scans YAML before it is decoded, for the input that would make the decoder too slow or overflow its stack:
// deep nesting, merge keys, which copy mappings, and huge numbers.
type yamlMeter struct {
	budget *limit.Budget
	rest   string
	// lineStart is the length that rest had at the start of the line.
	lineStart int
	// indents holds the columns of the open block collections, and flow counts the open brackets.
	indents []int
	flow    int
	// keys holds the distinct keys so far. No merged mapping has more.
	keys map[string]bool
}

var yamlLineBreaks = strings.NewReplacer("\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\ufeff", "")

func measureYAML(text string, budget *limit.Budget) error {
	text = yamlLineBreaks.Replace(text)
	m := yamlMeter{budget: budget, rest: text, lineStart: len(text), keys: map[string]bool{}}
	// node is the column at which the latest node started, and scalar is its text.
	node, scalar := -1, ""
	for m.skipSpace(&node); m.rest != ""; m.skipSpace(&node) {
		if node < 0 {
			node = m.column()
		}
		var err error
		switch char := m.rest[0]; {
		case m.column() == 0 && (strings.HasPrefix(m.rest, "---") && m.blankAt(3)):
			node = -1
			m.advance(len("---"))
		case char == '[' || char == '{':
			m.flow++
			m.advance(1)
		case char == ']' || char == '}' || char == ',':
			if char != ',' {
				m.flow = max(m.flow-1, 0)
			}
			m.advance(1)
		case char == '-' && m.blankAt(1) || (char == '?' || char == ':') && (m.flow > 0 || m.blankAt(1)):
			m.open(node)
			if node = -1; char == ':' {
				m.keys[scalar] = true
			}
			m.advance(1)
		case char == '&' || char == '*':
			m.advance(1 + m.lengthWhile(1, isAnchorChar))
			if char == '*' && scalar == "<<" {
				err = budget.Spend(int64(len(m.keys)) / 2)
			}
		case char == '!':
			m.advance(m.lengthWhile(0, func(b byte) bool { return b > ' ' }))
		case char == '"' || char == '\'':
			scalar = m.quoted(char)
		case (char == '|' || char == '>') && m.flow == 0:
			m.skipBlockScalar()
			node = -1
		default:
			scalar = m.plain()
			err = m.checkNumber(scalar)
		}
		if m.flow > 0 {
			m.keys[scalar] = true // In braces a key needs no colon.
		}
		if err == nil {
			err = budget.Nesting.Check(int64(len(m.indents) + m.flow))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isAnchorChar(b byte) bool {
	return b == '-' || b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func (m *yamlMeter) column() int { return m.lineStart - len(m.rest) }

func (m *yamlMeter) blankAt(i int) bool { return i >= len(m.rest) || m.rest[i] <= ' ' }

func (m *yamlMeter) lengthWhile(from int, test func(byte) bool) (n int) {
	for from+n < len(m.rest) && test(m.rest[from+n]) {
		n++
	}
	return n
}

func (m *yamlMeter) advance(n int) {
	if i := strings.LastIndexByte(m.rest[:n], '\n'); i >= 0 {
		m.lineStart = len(m.rest) - i - 1
	}
	m.rest = m.rest[n:]
}

func (m *yamlMeter) skipLine() {
	m.advance(m.lengthWhile(0, func(b byte) bool { return b != '\n' }))
}

// skipSpace passes blanks and comments. A new line ends the current node and any deeper collections.
func (m *yamlMeter) skipSpace(node *int) {
	for m.rest != "" && (m.rest[0] <= ' ' || m.rest[0] == '#') {
		if m.rest[0] == '#' {
			m.skipLine()
			continue
		}
		if m.rest[0] == '\n' && m.flow == 0 {
			*node = -1
		}
		m.advance(1)
	}
	for m.flow == 0 && m.indent() > m.column() {
		m.indents = m.indents[:len(m.indents)-1]
	}
}

func (m *yamlMeter) indent() int {
	if len(m.indents) == 0 {
		return -1
	}
	return m.indents[len(m.indents)-1]
}

// open notes a block collection at a column.
func (m *yamlMeter) open(column int) {
	if m.flow == 0 && column > m.indent() {
		m.indents = append(m.indents, column)
	}
}

func (m *yamlMeter) quoted(quote byte) string {
	end := 1
	for ; end < len(m.rest) && m.rest[end] != quote; end++ {
		if m.rest[end] == '\\' && quote == '"' {
			end++
		}
	}
	text := m.rest[1:min(end, len(m.rest))]
	m.advance(min(end+1, len(m.rest)))
	return text
}

// skipBlockScalar passes a | or > and the lines that are indented under it.
func (m *yamlMeter) skipBlockScalar() {
	least, settled := max(m.indent()+1, 1), false
	if digit := strings.TrimLeft(m.rest[1:], "+-"); digit != "" && '1' <= digit[0] && digit[0] <= '9' {
		least, settled = max(m.indent(), 0)+int(digit[0]-'0'), true
	}
	for m.skipLine(); m.rest != ""; m.skipLine() {
		m.advance(m.lengthWhile(0, func(b byte) bool { return b == '\n' || b == ' ' }))
		if m.column() < least {
			return
		}
		if !settled {
			least, settled = m.column(), true
		}
	}
}

// plain passes a scalar without quotes, which may go on over lines that are indented further.
func (m *yamlMeter) plain() string {
	end := 1
	for i := 1; i < len(m.rest); i++ {
		char := m.rest[i]
		if char <= ' ' {
			continue
		}
		gap := m.rest[end:i]
		lineBreak := strings.LastIndexByte(gap, '\n')
		if char == ':' && m.blankAt(i+1) || char == '#' && gap != "" ||
			m.flow > 0 && strings.IndexByte(",?[]{}", char) >= 0 ||
			m.flow == 0 && lineBreak >= 0 && len(gap)-lineBreak-1 <= m.indent() {
			break
		}
		end = i + 1
	}
	text := m.rest[:end]
	m.advance(end)
	return text
}

func (m *yamlMeter) checkNumber(scalar string) error {
	if strings.Trim(scalar, "0123456789_.eE+-") != "" {
		return nil
	}
	if _, err := value.ParseNumber(strings.ReplaceAll(scalar, "_", ""), m.budget.Exponent); isExceeded(err) {
		return err
	}
	return nil
}
