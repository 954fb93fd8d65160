package rti

import (
	"math"

	"google.golang.org/protobuf/proto"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// A clock is a federate's place in logical time.
type clock struct {
	Time, Lookahead float64
	Floor           float64 // it has promised to send nothing earlier; this never falls
	Horizon         float64 // it has been promised that nothing earlier will arrive

	Regulating, Constrained bool
	Constraining            bool // it has asked to be constrained, and is ahead of the regulators
	Asynchronous            bool
	Advancing               bool
	Request                 request // the present one, or else the last
}

// A request asks for a later time.
type request struct {
	Time      float64
	Early     bool // the grant comes at the next message, if that is sooner
	Available bool // more messages may follow at the granted time
	Flush     bool
}

// after returns the next time that can be told from t.
func (f *federation) after(t float64) float64 {
	next := math.Nextafter(t, math.Inf(1))
	if f.time == wire.IntegerTime {
		return max(next, t+1)
	}
	return next
}

func (f *federation) decodeTime(data []byte) (float64, error) {
	t, ok := f.time.Decode(data)
	if !ok {
		return 0, refuse("InvalidLogicalTime", "%x is not an %s of zero or more", data, f.time)
	}
	return min(t, math.MaxFloat64), nil
}

func (f *federation) decodeLookahead(r *wire.Subject) (float64, error) {
	lookahead, err := f.decodeTime(r.Subject.GetData())
	if err != nil {
		return 0, refuse("InvalidLookahead", "%x is not an interval of zero or more", r.Subject.GetData())
	}
	return lookahead, nil
}

func (f *federation) stamp(t float64) *wire.Opaque { return &wire.Opaque{Data: f.time.Encode(t)} }

// floorAt returns the earliest stamp that the federate could send if its request were granted at t.
func (m *federate) floorAt(t float64) float64 {
	c := &m.Clock
	floor := t + c.Lookahead
	if floor == t && !c.Request.Available {
		// Everything stamped t has been promised to it, so it cannot add to that.
		floor = m.federation.after(t)
	}
	return max(c.Floor, floor)
}

// earliestStamp returns the earliest stamp that the federate may send now.
func (m *federate) earliestStamp() float64 {
	if m.Clock.Advancing {
		return m.floorAt(m.Clock.Request.Time)
	}
	return m.Clock.Floor
}

// target returns the time at which the federate's request would be granted if no more messages came.
func (m *federate) target() float64 {
	if m.Clock.Request.Early {
		return min(m.Clock.Request.Time, m.Inbox.first())
	}
	return m.Clock.Request.Time
}

// output returns the earliest stamp that the federate could ever send, if nothing is sent to it before incoming.
func (m *federate) output(incoming float64) float64 {
	switch c := &m.Clock; {
	case !c.Regulating:
		return math.Inf(1)
	case c.Advancing && c.Request.Early && c.Constrained:
		return m.floorAt(min(m.target(), incoming))
	}
	return m.earliestStamp()
}

// bounds gives every federate's GALT: the earliest stamp that any other could yet send it.
type bounds struct {
	slowest       *federate
	least, second float64 // the GALT of the others, and of the slowest
}

func (b bounds) galt(m *federate) float64 {
	if m == b.slowest {
		return b.second
	}
	return b.least
}

// bounds finds the federate that could send earliest unprompted. Nothing can prompt it sooner,
// but it can wake those that wait for their next message, and they can then reply to it.
func (f *federation) bounds() bounds {
	b := bounds{least: math.Inf(1), second: math.Inf(1)}
	for _, m := range f.Federates {
		if output := m.output(math.Inf(1)); output < b.least {
			b.slowest, b.least = m, output
		}
	}
	for _, m := range f.Federates {
		if m != b.slowest {
			b.second = min(b.second, m.output(b.least))
		}
	}
	return b
}

// settle makes every grant that is safe. One pass is enough, as a grant leaves its federate's output as it was.
func (f *federation) settle() {
	if f.busy() != nil {
		return
	}
	f.woken = false
	b := f.bounds()
	for _, m := range f.Federates {
		c, galt := &m.Clock, b.galt(m)
		if c.Constraining && c.Horizon <= galt {
			c.Constraining, c.Constrained, m.Inbox.Emptied = false, true, f.Serial
			m.link.tell(wire.Callback_TimeConstrainedEnabled, &wire.Subject{Subject: f.stamp(c.Time)})
		}
		if !c.Advancing || f.saving.holds(m, galt) {
			continue
		}
		if !c.Constrained {
			galt = math.Inf(1)
		}
		switch target := m.target(); {
		case c.Request.Flush:
			m.deliverAll()
			m.grant(min(target, galt))
			m.link.tell(wire.Callback_FlushQueueGrant, &wire.Related{First: f.stamp(c.Time), Second: f.stamp(target)})
		case target < galt || target == galt && c.Request.Available:
			m.deliverThrough(target)
			m.grant(target)
			m.link.tell(wire.Callback_TimeAdvanceGrant, &wire.Subject{Subject: f.stamp(c.Time)})
		}
	}
	f.startSave()
}

func (m *federate) grant(t float64) {
	c := &m.Clock
	c.Time, c.Advancing = max(c.Time, t), false
	c.Floor, c.Horizon = m.floorAt(c.Time), max(c.Horizon, c.Time)
	if !c.Request.Available {
		c.Horizon = m.federation.after(c.Time)
	}
	m.finaliseSent()
}

// idle refuses a call while the federate awaits a grant or its constraint.
func (m *federate) idle() error {
	switch {
	case m.Clock.Advancing:
		return refuse("InTimeAdvancingState", "%q is waiting for time %v", m.Name, m.Clock.Request.Time)
	case m.Clock.Constraining:
		return refuse("RequestForTimeConstrainedPending", "%q is waiting to be constrained", m.Name)
	}
	return nil
}

func (m *federate) regulates() error {
	if !m.Clock.Regulating {
		return refuse("TimeRegulationIsNotEnabled", "%q does not regulate", m.Name)
	}
	return nil
}

func advance(kind request) service[*federate] {
	return act(func(m *federate, r *wire.Subject) error {
		t, err := m.federation.decodeTime(r.Subject.GetData())
		if err != nil {
			return err
		}
		if err := m.idle(); err != nil {
			return err
		}
		c := &m.Clock
		if t < c.Time {
			return refuse("LogicalTimeAlreadyPassed", "%q is at %v, past %v", m.Name, c.Time, t)
		}
		c.Advancing, c.Request = true, kind
		c.Request.Time = t
		m.deliverHeld()
		m.federation.settle()
		return nil
	})
}

func (m *federate) enableRegulation(r *wire.Subject) error {
	f, c := m.federation, &m.Clock
	lookahead, err := f.decodeLookahead(r)
	switch {
	case err != nil:
		return err
	case c.Regulating:
		return refuse("TimeRegulationAlreadyEnabled", "%q already regulates", m.Name)
	case c.Advancing:
		return m.idle()
	}
	// A latecomer moves up to the constrained federates, so as not to send into their past.
	var latest, horizon float64
	for _, other := range f.Federates {
		if other != m && other.Clock.Constrained {
			latest, horizon = max(latest, other.Clock.Time), max(horizon, other.Clock.Horizon)
		}
	}
	if c.Time+lookahead < horizon && c.Time < latest {
		m.deliverThrough(math.Nextafter(latest, 0))
		c.Time, c.Horizon = latest, latest
	}
	c.Regulating, c.Lookahead, c.Floor = true, lookahead, max(c.Time+lookahead, horizon)
	m.link.tell(wire.Callback_TimeRegulationEnabled, &wire.Subject{Subject: f.stamp(c.Time)})
	return nil
}

func (m *federate) disableRegulation(*wire.Empty) error {
	if err := m.regulates(); err != nil {
		return err
	}
	m.Clock.Regulating = false
	m.finaliseSent()
	m.federation.settle()
	return nil
}

func (m *federate) enableConstrained(*wire.Empty) error {
	if m.Clock.Constrained {
		return refuse("TimeConstrainedAlreadyEnabled", "%q is already constrained", m.Name)
	}
	if err := m.idle(); err != nil {
		return err
	}
	m.Clock.Constraining, m.Clock.Horizon = true, m.Clock.Time
	m.federation.settle()
	return nil
}

func (m *federate) disableConstrained(*wire.Empty) error {
	if !m.Clock.Constrained {
		return refuse("TimeConstrainedIsNotEnabled", "%q is not constrained", m.Name)
	}
	m.Clock.Constrained = false
	m.deliverHeld()
	m.deliverAll()
	m.federation.settle()
	return nil
}

func (m *federate) enableAsynchronous(*wire.Empty) error {
	if m.Clock.Asynchronous {
		return refuse("AsynchronousDeliveryAlreadyEnabled", "%q already has it", m.Name)
	}
	m.Clock.Asynchronous = true
	m.deliverHeld()
	return nil
}

func (m *federate) disableAsynchronous(*wire.Empty) error {
	if !m.Clock.Asynchronous {
		return refuse("AsynchronousDeliveryAlreadyDisabled", "%q does not have it", m.Name)
	}
	m.Clock.Asynchronous = false
	return nil
}

func (m *federate) modifyLookahead(r *wire.Subject) error {
	c := &m.Clock
	lookahead, err := m.federation.decodeLookahead(r)
	switch {
	case err != nil:
		return err
	case !c.Regulating:
		return m.regulates()
	case c.Advancing:
		return m.idle()
	}
	c.Lookahead, c.Floor = lookahead, max(c.Floor, c.Time+lookahead)
	m.federation.settle()
	return nil
}

func (m *federate) queryLookahead(*wire.Empty) (proto.Message, error) {
	c := &m.Clock
	actual := c.Lookahead
	if c.Floor > m.federation.after(c.Time+actual) {
		actual = c.Floor - c.Time // a decrease has not yet taken full effect
	}
	return &wire.Subject{Subject: m.federation.stamp(actual)}, m.regulates()
}

func (m *federate) queryTime(*wire.Empty) (proto.Message, error) {
	return &wire.Subject{Subject: m.federation.stamp(m.Clock.Time)}, nil
}

func (m *federate) galt() float64 { return m.federation.bounds().galt(m) }
func (m *federate) lits() float64 { return min(m.galt(), m.Inbox.first()) }

func (m *federate) queryGALT(*wire.Empty) (proto.Message, error) {
	return m.federation.maybe(m.galt()), nil
}
func (m *federate) queryLITS(*wire.Empty) (proto.Message, error) {
	return m.federation.maybe(m.lits()), nil
}

// maybe encodes a time that is undefined if it is infinite.
func (f *federation) maybe(t float64) *wire.Maybe {
	if math.IsInf(t, 1) {
		return &wire.Maybe{Result: &wire.Maybe_Result{}}
	}
	return &wire.Maybe{Result: &wire.Maybe_Result{Valid: true, Value: f.stamp(t)}}
}
