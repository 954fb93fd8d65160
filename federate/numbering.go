package federate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/opfor/opfor/cgf"
)

// perApplication is how many entities an application can number: 0 and the two highest of 16 bits are reserved.
const perApplication = 65533

// Numbering gives our entities their IDs on the network. The scenario's entity N is number N of our application, and each further
// block of 65,533 that is in use takes the next application. One goroutine may add blocks while others read.
type Numbering struct {
	site, application uint16
	blocks            atomic.Pointer[[]cgf.EntityID] // for each application, the entity before its first
	swaps             atomic.Pointer[swaps]          // nil until a manager has created an entity

	// These belong to the publisher.
	highest map[uint16]uint16 // by application, the highest number that an entity of the roster has
	lent    map[ID]bool
	turn    uint16
}

// swaps holds the IDs that have changed places, so that an entity can have the one that its creator was promised.
type swaps struct{ outward, inward map[ID]ID }

// transients is how many of an application's highest numbers are lent to missiles and smoke screens.
const transients = 8192

// NewNumbering returns the numbering that starts at an application.
func NewNumbering(site, application uint16) *Numbering {
	n := &Numbering{site: site, application: application, highest: map[uint16]uint16{}, lent: map[ID]bool{}}
	n.blocks.Store(new([]cgf.EntityID))
	return n
}

// Self returns the ID by which the application speaks for itself.
func (n *Numbering) Self() ID { return ID{n.site, n.application, 0} }

// Owns reports whether an ID belongs to one of our applications.
func (n *Numbering) Owns(id ID) bool {
	return id.Site == n.site && int(id.Application-n.application) < max(len(*n.blocks.Load()), 1)
}

// id returns the network's name for one of our entities.
func (n *Numbering) id(entity cgf.EntityID) ID {
	id := n.natural(entity)
	if s := n.swaps.Load(); s != nil {
		return cmp.Or(s.outward[id], id)
	}
	return id
}

// known is id for a goroutine that may not add blocks. It returns none for an entity that has not been numbered yet.
func (n *Numbering) known(entity cgf.EntityID) ID {
	if !slices.Contains(*n.blocks.Load(), blockOf(entity)) {
		return ID{}
	}
	return n.id(entity)
}

func blockOf(entity cgf.EntityID) cgf.EntityID {
	if entity >= cgf.FirstVisitor {
		return cgf.FirstVisitor - 1 + (entity-cgf.FirstVisitor)/perApplication*perApplication
	}
	return (entity - 1) / perApplication * perApplication
}

func (n *Numbering) natural(entity cgf.EntityID) ID {
	block := blockOf(entity)
	return ID{n.site, n.applicationOf(block), uint16(entity - block)}
}

func (n *Numbering) applicationOf(block cgf.EntityID) uint16 {
	blocks := *n.blocks.Load()
	i := slices.Index(blocks, block)
	if i < 0 {
		i = len(blocks)
		grown := append(slices.Clone(blocks), block)
		n.blocks.Store(&grown)
	}
	return n.application + uint16(i)
}

// createdName is the name of an entity that a manager had made. It is in the roster, so the ID outlasts a reset or a resume.
const createdName = "Entity %d:%d:%d"

// enrol numbers an entity of the roster.
func (n *Numbering) enrol(info *cgf.EntityInfo) {
	natural := n.natural(info.ID)
	n.highest[natural.Application] = max(n.highest[natural.Application], natural.Number)
	if !strings.Contains(info.Name, ":") {
		return
	}
	var promised ID
	if _, err := fmt.Sscanf(info.Name, createdName, &promised.Site, &promised.Application, &promised.Number); err != nil || !n.Owns(promised) {
		return
	}
	s := swaps{map[ID]ID{}, map[ID]ID{}}
	if old := n.swaps.Load(); old != nil {
		s = swaps{maps.Clone(old.outward), maps.Clone(old.inward)}
	}
	freed, displaced := cmp.Or(s.outward[natural], natural), cmp.Or(s.inward[promised], promised)
	s.outward[displaced], s.inward[freed] = freed, displaced
	s.outward[natural], s.inward[promised] = promised, natural
	n.swaps.Store(&s)
}

// borrow returns an ID that no entity has, until it is given back, or none if there are none left. They are lent in turn, so that
// peers have forgotten one before it comes again.
func (n *Numbering) borrow() ID {
	if len(n.lent) >= transients {
		return ID{}
	}
	id := n.Self()
	for n.highest[id.Application] > perApplication-transients {
		id.Application++
	}
	if !n.Owns(id) {
		const noEntities = cgf.FirstVisitor - 2 // a block that none is in
		id.Application = n.applicationOf(noEntities)
	}
	for id.Number == 0 || n.lent[id] {
		id.Number, n.turn = perApplication-transients+1+n.turn, (n.turn+1)%transients
	}
	n.lent[id] = true
	return id
}

func (n *Numbering) giveBack(id ID) { delete(n.lent, id) }

// entity undoes id, and returns 0 for what is not ours.
func (n *Numbering) entity(id ID) cgf.EntityID {
	if s := n.swaps.Load(); s != nil {
		id = cmp.Or(s.inward[id], id)
	}
	blocks, i := *n.blocks.Load(), int(id.Application-n.application)
	if id.Site != n.site || i >= len(blocks) || id.Number == 0 || id.Number > perApplication {
		return 0
	}
	return blocks[i] + cgf.EntityID(id.Number)
}
