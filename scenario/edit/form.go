package edit

import (
	"github.com/opfor/opfor/scenario/edit/tree"
)

// Form is a mapping whose keys can be read and set one by one, even while it is written as a lone value, as in "move: RP 1".
type Form struct {
	Path  tree.Path
	Short string // the key that a lone value is for, if any
}

// Get returns a key's value in a document, or nil.
func (f Form) Get(root *tree.Node, key string) *tree.Node {
	n := root.At(f.Path)
	if !n.IsMap() && key == f.Short {
		return n
	}
	return n.Get(key)
}

// Fill sets keys of a form, and removes those with no value, as one edit.
func (d *Document) Fill(f Form, pairs ...tree.Pair) {
	if !d.Has(f.Path.Owner()) {
		return
	}
	d.change(func(e *tree.Editor) {
		for _, pair := range pairs {
			f.fill(e, pair.Key, pair.Value)
		}
	})
}

func (f Form) fill(e *tree.Editor, key string, value *tree.Node) {
	// A step of a plan that is a bare word, such as "dismount", becomes a key.
	for _, step := range []tree.Path{f.Path, f.Path.Parent()} {
		if word := e.At(step).String(); word != "" && step.Parent().Last() == "plan" && value != nil {
			e.Set(step, tree.Block(pair(word, tree.Map())))
		}
	}
	n := e.At(f.Path)
	lone := n != nil && !n.IsMap()
	switch {
	case key == f.Short && value != nil && !value.IsMap() && len(n.Keys()) == 0:
		e.Set(f.Path, value)
	case key == f.Short && lone:
		e.Set(f.Path, tree.Map())
	case lone && value == nil:
	case lone && f.Short != "":
		e.Set(f.Path, tree.Map(pair(f.Short, n), pair(key, value)))
	default:
		set(e, f.Path.Key(key), value)
	}
}
