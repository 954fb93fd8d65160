package tree

import (
	"slices"
	"strings"
)

const indentation = 2

func (n *Node) clone() *Node {
	c := *n
	c.children, c.owner = slices.Clone(n.children), nil
	return &c
}

// bracket makes a collection one that is written in brackets or braces.
func (n *Node) bracket() {
	n.flow, n.text, n.closing = true, "[", "]"
	if n.kind == mapping {
		n.text, n.closing = "{", "}"
	}
}

// folded returns a copy that fits on one line.
func (n *Node) folded() *Node {
	c := n.clone()
	switch {
	case n.alias != nil:
	case n.kind == null:
		c.text = "null"
	case n.kind == scalar:
		if n.text == "" || n.text[0] != '"' && n.text[0] != '\'' || strings.Contains(n.text, "\n") {
			c.text = Text(n.value).text
		}
	default:
		c.bracket()
		for i, child := range n.children {
			c.children[i] = c.seated(child.folded(), child.key, i)
		}
	}
	return c
}

// unfold turns a collection in brackets into a block. Its own frame is then to be laid again.
func (n *Node) unfold() {
	n.flow, n.text, n.closing = false, "", ""
	for i, child := range n.children {
		n.children[i] = n.seated(child, child.key, i)
	}
}

// seated returns a copy of a value, framed afresh as the collection's child at an index.
func (n *Node) seated(value *Node, key string, index int) *Node {
	var child *Node
	if n.flow && (!value.flow || value.alias != nil) {
		child = value.folded()
	} else {
		child = value.clone()
	}
	child.frame = frame{key: key, anchor: value.anchor, column: value.column}
	if n.flow && index > 0 {
		child.lead = " "
	}
	n.lay(child, "\n")
	return child
}

// lay writes the label, gap and tail that a child needs for what it now holds. The remark ends its first line.
func (n *Node) lay(child *Node, remark string) {
	switch {
	case n.kind == mapping && child.key == mergeKey:
		child.label = mergeKey + ":"
	case n.kind == mapping && !strings.HasSuffix(child.label, ":"):
		child.label = Text(child.key).text + ":"
	case n.kind == list && !n.flow:
		child.label = "-"
	}
	if child.flow && child.text == "" && child.alias == nil {
		child.bracket() // a lone pair, which needs no braces only within brackets
	}
	child.gap, child.tail, child.step = "", "", indentation
	if child.anchor != nil {
		child.gap = " &" + *child.anchor
	}
	switch {
	case n.flow && n.kind == list:
		child.gap = (child.gap + " ")[1:]
	case n.flow:
		child.gap += " "
	case !child.block():
		child.gap, child.tail = child.gap+" ", remark
	case n.kind == mapping || child.anchor != nil || remark != "\n" && child.children[0].tail != "\n":
		child.gap += remark
	default:
		child.gap = " "
		if remark != "\n" {
			child.children[0] = child.children[0].clone()
			child.children[0].tail = remark
		}
	}
}

// remark returns the comment that ends a node's first line, with the end of the line.
func (f *frame) remark() string {
	for _, text := range []string{f.gap, f.tail} {
		if i := strings.IndexByte(text, '#'); i >= 0 {
			return " " + strings.TrimRight(text[i:], " \t")
		}
	}
	return "\n"
}

// withoutAnchors returns the node itself if nothing in it has an anchor, and otherwise a copy in which nothing has.
func (n *Node) withoutAnchors() *Node {
	bare := n
	for i, child := range n.children {
		if stripped := child.withoutAnchors(); stripped != child {
			if bare == n {
				bare = n.clone()
			}
			bare.children[i] = stripped
		}
	}
	if n.anchor != nil {
		bare = bare.clone()
		bare.anchor, bare.gap = nil, strings.Replace(n.gap, "&"+*n.anchor, "", 1)
	}
	return bare
}

// show makes an alias show its target's content.
func (n *Node) show(target *Node) {
	frame := n.frame
	*n = *target.withoutAnchors()
	n.frame, n.alias, n.owner = frame, target, nil
}

// writeOut turns a child that is an alias into a copy of what it stands for.
func (n *Node) writeOut(child *Node) {
	child.alias = nil
	if n.flow || child.kind <= scalar {
		*child = *child.folded()
	}
	n.lay(child, child.remark())
}

// relinked points each alias at what its anchor now holds, and writes out those whose anchors no longer come before them.
func (n *Node) relinked(anchors map[string]*Node) *Node {
	linked := n
	for i, child := range n.children {
		fresh := child
		if child.alias == nil {
			fresh = child.relinked(anchors)
		} else if target := anchors[*child.alias.anchor]; target != child.alias {
			if fresh = child.clone(); target != nil && target.anchor == child.alias.anchor {
				fresh.show(target)
			} else {
				n.writeOut(fresh)
				fresh = fresh.relinked(anchors)
			}
		}
		if fresh != child {
			if linked == n {
				linked = n.clone()
			}
			linked.children[i] = fresh
		}
	}
	if n.anchor != nil {
		anchors[*n.anchor] = linked
	}
	return linked
}

// Copy returns a node to put in a second place: it has no anchors, and leaves behind the comments above it.
func (n *Node) Copy() *Node {
	c := n.withoutAnchors().clone()
	c.lead = ""
	return c
}
