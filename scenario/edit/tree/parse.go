package tree

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
)

const (
	byteOrderMark = "\uFEFF"
	blanks        = " \t\r\n"
)

// Parse reads a file whose top value has keys. Its error is a problem.Problem.
func Parse(name string, data []byte) (File, error) {
	top, err := strict.Parse(name, data)
	if err != nil {
		return File{}, err
	}
	if top.Kind != yaml.MappingNode {
		return File{}, problem.Problem{File: name, Line: top.Line, Message: "this is not a scenario, which has keys such as name, terrain and sides"}
	}

	var f File
	text := string(data)
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(data, []byte(mark)) {
			f.encoding = unicode.UTF16(order, unicode.IgnoreBOM)
			text, _ = f.encoding.NewDecoder().String(text) // it has just been parsed
		}
	}
	if ends := strings.Count(text, "\n"); ends > 0 && ends == strings.Count(text, "\r\n") {
		f.crlf, text = true, strings.ReplaceAll(text, "\r\n", "\n")
	}
	if f.unended = !strings.HasSuffix(text, "\n"); f.unended {
		text += "\n"
	}

	s := scanner{text: text, anchored: map[*yaml.Node]*Node{}}
	f.Root = &Node{}
	s.prologue()
	s.value(top, f.Root, 0, -1)
	if s.lost != nil {
		return File{}, problem.Problem{
			File: name, Line: s.lost.Line,
			Message: "the editor cannot keep this way of writing YAML; write plain key: value lines, with ordinary line ends",
		}
	}
	f.before, f.after, f.aliases = f.Root.gap, text[s.at:], len(s.anchored) > 0
	f.Root.step-- // it was measured from column -1
	return f, nil
}

// scanner shares a text out among nodes. The YAML library has parsed it already, so the scanner knows what comes next, and
// only has to find where that ends.
type scanner struct {
	text     string
	at       int
	anchored map[*yaml.Node]*Node
	lost     *yaml.Node // the first that was not where it should be
}

func (s *scanner) peek() byte {
	if s.at < len(s.text) {
		return s.text[s.at]
	}
	return 0
}

func (s *scanner) skipTo(ends string) {
	for s.at < len(s.text) && strings.IndexByte(ends, s.text[s.at]) < 0 {
		s.at++
	}
}

// skipSpace passes blanks and comments.
func (s *scanner) skipSpace() {
	for {
		switch s.peek() {
		case ' ', '\t', '\r', '\n':
			s.at++
		case '#':
			s.skipTo("\n")
		default:
			return
		}
	}
}

func (s *scanner) expect(c byte, y *yaml.Node) {
	if s.skipSpace(); s.peek() == c {
		s.at++
	} else if s.lost == nil {
		s.lost = y
	}
}

// lineStart returns where the current line begins, after any byte-order mark.
func (s *scanner) lineStart() int {
	start := strings.LastIndexByte(s.text[:s.at], '\n') + 1
	if start == 0 && strings.HasPrefix(s.text, byteOrderMark) {
		return len(byteOrderMark)
	}
	return start
}

func (s *scanner) prologue() {
	s.at = s.lineStart()
	for s.skipSpace(); s.peek() == '%'; s.skipSpace() {
		s.skipTo("\n")
	}
	if strings.HasPrefix(s.text[s.at:], "---") {
		s.at += len("---")
	}
}

// skipProperties passes a node's anchor and tag.
func (s *scanner) skipProperties(y *yaml.Node) {
	for _, has := range []bool{y.Anchor != "", y.Style&yaml.TaggedStyle != 0} {
		if has {
			s.skipSpace()
			s.skipTo(blanks + ",]}")
		}
	}
}

// value reads a node's gap, which starts at from, and its content. The column is that of its label.
func (s *scanner) value(y *yaml.Node, n *Node, from, column int) {
	s.skipProperties(y)
	if y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0 {
		n.gap = s.text[from:s.at]
	} else if n.flow = y.Style&yaml.FlowStyle != 0; n.flow || y.Kind == yaml.ScalarNode || y.Kind == yaml.AliasNode {
		s.skipSpace()
		n.gap = s.text[from:s.at]
		s.inline(y, n)
	} else {
		s.block(y, n, from, column)
	}
	if y.Anchor != "" {
		n.anchor, s.anchored[y] = new(y.Anchor), n
	}
}

func kindOf(y *yaml.Node) kind {
	switch {
	case y.Kind == yaml.MappingNode:
		return mapping
	case y.Kind == yaml.SequenceNode:
		return list
	case y.Tag == "!!null":
		return null
	}
	return scalar
}

