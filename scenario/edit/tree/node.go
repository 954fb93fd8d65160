// Package tree holds a YAML file so that it can be changed and written back as its author typed it.
//
// Every byte of the file belongs to some node, so comments, order, blank lines and quoting survive, and an edit changes only
// its own lines. Nodes never change once an Editor has finished with them: an edit makes a new root that shares the rest,
// which makes undo a matter of keeping old roots, and lets other goroutines read them.
//
// Keys, merges and lone values mean what they do to package strict.
package tree

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/opfor/opfor/cgf/problem"
)

type kind uint8

const (
	null kind = iota
	scalar
	mapping
	list
)

// Node is a value, with the text that surrounds it. Its methods take nil for a value that is absent.
type Node struct {
	frame
	kind     kind
	flow     bool    // in brackets or braces
	value    string  // of a scalar
	text     string  // a scalar as typed, or the opening bracket
	children []*Node // of a mapping or a list
	closing  string  // the closing bracket with what leads up to it, or the comment lines that end a block
	alias    *Node   // the anchored node whose content this one shows
	owner    *byte   // the mark of the Editor that may still change it
}

// frame is how a node sits in its parent. It is written as lead, indentation, label, gap, the value and tail.
type frame struct {
	key    string
	lead   string  // in a block, the comment and blank lines above; in brackets, what follows the comma
	label  string  // the key and its colon, or the dash
	gap    string  // with any anchor, and with the end of the line if a block follows
	tail   string  // in a block, the rest of the line; in brackets, what precedes the comma
	anchor *string // its name; the pointer tells namesakes apart
	column int     // of the label when it was read, so that further lines can be indented along with it
	step   int     // how much deeper a block's children are
}

const mergeKey = "<<"

var (
	plain   = regexp.MustCompile(`^(?:[\pL\pN_./(+]|-[\pL\pN.])[^,:#?\[\]{}]*$`)
	nothing = regexp.MustCompile(`^(?:null|Null|NULL)$`)
	typed   = regexp.MustCompile(`^(?i:true|false|[-+.\d][-+.\d_eox]*)$`)
)

// Text returns a single value, in quotes only if it needs them.
func Text(value string) *Node {
	value = strings.ToValidUTF8(value, "\uFFFD")
	odd := strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) })
	if odd || !plain.MatchString(value) || nothing.MatchString(value) || strings.HasSuffix(value, " ") || strings.HasPrefix(value, "...") {
		return quoted(value)
	}
	return &Node{kind: scalar, value: value, text: value}
}

// Name is Text for what must stay text even if it looks like a number.
func Name(value string) *Node {
	if typed.MatchString(value) {
		return quoted(value)
	}
	return Text(value)
}

func quoted(value string) *Node { return &Node{kind: scalar, value: value, text: strconv.Quote(value)} }

// Pair is a key with its value.
type Pair struct {
	Key   string
	Value *Node
}

// Map returns a mapping on one line, without the pairs that have no value.
func Map(pairs ...Pair) *Node { return collect(mapping, true, pairs) }

// Block returns a mapping with a line for each key that has a value.
func Block(pairs ...Pair) *Node { return collect(mapping, false, pairs) }

// List returns a list: on one line if its items are single values, and otherwise with a dash for each.
func List(items ...*Node) *Node {
	pairs := make([]Pair, len(items))
	for i, item := range items {
		pairs[i].Value = item
	}
	return collect(list, !slices.ContainsFunc(items, (*Node).IsMap), pairs)
}

func collect(kind kind, flow bool, pairs []Pair) *Node {
	n := &Node{kind: kind}
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return p.Value == nil })
	if flow || len(pairs) == 0 {
		n.bracket()
	}
	for i, pair := range pairs {
		n.children = append(n.children, n.seated(pair.Value, pair.Key, i))
	}
	return n
}

// IsMap reports whether the node has keys.
func (n *Node) IsMap() bool { return n != nil && n.kind == mapping }

// IsList reports whether the node is written as a list.
func (n *Node) IsList() bool { return n != nil && n.kind == list }

func (n *Node) block() bool { return n.kind >= mapping && !n.flow && n.alias == nil }

// String returns a single value, or nothing for any other node.
func (n *Node) String() string {
	if n == nil || n.kind != scalar {
		return ""
	}
	return strings.TrimSpace(n.value)
}

// Items returns a list's items, which the caller must not change. A single value is a list of one.
func (n *Node) Items() []*Node {
	switch {
	case n == nil || n.kind == null:
		return nil
	case n.kind == list:
		return n.children
	}
	return []*Node{n}
}

// Keys returns the keys that a mapping gives itself, as they are written.
func (n *Node) Keys() (keys []string) {
	if n.IsMap() {
		for _, child := range n.children {
			keys = append(keys, child.key)
		}
	}
	return keys
}

// Get returns a key's value, or nil.
func (n *Node) Get(key string) *Node {
	if value := n.lookUp(key); value != nil && value.kind != null {
		return value
	}
	return nil
}

// Has reports whether a mapping has a key, even with no value.
func (n *Node) Has(key string) bool { return n.lookUp(key) != nil }

func (n *Node) lookUp(key string) *Node {
	if !n.IsMap() {
		return nil
	}
	if i := n.index(key); i >= 0 {
		return n.children[i]
	}
	return n.merged(key)
}

// index finds one of a mapping's own keys.
func (n *Node) index(key string) int {
	return slices.IndexFunc(n.children, func(child *Node) bool { return sameKey(child.key, key) })
}

func sameKey(a, b string) bool {
	if a == b {
		return true
	}
	// Most keys are small letters and differ in the first, which saves folding them.
	if a != "" && b != "" && a[0] != b[0] && min(a[0], b[0]) >= 'a' && max(a[0], b[0]) <= 'z' {
		return false
	}
	return problem.Fold(a) == problem.Fold(b)
}

func (n *Node) merged(key string) *Node {
	for _, child := range n.children {
		if child.key != mergeKey {
			continue
		}
		for _, base := range child.Items() {
			if value := base.lookUp(key); value != nil {
				return value
			}
		}
	}
	return nil
}

// Equal reports whether two nodes say the same, however they are laid out.
func (n *Node) Equal(other *Node) bool {
	if n == other || n == nil || other == nil {
		return n == other
	}
	return n.kind == other.kind && n.String() == other.String() &&
		slices.EqualFunc(n.children, other.children, func(a, b *Node) bool { return a.key == b.key && a.Equal(b) })
}

// Inline returns the value as it would be written on one line.
func (n *Node) Inline() string {
	if n == nil {
		return ""
	}
	var w writer
	w.value(n.folded(), 0, 0)
	return w.String()
}
