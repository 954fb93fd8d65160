package behavior

import "strings"

// Node is a state of a doctrine's diagram.
type Node struct {
	Name, Source string // the source is FILE:LINE
	Initial      bool
	Runs         string // the doctrine that it runs as a step, if any
	Trigger      string // what starts it, if it is a reaction
	Exits        []Exit
}

// Exit is a transition out of a state.
type Exit struct {
	When string
	To   string // a state, or finish, fail or resume
}

// Diagram returns the doctrine's states in the order written, for drawing.
func (d *Doctrine) Diagram() []Node {
	m := d.machines[0]
	nodes := make([]Node, len(m.states))
	for i, s := range m.states {
		nodes[i] = Node{Name: s.name, Source: s.source, Initial: s == m.initial}
		if s.step != nil {
			nodes[i].Runs = s.step.doctrine
		}
		if s.trigger != nil {
			nodes[i].Trigger = s.trigger.label
		}
		for _, r := range s.rules() {
			if r.to != "" {
				nodes[i].Exits = append(nodes[i].Exits, Exit{When: r.label, To: r.to})
			}
		}
	}
	return nodes
}

// Outermost returns the state of the unit's own doctrine, without those of the steps within it.
func (s Status) Outermost() string {
	state, _, _ := strings.Cut(s.State, "/")
	return state
}
