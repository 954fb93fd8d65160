package strict

import (
	"iter"

	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/cgf/problem"
)

// Follow returns what an alias stands for, or else the node itself.
func Follow(n *yaml.Node) *yaml.Node {
	if n != nil && n.Alias != nil {
		return n.Alias
	}
	return n
}

func absent(n *yaml.Node) bool { return n == nil || Follow(n).Tag == "!!null" }

// Pairs yields a mapping's keys and values: first its own, then those that "<<" merges in and it does not replace.
func Pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		content := written(mapping)
		for i := 0; i < len(content); i += 2 {
			if !yield(Follow(content[i]), Follow(content[i+1])) {
				return
			}
		}
	}
}

// written returns a mapping's keys and values by turns, with its merges written out.
func written(mapping *yaml.Node) []*yaml.Node {
	if mapping = Follow(mapping); mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	var bases []*yaml.Node
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Tag == "!!merge" {
			bases = append(bases, Items(mapping.Content[i+1])...)
		}
	}
	if bases == nil {
		return mapping.Content
	}
	var content []*yaml.Node
	seen := map[string]bool{}
	for i := 0; i < len(mapping.Content); i += 2 {
		if key := mapping.Content[i]; key.Tag != "!!merge" {
			content = append(content, key, mapping.Content[i+1])
			seen[problem.Fold(key.Value)] = true
		}
	}
	for _, base := range bases {
		for key, value := range Pairs(base) {
			if name := problem.Fold(key.Value); !seen[name] {
				content = append(content, key, value)
				seen[name] = true
			}
		}
	}
	return content
}

// Items returns a list's items. A single value is a list of one.
func Items(n *yaml.Node) []*yaml.Node {
	switch n = Follow(n); {
	case absent(n):
		return nil
	case n.Kind == yaml.SequenceNode:
		return n.Content
	}
	return []*yaml.Node{n}
}

// Origin, embedded in a struct, tells where the struct was written.
type Origin struct {
	Node *yaml.Node
	// Flawed says that one of its own keys has been reported as wrong, so that what seems to be missing may not be.
	Flawed bool
}

func (o *Origin) origin() *Origin { return o }

func (o Origin) find(name string) (key, value *yaml.Node) {
	name = problem.Fold(name)
	for key, value := range Pairs(o.Node) {
		if !absent(value) && problem.Fold(key.Value) == name {
			return key, value
		}
	}
	return nil, nil
}

// Value returns what was given for a key, or nil.
func (o Origin) Value(key string) *yaml.Node {
	_, value := o.find(key)
	return value
}

// Has reports whether a key was given, even if wrongly.
func (o Origin) Has(key string) bool { return o.Value(key) != nil }

// Line returns the line at which the struct starts.
func (o Origin) Line() int {
	if o.Node == nil {
		return 0
	}
	return o.Node.Line
}

// LineOf returns the line of a key, or the struct's own if the key was not given.
func (o Origin) LineOf(name string) int {
	if key, _ := o.find(name); key != nil {
		return key.Line
	}
	return o.Line()
}

// Text is a single value whose meaning is settled later, such as a name that refers to something else.
type Text struct {
	Value string // empty if not given
	Line  int
}

// Later is a value that is kept as written, until it is known what to decode it into or over. T gives its shape.
type Later[T any] struct{ Origin }

func (*Later[T]) keepAsWritten() {}
