package behavior

import (
	"slices"

	"github.com/opfor/opfor/cgf"
)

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

// Level is a doctrine that a unit is running, and the state of it that the unit is in.
type Level struct {
	Doctrine *Doctrine
	State    string
}

// Levels returns a unit's doctrine, and then those that run within it as steps. Plans, and doctrines declared inside another,
// have no diagram and are left out.
func (r *Runtime) Levels(unit cgf.UnitID) (levels []Level) {
	if int(unit) >= len(r.minds) {
		return nil
	}
	stack := r.minds[unit].Stack
	for top := len(stack) - 1; top >= 0; top = stack[top].Owner - 1 {
		if d, err := r.Doctrine(stack[stack[top].Owner].Doctrine); err == nil {
			levels = append(levels, Level{d, stack[top].State})
		}
	}
	slices.Reverse(levels)
	return levels
}
