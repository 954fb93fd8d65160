package pdu

import (
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
)

// AggregateState describes a unit as a whole.
type AggregateState struct {
	Header
	Aggregate     ID                 `json:"aggregate"`
	Force         uint8              `json:"force"`
	State         uint8              `json:"state"`
	AggregateType catalog.EntityType `json:"aggregate_type"`
	Formation     uint32             `json:"formation"`
	CharacterSet  uint8              `json:"character_set"`
	Marking       UnitMarking        `json:"marking"`
	Size          Vector             `json:"size"`
	Orientation   Vector             `json:"orientation"`
	Location      Location           `json:"location"`
	Velocity      Vector             `json:"velocity"`

	// The parts that have PDUs of their own, and those that have none.
	Aggregates       []ID             `json:"aggregates,omitempty"`
	Entities         []ID             `json:"entities,omitempty"`
	SilentAggregates []Silent         `json:"silent_aggregates,omitempty"`
	SilentEntities   []SilentEntities `json:"silent_entities,omitempty"`
	Datums           []VariableDatum  `json:"datums,omitempty"`
}

// Disaggregated is the state of an aggregate whose entities are on the network too.
const Disaggregated = 2

// UnitMarking is an aggregate's name. It ends at the first zero, if it has one.
type UnitMarking [31]byte

// MarshalText returns the name without its padding.
func (m UnitMarking) MarshalText() ([]byte, error) { return []byte(federate.Text(m[:])), nil }

// Silent is so many parts of one type.
type Silent struct {
	Count uint16             `json:"count"`
	Type  catalog.EntityType `json:"type"`
}

// SilentEntities is so many entities of one type.
type SilentEntities struct {
	Silent
	Appearances []uint32 `json:"appearances,omitempty"` // of those entities whose appearance is not the usual one
}

func (p *AggregateState) layout(c *coder) {
	c.header(&p.Header, TypeAggregateState)
	c.fields(&p.Aggregate, &p.Force, &p.State, &p.AggregateType, &p.Formation, &p.CharacterSet, p.Marking[:], &p.Size, &p.Orientation, &p.Location, &p.Velocity)
	aggregates, entities := c.count(len(p.Aggregates), 2), c.count(len(p.Entities), 2)
	silentAggregates, silentEntities := c.count(len(p.SilentAggregates), 2), c.count(len(p.SilentEntities), 2)
	list(c, &p.Aggregates, aggregates, one)
	list(c, &p.Entities, entities, one)
	c.pad(0, 4)
	list(c, &p.SilentAggregates, silentAggregates, func(s *Silent, c *coder) { c.fields(&s.Count, padding(2), &s.Type) })
	list(c, &p.SilentEntities, silentEntities, func(s *SilentEntities, c *coder) {
		c.fields(&s.Count)
		appearances := c.count(len(s.Appearances), 2)
		c.fields(&s.Type)
		list(c, &s.Appearances, appearances, one)
	})
	list(c, &p.Datums, c.count(len(p.Datums), 4), (*VariableDatum).layout)
}
