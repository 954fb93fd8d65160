package rti

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// A mode is the order and the transport of an attribute or an interaction.
type mode uint8

const (
	timestamped mode = 1 << iota
	bestEffort
)

// set returns the mode with one bit on or off.
func (m mode) set(bit mode, on bool) mode {
	if on {
		return m | bit
	}
	return m &^ bit
}

// The transports' handles count from 1. Over a stream, best effort means that it may be dropped for a slow federate.
var transportNames = []string{"HLAreliable", "HLAbestEffort"}

func (m mode) transport() handle {
	if m&bestEffort != 0 {
		return 2
	}
	return 1
}

// A member is an attribute or a parameter. Its handle is the declaring class's in the upper half,
// and in the lower its slot: its place in that class's members, and in every subclass's.
type member struct {
	handle handle
	name   string
	mode   mode
}

const (
	slotBits   = 16
	maxMembers = 1024
	// privilege is the slot of HLAprivilegeToDeleteObject.
	privilege = 0
)

// A class is an object class or an interaction class. It does not change once made.
type class struct {
	handle     handle
	name       string // dotted, from the root
	parent     *class
	members    []member // the inherited first
	dimensions []handle
	mode       mode   // of an interaction
	undefined  string // the exception for a member that it lacks
}

// is reports whether c is the given class or a subclass of it.
func (c *class) is(ancestor *class) bool {
	for c != nil && c != ancestor {
		c = c.parent
	}
	return c != nil
}

func (c *class) slotNamed(name string) int {
	return slices.IndexFunc(c.members, func(m member) bool { return m.name == name })
}

func (c *class) slot(h handle) (int, error) {
	slot := int(h & (1<<slotBits - 1))
	if slot >= len(c.members) || c.members[slot].handle != h {
		return 0, refuse(c.undefined, "%s has no member with handle %#x", c.name, h)
	}
	return slot, nil
}

// slots returns the slots of a set of members, or of all if there is no set.
func (c *class) slots(set *wire.HandleSet) ([]int, error) {
	if set == nil {
		return c.slotsWhere(func(int) bool { return true }), nil
	}
	var slots []int
	for _, h := range handlesIn(set) {
		slot, err := c.slot(h)
		if err != nil {
			return nil, err
		}
		slots = append(slots, slot)
	}
	return slots, nil
}

func (c *class) slotsWhere(keep func(slot int) bool) []int {
	var slots []int
	for slot := range c.members {
		if keep(slot) {
			slots = append(slots, slot)
		}
	}
	return slots
}

func (c *class) set(slots []int) *wire.HandleSet {
	set := &wire.HandleSet{}
	for _, slot := range slots {
		set.Handles = append(set.Handles, c.members[slot].handle.opaque())
	}
	return set
}

// A tree holds the object classes or the interaction classes. Handles count from 1.
type tree struct {
	root          string
	noClass       string // the exceptions for a handle that is unknown
	noMember      string
	classes       []*class
	classesByName map[string]*class
}

func (t *tree) class(h handle) (*class, error) {
	if h == 0 || int(h) > len(t.classes) {
		return nil, refuse(t.noClass, "no class has handle %#x", h)
	}
	return t.classes[h-1], nil
}

// named finds a class by its dotted name, which may leave out the root.
func (t *tree) named(name string) *class {
	if c := t.classesByName[name]; c != nil {
		return c
	}
	return t.classesByName[t.root+"."+name]
}

// A declaration is a class as a module gives it, with only its own members.
type declaration struct {
	name       string // dotted, from the root
	members    []member
	dimensions []string
	mode       mode
}

// A dimension's handle is its place in the model, from 1.
type dimension struct {
	name  string
	bound uint32
}

// A model is a federation's object model. Modules can add to it, and no handle ever changes.
type model struct {
	objects, interactions tree
	dimensions            []dimension
	switches              map[string]string
	autoProvide           bool // whether a discovery asks the owners for values
}

func objectClasses(m *model) *tree      { return &m.objects }
func interactionClasses(m *model) *tree { return &m.interactions }

func (m *model) dimensionNamed(name string) handle {
	return handle(1 + slices.IndexFunc(m.dimensions, func(d dimension) bool { return d.name == name }))
}

// keeps checks that every handle of an earlier tree means the same in this one.
func (t *tree) keeps(earlier *tree) error {
	for i, c := range earlier.classes {
		if now := t.classes[i].members; len(now) > len(c.members) {
			return fmt.Errorf("%s cannot be added to %s in a running federation; give its module when the federation is created", now[len(now)-1].name, c.name)
		}
	}
	return nil
}

// declare fills a tree. Parents must come before their subclasses.
func (m *model) declare(t *tree, declarations []declaration) error {
	t.classesByName = map[string]*class{}
	for _, d := range declarations {
		c := &class{handle: handle(len(t.classes) + 1), name: d.name, mode: d.mode, undefined: t.noMember}
		if dot := strings.LastIndexByte(d.name, '.'); dot >= 0 {
			if c.parent = t.classesByName[d.name[:dot]]; c.parent == nil {
				return fmt.Errorf("%s does not descend from %s", d.name, t.root)
			}
			c.members, c.dimensions = slices.Clone(c.parent.members), c.parent.dimensions
		}
		if c.handle >= 1<<slotBits || len(c.members)+len(d.members) > maxMembers {
			return fmt.Errorf("%s is past the limit of %d classes of %d members", d.name, 1<<slotBits-1, maxMembers)
		}
		for _, member := range d.members {
			member.handle = c.handle<<slotBits | handle(len(c.members))
			c.members = append(c.members, member)
		}
		for _, name := range d.dimensions {
			if h := m.dimensionNamed(name); h != 0 {
				c.dimensions = union(c.dimensions, []handle{h})
			}
		}
		t.classes, t.classesByName[c.name] = append(t.classes, c), c
	}
	return nil
}

// outline lists every name in the order of the handles. Two models with the same outline have the same handles.
func (m *model) outline() []string {
	var names []string
	for _, c := range slices.Concat(m.objects.classes, m.interactions.classes) {
		names = append(names, c.name)
		for _, member := range c.members {
			names = append(names, member.name)
		}
	}
	for _, d := range m.dimensions {
		names = append(names, d.name)
	}
	return names
}
