package tree

import (
	"strconv"
	"strings"
)

// Path leads from the root to a node, by keys, indices and names. The zero value is the root, and paths join with +.
//
// A path that goes by names still leads to the same item after others have been added, removed or moved.
type Path string

// The marks that start each step of a path.
const (
	keyMark   = '.'
	indexMark = '#'
	nameMark  = '='
)

var (
	escape   = strings.NewReplacer("%", "%25", "/", "%2F", "~", "%7E")
	unescape = strings.NewReplacer("%25", "%", "%2F", "/", "%7E", "~")
)

// Key leads on to a key's value.
func (p Path) Key(key string) Path { return p + "/" + Path(keyMark) + Path(escape.Replace(key)) }

// Index leads on to a list's item.
func (p Path) Index(i int) Path { return p + "/" + Path(indexMark) + Path(strconv.Itoa(i)) }

// Named leads on to the mapping in a list that has a name, after so many namesakes.
func (p Path) Named(name string, namesakes int) Path {
	p += "/" + Path(nameMark) + Path(escape.Replace(name))
	if namesakes > 0 {
		p += "~" + Path(strconv.Itoa(namesakes))
	}
	return p
}

// Parent returns the path without its last step.
func (p Path) Parent() Path { return p[:max(strings.LastIndexByte(string(p), '/'), 0)] }

// Last returns the key or name in the last step.
func (p Path) Last() string {
	if p == "" {
		return ""
	}
	return p[len(p.Parent()):].steps()[0].word
}

// Within reports whether the path leads to another's node, or to something in it.
func (p Path) Within(outer Path) bool {
	rest, ok := strings.CutPrefix(string(p), string(outer))
	return ok && (rest == "" || rest[0] == '/')
}

// Owner returns the path as far as its last name.
func (p Path) Owner() Path {
	for p != "" && p[len(p.Parent())+1] != nameMark {
		p = p.Parent()
	}
	return p
}

type step struct {
	mark   byte
	word   string
	number int // an index, or how many namesakes come first
}

func (p Path) steps() (steps []step) {
	for _, text := range strings.Split(string(p), "/")[1:] {
		word, number, _ := strings.Cut(text[1:], "~")
		if text[0] == indexMark {
			word, number = "", word
		}
		s := step{mark: text[0], word: unescape.Replace(word)}
		if number != "" {
			s.number, _ = strconv.Atoi(number)
		}
		steps = append(steps, s)
	}
	return steps
}

// Each calls visit for every mapping in the list at a path, with the path that leads to it by name.
func (n *Node) Each(list Path, visit func(Path, *Node)) {
	seen := make(map[string]int, len(n.Items()))
	for _, item := range n.Items() {
		if item.IsMap() {
			name := item.Get("name").String()
			visit(list.Named(name, seen[name]), item)
			seen[name]++
		}
	}
}

// At returns the node that a path leads to, or nil.
func (n *Node) At(path Path) *Node { return n.follow(path, nil) }

func (n *Node) follow(path Path, known directories) *Node {
	for _, s := range path.steps() {
		if s.mark == keyMark {
			n = n.Get(s.word)
		} else if i := known.find(n, s); i >= 0 {
			n = n.Items()[i]
		} else {
			return nil
		}
	}
	return n
}

// directories holds the indices of each name in long lists, so that an edit of every item does not search the list each time.
type directories map[*Node]map[string][]int

// find returns the index of a list's item, or -1.
func (d directories) find(n *Node, s step) int {
	const long = 32
	items := n.Items()
	if s.mark == indexMark {
		if s.number < len(items) {
			return s.number
		}
		return -1
	}
	if d != nil && d[n] == nil && len(items) > long {
		d[n] = make(map[string][]int, len(items))
		for i, item := range items {
			d.add(n, item, i)
		}
	}
	if names := d[n]; names != nil {
		if found := names[s.word]; s.number < len(found) {
			return found[s.number]
		}
		return -1
	}
	for i, item := range items {
		if item.IsMap() && item.Get("name").String() == s.word {
			if s.number--; s.number < 0 {
				return i
			}
		}
	}
	return -1
}

func (d directories) add(n, item *Node, index int) {
	if names := d[n]; names != nil && item.IsMap() {
		name := item.Get("name").String()
		names[name] = append(names[name], index)
	}
}