// inline reads an alias, a scalar or a collection in brackets.
func (s *scanner) inline(y *yaml.Node, n *Node) {
	start := s.at
	switch n.kind = kindOf(y); y.Kind {
	case yaml.AliasNode:
		s.expect('*', y)
		s.at = min(s.at+len(y.Value), len(s.text))
		if target := s.anchored[y.Alias]; target != nil {
			n.show(target)
		} else if s.lost == nil {
			s.lost = y
		}
	case yaml.ScalarNode:
		s.skipScalar(y)
		n.value, n.text = y.Value, s.text[start:s.at]
	default:
		s.brackets(y, n)
	}
}

func (s *scanner) skipScalar(y *yaml.Node) {
	if y.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 {
		quote := s.peek()
		for s.at++; s.at < len(s.text); s.at++ {
			if c := s.peek(); quote == '"' && c == '\\' || quote == '\'' && strings.HasPrefix(s.text[s.at:], "''") {
				s.at++
			} else if c == quote {
				break
			}
		}
		s.at = min(s.at, len(s.text))
		s.expect(quote, y)
		return
	}
	if y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		s.skipTo("\n")
	}
	// With no quotes there are no escapes, so the text differs from the value only in its blanks.
	for word := range strings.FieldsFuncSeq(y.Value, func(r rune) bool { return strings.ContainsRune(blanks, r) }) {
		rest, ok := strings.CutPrefix(strings.TrimLeft(s.text[s.at:], blanks), word)
		if !ok && s.lost == nil {
			s.lost = y
		}
		s.at = len(s.text) - len(rest)
	}
}

// entries reads a collection's children. The scanner is at each one's label when begin is called, and past its value for end.
func (s *scanner) entries(y *yaml.Node, n *Node, begin, end func(child *Node)) {
	for i := 0; i < len(y.Content) && s.lost == nil; i++ {
		child := &Node{}
		begin(child)
		start := s.at
		if n.kind == mapping {
			s.key(y.Content[i], child, n.flow)
			i++
		} else if !n.flow {
			s.expect('-', y.Content[i])
		}
		child.label = s.text[start:s.at]
		s.value(y.Content[i], child, s.at, child.column)
		end(child)
		n.children = append(n.children, child)
	}
}

func (s *scanner) key(y *yaml.Node, child *Node, flow bool) {
	if y.Kind != yaml.ScalarNode || y.Anchor != "" {
		s.lost = y
		return
	}
	s.skipProperties(y)
	s.skipSpace()
	s.skipScalar(y)
	child.key = y.Value
	end := s.at
	if s.skipSpace(); flow && s.peek() != ':' {
		s.at = end
	} else {
		s.expect(':', y)
	}
}

func (s *scanner) brackets(y *yaml.Node, n *Node) {
	// A lone pair in a list needs no braces.
	bare := n.kind == mapping && s.peek() != '{'
	if !bare {
		n.bracket()
		s.expect(n.text[0], y)
	}
	s.entries(y, n, func(child *Node) {
		if start := s.at; len(n.children) > 0 {
			s.skipSpace()
			n.children[len(n.children)-1].tail = s.text[start:s.at]
			s.expect(',', y)
		}
		start := s.at
		s.skipSpace()
		child.lead = s.text[start:s.at]
	}, func(*Node) {})
	if start := s.at; !bare {
		if s.skipSpace(); s.peek() == ',' {
			s.at++
		}
		s.expect(n.closing[0], y)
		n.closing = s.text[start:s.at]
	}
}

func (s *scanner) block(y *yaml.Node, n *Node, from, outer int) {
	n.kind = kindOf(y)
	s.skipSpace()
	column := s.at - s.lineStart()
	n.step = column - outer
	// The gap ends with its line, unless the first child is on that line too.
	if end := strings.IndexByte(s.text[from:s.at], '\n'); outer < 0 {
		s.at = s.lineStart()
	} else if end >= 0 && y.Anchor == "" {
		s.at = from + end + 1
	} else if end >= 0 {
		s.at = s.lineStart()
	}
	n.gap = s.text[from:s.at]
	s.entries(y, n, func(child *Node) {
		start := s.at
		s.skipSpace()
		child.lead, child.column = s.text[start:max(s.lineStart(), start)], column
		if s.at-s.lineStart() != column {
			s.lost = y
		}
	}, func(child *Node) {
		if start := s.at; !child.block() {
			s.skipTo("\n")
			s.at = min(s.at+1, len(s.text))
			child.tail = s.text[start:s.at]
		}
	})
}
