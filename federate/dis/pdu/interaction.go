package pdu

// Collision says that an entity has run into another.
type Collision struct {
	Header
	Entity   ID      `json:"entity"`
	Other    ID      `json:"other"`
	Event    ID      `json:"event"`
	Elastic  uint8   `json:"elastic"`
	Velocity Vector  `json:"velocity"`
	Mass     float32 `json:"mass"`   // kilograms
	Offset   Vector  `json:"offset"` // in the other's body axes
}

func (p *Collision) layout(c *coder) {
	c.header(&p.Header, TypeCollision)
	c.fields(&p.Entity, &p.Other, &p.Event, &p.Elastic, padding(1), &p.Velocity, &p.Mass, &p.Offset)
}

// EntityStateUpdate is the part of an Entity State that changes often.
type EntityStateUpdate struct {
	Header
	Entity      ID          `json:"entity"`
	Velocity    Vector      `json:"velocity"`
	Location    Location    `json:"location"`
	Orientation Vector      `json:"orientation"`
	Appearance  uint32      `json:"appearance"`
	Parameters  []Parameter `json:"parameters,omitempty"`
}

func (p *EntityStateUpdate) layout(c *coder) {
	c.header(&p.Header, TypeEntityStateUpdate)
	c.fields(&p.Entity, padding(1))
	count := c.count(len(p.Parameters), 1)
	c.fields(&p.Velocity, &p.Location, &p.Orientation, &p.Appearance)
	list(c, &p.Parameters, count, func(p *Parameter, c *coder) { c.fields(p[:]) })
}

// Attribute adds records to entities, or to the PDU that it follows.
type Attribute struct {
	Header
	Site          uint16         `json:"site"`
	Application   uint16         `json:"application"`
	Extends       uint8          `json:"extends"` // a type of PDU
	RecordVersion uint8          `json:"record_version"`
	MasterType    uint32         `json:"master_type"`
	Action        uint8          `json:"action"`
	Sets          []AttributeSet `json:"sets,omitempty"`
}

// AttributeSet is the records of one entity.
type AttributeSet struct {
	Entity  ID       `json:"entity"`
	Records []Record `json:"records,omitempty"`
}

func (p *Attribute) layout(c *coder) {
	c.header(&p.Header, TypeAttribute)
	c.fields(&p.Site, &p.Application, padding(6), &p.Extends, &p.RecordVersion, &p.MasterType, &p.Action, padding(1))
	list(c, &p.Sets, c.count(len(p.Sets), 2), func(s *AttributeSet, c *coder) {
		c.fields(&s.Entity)
		list(c, &s.Records, c.count(len(s.Records), 2), (*Record).layout)
	})
}
