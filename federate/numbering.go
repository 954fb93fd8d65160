package federate

import (
	"slices"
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
}

// NewNumbering returns the numbering that starts at an application.
func NewNumbering(site, application uint16) *Numbering {
	n := &Numbering{site: site, application: application}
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
	block := (entity - 1) / perApplication * perApplication
	if entity >= cgf.FirstVisitor {
		block = cgf.FirstVisitor - 1 + (entity-cgf.FirstVisitor)/perApplication*perApplication
	}
	blocks := *n.blocks.Load()
	i := slices.Index(blocks, block)
	if i < 0 {
		i = len(blocks)
		grown := append(slices.Clone(blocks), block)
		n.blocks.Store(&grown)
	}
	return ID{n.site, n.application + uint16(i), uint16(entity - block)}
}

// entity undoes id, and returns 0 for what is not ours.
func (n *Numbering) entity(id ID) cgf.EntityID {
	blocks, i := *n.blocks.Load(), int(id.Application-n.application)
	if id.Site != n.site || i >= len(blocks) || id.Number == 0 || id.Number > perApplication {
		return 0
	}
	return blocks[i] + cgf.EntityID(id.Number)
}
