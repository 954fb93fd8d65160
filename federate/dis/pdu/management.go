package pdu

// Management starts every simulation management PDU.
type Management struct {
	Header
	Originator ID `json:"originator"`
	Receiver   ID `json:"receiver"`
}

func (m *Management) start(c *coder, t Type, then ...any) {
	c.header(&m.Header, t)
	c.fields(&m.Originator, &m.Receiver)
	c.fields(then...)
}

// CreateEntity asks for the entity that is its receiver to be made.
type CreateEntity struct {
	Management
	Request uint32 `json:"request"`
}

func (p *CreateEntity) layout(c *coder) { p.start(c, TypeCreateEntity, &p.Request) }

// RemoveEntity asks for the entity that is its receiver to leave the exercise.
type RemoveEntity CreateEntity

func (p *RemoveEntity) layout(c *coder) { p.start(c, TypeRemoveEntity, &p.Request) }

// StartResume tells simulations to run.
type StartResume struct {
	Management
	RealTime       ClockTime `json:"real_time"`       // when to start
	SimulationTime ClockTime `json:"simulation_time"` // what time it then is in the exercise
	Request        uint32    `json:"request"`
}

func (p *StartResume) layout(c *coder) {
	p.start(c, TypeStartResume, &p.RealTime, &p.SimulationTime, &p.Request)
}

// StopFreeze tells simulations to stop.
type StopFreeze struct {
	Management
	RealTime ClockTime `json:"real_time"` // when to stop
	Reason   uint8     `json:"reason"`
	Behavior uint8     `json:"frozen_behavior"` // what to go on doing meanwhile
	Request  uint32    `json:"request"`
}

// Two reasons for stopping, and the bits of what to do while stopped.
const (
	Recess       = 1
	StopForReset = 6

	KeepTransmitting = 1 << 1
	KeepReceiving    = 1 << 2
)

func (p *StopFreeze) layout(c *coder) {
	p.start(c, TypeStopFreeze, &p.RealTime, &p.Reason, &p.Behavior, padding(2), &p.Request)
}

// Acknowledge answers a management request.
type Acknowledge struct {
	Management
	Flag     uint16 `json:"flag"` // what was asked
	Response uint16 `json:"response"`
	Request  uint32 `json:"request"`
}

// An acknowledgement's flags, and two of its responses.
const (
	OfCreateEntity = 1
	OfRemoveEntity = 2
	OfStartResume  = 3
	OfStopFreeze   = 4

	AbleToComply   = 1
	UnableToComply = 2
)

func (p *Acknowledge) layout(c *coder) { p.start(c, TypeAcknowledge, &p.Flag, &p.Response, &p.Request) }

// Datums are the values that a management PDU carries.
type Datums struct {
	Fixed    []FixedDatum    `json:"fixed,omitempty"`
	Variable []VariableDatum `json:"variable,omitempty"`
}

func (d *Datums) datums(c *coder) {
	fixed, variable := c.count(len(d.Fixed), 4), c.count(len(d.Variable), 4)
	list(c, &d.Fixed, fixed, func(f *FixedDatum, c *coder) { c.fields(&f.ID, &f.Value) })
	list(c, &d.Variable, variable, (*VariableDatum).layout)
}

// FixedDatum is a value of 32 bits.
type FixedDatum struct {
	ID    uint32 `json:"id"`
	Value uint32 `json:"value"`
}

// VariableDatum is a value of any length.
type VariableDatum struct {
	ID    uint32 `json:"id"`
	Bits  uint32 `json:"bits"`
	Value Bytes  `json:"value"`
}

func (d *VariableDatum) layout(c *coder) {
	const head = 8
	from := c.offset()
	c.fields(&d.ID, &d.Bits)
	size := int((uint64(d.Bits) + 7) / 8)
	if c.writing {
		size = len(d.Value)
	} else if size > head && size-head == len(c.bytes)-c.read && Raw(c.bytes).Type() == TypeAggregateState {
		size -= head // JCATS counts it
	}
	c.data(&d.Value, size)
	c.pad(from, 8)
}

// ActionRequest asks for something to be done.
type ActionRequest struct {
	Management
	Request uint32 `json:"request"`
	Action  uint32 `json:"action"`
	Datums
}

func (p *ActionRequest) layout(c *coder) {
	p.start(c, TypeActionRequest, &p.Request, &p.Action)
	p.datums(c)
}

// ActionResponse answers an ActionRequest.
type ActionResponse struct {
	Management
	Request uint32 `json:"request"`
	Result  uint32 `json:"result"`
	Datums
}

// Two results of an action.
const (
	Complete = 4
	Rejected = 5
)

func (p *ActionResponse) layout(c *coder) {
	p.start(c, TypeActionResponse, &p.Request, &p.Result)
	p.datums(c)
}

// DataQuery asks for datums, by their IDs.
type DataQuery struct {
	Management
	Request  uint32    `json:"request"`
	Interval Timestamp `json:"interval"` // between answers; 0 for just one
	Fixed    []uint32  `json:"fixed,omitempty"`
	Variable []uint32  `json:"variable,omitempty"`
}

func (p *DataQuery) layout(c *coder) {
	p.start(c, TypeDataQuery, &p.Request, &p.Interval)
	fixed, variable := c.count(len(p.Fixed), 4), c.count(len(p.Variable), 4)
	list(c, &p.Fixed, fixed, one)
	list(c, &p.Variable, variable, one)
}

// Data answers a DataQuery or a SetData.
type Data struct {
	Management
	Request uint32 `json:"request"`
	Datums
}

func (p *Data) layout(c *coder) {
	p.start(c, TypeData, &p.Request, padding(4))
	p.datums(c)
}

// SetData asks for datums to be changed.
type SetData Data

func (p *SetData) layout(c *coder) {
	p.start(c, TypeSetData, &p.Request, padding(4))
	p.datums(c)
}

// EventReport tells a manager of something that happened.
type EventReport struct {
	Management
	Event uint32 `json:"event"`
	Datums
}

func (p *EventReport) layout(c *coder) {
	p.start(c, TypeEventReport, &p.Event, padding(4))
	p.datums(c)
}

// Comment carries text, in variable datums.
type Comment struct {
	Management
	Datums
}

func (p *Comment) layout(c *coder) {
	p.start(c, TypeComment)
	p.datums(c)
}

// TransferOwnership asks to give or take an entity. Before version 7 it was called Transfer Control Request.
type TransferOwnership struct {
	Management
	Request      uint32      `json:"request"`
	Reliability  uint8       `json:"reliability"`
	TransferType uint8       `json:"transfer_type"`
	Entity       ID          `json:"entity"`
	Sets         []RecordSet `json:"sets,omitempty"`
}

// RecordSet is some records of one kind and size.
type RecordSet struct {
	ID     uint32 `json:"id"`
	Serial uint32 `json:"serial"`
	Bits   uint16 `json:"bits"` // in each record
	Count  uint16 `json:"count"`
	Values Bytes  `json:"values"`
}

func (p *TransferOwnership) layout(c *coder) {
	p.start(c, TypeTransferOwnership, &p.Request, &p.Reliability, &p.TransferType, &p.Entity)
	list(c, &p.Sets, c.count(len(p.Sets), 4), func(s *RecordSet, c *coder) {
		from, gap, multiple := c.offset(), padding(0), 4
		if p.Version >= 7 {
			gap, multiple = 4, 8
		}
		c.fields(&s.ID, &s.Serial, gap, &s.Bits, &s.Count)
		c.data(&s.Values, int((uint32(s.Bits)*uint32(s.Count)+7)/8))
		c.pad(from, multiple)
	})
}
