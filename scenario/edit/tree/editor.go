package tree

import (
	"slices"
	"strings"

	"github.com/opfor/opfor/cgf/problem"
)

// Editor makes a changed copy of a file. Whatever a path needs and lacks is added on the way: a key, a list round a lone
// value, or an item with the name.
type Editor struct {
	file  File
	ranks map[string]int
	mark  *byte
	known directories
}

// Edit starts a change. A new key goes before the first of a higher rank, or else last; ranks go by folded key.
func (f File) Edit(ranks map[string]int) *Editor {
	return &Editor{file: f, ranks: ranks, mark: new(byte), known: directories{}}
}

// File returns the file as it now stands. Further edits do not change it.
func (e *Editor) File() File {
	if e.mark = new(byte); e.file.aliases {
		e.file.Root = e.file.Root.relinked(map[string]*Node{})
	}
	return e.file
}

// At returns the node that a path now leads to, or nil. It is good until the next edit.
func (e *Editor) At(path Path) *Node { return e.file.Root.follow(path, e.known) }

// chain is the nodes from the root down to one, all of which the editor may change.
type chain []*Node

func (c chain) last() *Node { return c[len(c)-1] }

// own returns a chain's last node's child, as a copy that the editor may change.
func (e *Editor) own(c chain, i int) *Node {
	parent := c.last()
	child := parent.children[i]
	if child.owner != e.mark {
		names := e.known[child]
		delete(e.known, child)
		if child = child.clone(); child.alias != nil {
			parent.writeOut(child)
		}
		if child.owner, parent.children[i] = e.mark, child; names != nil {
			e.known[child] = names
		}
	}
	return child
}

// open returns the chain to the collection at a path, which it makes one of a kind.
func (e *Editor) open(path Path, want kind) chain {
	if e.file.Root.owner != e.mark {
		e.file.Root = e.file.Root.clone()
		e.file.Root.owner = e.mark
	}
	c := chain{e.file.Root}
	steps := path.steps()
	for i, s := range steps {
		kind := want
		if i+1 < len(steps) {
			kind = steps[i+1].needs()
		}
		at := e.find(c.last(), s)
		if at < 0 {
			at = e.supply(c, s, kind)
		}
		if old := c.last().children[at]; old.kind != kind {
			fresh := Map()
			if kind == list {
				fresh = List(old.withoutAnchors().Items()...)
			}
			e.replace(c, at, fresh)
		}
		c = append(c, e.own(c, at))
	}
	if n := c.last(); n.flow && n.text == "" {
		n.bracket()
	}
	return c
}

func (s step) needs() kind {
	if s.mark == keyMark {
		return mapping
	}
	return list
}

func (e *Editor) find(n *Node, s step) int {
	if s.mark == keyMark {
		return n.index(s.word)
	}
	return e.known.find(n, s)
}

// supply adds the child that a step leads to, and returns its index.
func (e *Editor) supply(c chain, s step, kind kind) int {
	value := collect(kind, true, nil)
	if s.mark == nameMark {
		value = Map(Pair{"name", Name(s.word)})
	} else if inherited := c.last().merged(s.word); s.mark == keyMark && inherited != nil {
		value = inherited.withoutAnchors()
	}
	return e.add(c, s, value)
}

// add puts a value where a new key or item goes, and returns its index.
func (e *Editor) add(c chain, s step, value *Node) int {
	n := c.last()
	if s.mark != keyMark {
		e.insert(c, len(n.children), "", value)
		return len(n.children) - 1
	}
	rank := e.ranks[problem.Fold(s.word)]
	at := min(1, len(n.children))
	for at < len(n.children) && e.ranks[problem.Fold(n.children[at].key)] <= rank {
		at++
	}
	e.insert(c, at, s.word, value)
	return at
}

// Set gives a path a value.
func (e *Editor) Set(path Path, value *Node) {
	if e.At(path).Equal(value) {
		return
	}
	s := path[len(path.Parent()):].steps()[0]
	if s.mark == indexMark && s.number == 0 && !e.At(path.Parent()).IsList() && e.At(path) != nil && !value.IsList() {
		e.Set(path.Parent(), value) // a lone value stays one
		return
	}
	c := e.open(path.Parent(), s.needs())
	if i := e.find(c.last(), s); i >= 0 {
		e.replace(c, i, value)
	} else {
		e.add(c, s, value)
	}
	if len(c) > 1 && sameKey(s.word, "name") {
		delete(e.known, c[len(c)-2])
	}
}

