package tree

import (
	"strings"

	"golang.org/x/text/encoding"
)

// File is a tree, with what it takes to write it back as it came. With only a Root, it is written as UTF-8.
type File struct {
	Root *Node

	before, after string            // the text round the root, such as a byte-order mark
	crlf          bool              // every line ended so
	unended       bool              // the last line had no end
	encoding      encoding.Encoding // nil for UTF-8
	aliases       bool
}

// Text returns the file in UTF-8.
func (f File) Text() string { return f.Trace(nil) }

// Trace is Text, and also gives visit the first and last line of each value, children before their parents.
func (f File) Trace(visit func(n *Node, first, last int)) string {
	w := writer{visit: visit, line: 1}
	w.put(f.before, 0)
	w.value(f.Root, f.Root.step, 0)
	w.put(f.after, 0)
	text := w.String()
	if f.unended {
		text = strings.TrimSuffix(text, "\n")
	}
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// Bytes returns the file in its own encoding.
func (f File) Bytes() ([]byte, error) {
	if f.encoding != nil {
		return f.encoding.NewEncoder().Bytes([]byte(f.Text()))
	}
	return []byte(f.Text()), nil
}

type writer struct {
	strings.Builder
	visit   func(n *Node, first, last int)
	line    int
	midLine bool
}

// put writes text, with each line that it starts indented by so much more than it was.
func (w *writer) put(text string, shift int) {
	for line := range strings.Lines(text) {
		if shift != 0 && !w.midLine && strings.TrimRight(line, "\r\n") != "" {
			rest := strings.TrimLeft(line, " ")
			line = strings.Repeat(" ", max(len(line)-len(rest)+shift, 0)) + rest
		}
		w.WriteString(line)
		if w.midLine = line[len(line)-1] != '\n' && line != byteOrderMark; line[len(line)-1] == '\n' {
			w.line++
		}
	}
}

// value writes a node without its frame. A block's labels go at the column.
func (w *writer) value(n *Node, column, shift int) {
	switch {
	case n.alias != nil:
		w.put("*"+*n.alias.anchor, shift)
	case n.block():
		for _, child := range n.children {
			shift = column - child.column
			w.put(child.lead, shift)
			if !w.midLine {
				w.WriteString(strings.Repeat(" ", column))
				w.midLine = true
			}
			deeper := column + child.step
			if !strings.HasSuffix(child.gap, "\n") {
				deeper = column + len(child.label) + len(child.gap)
			}
			w.child(child, deeper, shift)
		}
		w.put(n.closing, shift)
	default:
		w.put(n.text, shift)
		for i, child := range n.children {
			if i > 0 {
				w.put(",", shift)
			}
			w.put(child.lead, shift)
			w.child(child, column, shift)
		}
		w.put(n.closing, shift)
	}
}

func (w *writer) child(n *Node, column, shift int) {
	first := w.line
	w.put(n.label, shift)
	w.put(n.gap, shift)
	w.value(n, column, shift)
	if last := w.line; w.visit != nil {
		if n.block() {
			last--
		}
		w.visit(n, first, last)
	}
	w.put(n.tail, shift)
}