func (e *Editor) replace(c chain, i int, value *Node) {
	n := c.last()
	if value.block() {
		c.makeRoom()
	}
	old := n.children[i]
	child := n.seated(value, old.key, i)
	child.frame = old.frame
	if old.kind == scalar && child.kind == scalar && old.alias == nil && old.text[0] != '|' && old.text[0] != '>' {
		if old.text[0] == '\'' && !strings.Contains(quoted(child.value).text, `\`) {
			child.text = "'" + strings.ReplaceAll(child.value, "'", "''") + "'"
		} else if old.text[0] == '"' && Name(old.value).text == old.value { // quoted by choice
			child.text = quoted(child.value).text
		}
	} else if !old.flow || !child.flow || old.alias != nil || child.text == "" {
		n.lay(child, old.remark())
	}
	if n.children[i] = child; n.kind == list {
		delete(e.known, n)
	}
}

// makeRoom turns the last collection into a block so that it can hold one, and any round it on the same line. Brackets that
// span lines are their author's choice, and stay.
func (c chain) makeRoom() {
	first := slices.IndexFunc(c, func(n *Node) bool { return n.flow })
	if first <= 0 {
		return
	}
	var w writer
	if w.value(c[first], 0, 0); w.line > 0 {
		return
	}
	// From the inside out, and in place, since the chain holds the nodes themselves.
	for i := len(c) - 1; i >= first; i-- {
		inner := -1
		if i+1 < len(c) {
			inner = slices.Index(c[i].children, c[i+1])
		}
		if c[i].unfold(); inner >= 0 {
			c[i+1].frame, c[i].children[inner] = c[i].children[inner].frame, c[i+1]
		}
	}
	if n := c[first]; len(n.children) == 0 && c[first-1].kind == list {
		n.gap, n.tail = " ", ""
	} else {
		c[first-1].lay(n, n.remark())
	}
}

// Insert puts an item into a list, before an index or past the end. One from Take keeps its comments.
func (e *Editor) Insert(path Path, index int, item *Node) {
	c := e.open(path, list)
	e.insert(c, min(index, len(c.last().children)), "", item)
}

// Append puts an item at the end of a list.
func (e *Editor) Append(path Path, item *Node) { e.Insert(path, len(e.At(path).Items()), item) }

func (e *Editor) insert(c chain, at int, key string, value *Node) {
	n := c.last()
	if value.block() || n.kind == list && len(n.children) == 0 && value.kind == mapping {
		c.makeRoom()
	}
	child := n.seated(value, key, at)
	if !n.flow && n.kind == list && value.label == "-" {
		child.frame = value.frame
	}
	if len(n.children) > 0 {
		neighbour := n.children[min(at, len(n.children)-1)]
		switch {
		case n.flow && strings.Contains(neighbour.lead, "\n"):
			child.lead = neighbour.lead[strings.LastIndexByte(neighbour.lead, '\n'):]
		case n.flow && at == 0:
			child.lead = neighbour.lead
			n.children[0] = neighbour.clone()
			n.children[0].lead = " "
		case !n.flow && at > 0 && value.kind >= mapping && strings.HasPrefix(neighbour.lead, "\n") && (n.kind == list || len(c) == 1):
			child.lead = "\n" + child.lead
		}
	}
	if n.children = slices.Insert(n.children, at, child); at == len(n.children)-1 {
		e.known.add(n, child, at)
	} else {
		delete(e.known, n)
	}
	e.file.aliases = e.file.aliases || value.hasAlias()
}

func (n *Node) hasAlias() bool {
	return n.alias != nil || slices.ContainsFunc(n.children, (*Node).hasAlias)
}

// Take removes the items at some paths, none within another, and returns them with the comments just above each.
func (e *Editor) Take(paths ...Path) []*Node {
	items := make([]*Node, len(paths))
	for i, path := range paths {
		c := e.open(path, mapping)
		item := c.last()
		items[i] = item.clone()
		if !c[len(c)-2].flow {
			cut := strings.LastIndex("\n"+item.lead, "\n\n") + 1
			item.lead, items[i].lead = item.lead[:cut], item.lead[cut:]
		}
		item.closing = ""
	}
	e.Remove(paths...)
	return items
}

// Remove takes out keys and items. Comments on lines of their own above them stay.
func (e *Editor) Remove(paths ...Path) {
	// All are found first, since removing one changes the paths of its namesakes and of those after it.
	doomed := map[*Node]map[int]bool{}
	var parents []chain
	for _, path := range paths {
		s := path[len(path.Parent()):].steps()[0]
		if e.At(path) == nil && (s.mark != keyMark || !e.At(path.Parent()).Has(s.word)) {
			continue
		}
		if s.mark == keyMark && e.At(path.Parent()).merged(s.word) != nil {
			e.Set(path, &Node{text: "null"}) // or the merged value would show through
			continue
		}
		c := e.open(path.Parent(), s.needs())
		if doomed[c.last()] == nil {
			doomed[c.last()], parents = map[int]bool{}, append(parents, c)
		}
		doomed[c.last()][e.find(c.last(), s)] = true
	}
	slices.SortStableFunc(parents, func(a, b chain) int { return len(b) - len(a) })
	for _, c := range parents {
		c.drop(doomed[c.last()])
		delete(e.known, c.last())
	}
}

// drop removes the last node's children at some indices.
func (c chain) drop(indices map[int]bool) {
	n := c.last()
	var kept []*Node
	var comments strings.Builder
	for i, child := range n.children {
		if indices[i] {
			if strings.Contains(child.lead, "#") {
				comments.WriteString(child.lead)
			}
			if _, below, _ := strings.Cut(child.tail, "\n"); !n.flow {
				comments.WriteString(below)
			}
			if child.block() {
				comments.WriteString(child.closing)
			}
			continue
		}
		if first := n.flow && len(kept) == 0 && i > 0 && !strings.Contains(child.lead, "#"); first || comments.Len() > 0 {
			if child = child.clone(); first && comments.Len() == 0 {
				child.lead = n.children[0].lead
			}
			child.lead = comments.String() + child.lead
			comments.Reset()
		}
		kept = append(kept, child)
	}
	n.children = kept
	switch {
	case len(kept) > 0:
		n.closing = comments.String() + n.closing
	case n.flow:
		n.bracket()
	default:
		below := comments.String() + n.closing
		if n.bracket(); len(c) > 1 {
			c[len(c)-2].lay(n, n.remark()+below)
		}
	}
}
