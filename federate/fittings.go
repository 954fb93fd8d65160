package federate

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// Emitter is an entity's radar. The catalogue knows only its range and sector, so the rest is notional.
type Emitter struct {
	Entity    ID
	Event     ID // new with each change
	On        bool
	Unchanged bool      // it is a heartbeat
	Height    float64   // metres above the entity's origin
	Sector    geo.Angle // the full width that it searches
	Frequency float64   // hertz
	Power     float64   // radiated, in dBm
	Tracking  ID        // what it is guiding a round or a gun to, if anything
}

// Transponder is an aircraft's IFF.
type Transponder struct {
	Entity    ID
	Event     ID // new with each change
	On        bool
	Unchanged bool
	Squawk    uint16  // the mode 3/A code: four octal digits
	Altitude  float64 // for mode C: metres above sea level
	Friendly  bool    // it also answers in mode 4
}

// Radio is the set with which a unit is on its commander's net.
type Radio struct {
	Entity    ID
	On        bool
	Unchanged bool
	Type      catalog.EntityType // of its bearer
	Position  r3.Vec             // ECEF
	Frequency uint64             // hertz
	Power     float64            // dBm
}

// MaxRadios is the most radios shown: those of the first units in the roster. More would rival the entities' own traffic.
const MaxRadios = 1000

type fittingKind uint8

const (
	radar fittingKind = iota
	transponder
	radio
)

// fitting is a radar, transponder or radio, and what peers were last told of it.
type fitting struct {
	kind    fittingKind
	bearers []cgf.EntityID // a radio passes down its unit as they die
	net     cgf.UnitID     // a radio's
	sensor  *catalog.Sensor

	bearer    cgf.EntityID // 0 while it is off
	target    cgf.EntityID
	lockEnds  time.Duration // simulated
	retracked bool
	event     uint16
	beat      time.Duration
}

type fittings struct {
	fitted []fitting
	radars map[cgf.EntityID]int // by bearer, the place in fitted
	radios map[cgf.UnitID]int
}

// fit gives an entity of the roster its fittings.
func (p *Publisher) fit(roster *cgf.Roster, info *cgf.EntityInfo) {
	if p.radars == nil {
		p.radars, p.radios = map[cgf.EntityID]int{}, map[cgf.UnitID]int{}
	}
	if info.Unit == 0 || roster.Unit(info.Unit).External {
		return // a replay relays a trainee's radio as it was recorded, and invents nothing for it
	}
	equipment := p.scene.Catalog.Equipment[info.Type]
	if i := slices.IndexFunc(equipment.Sensors, func(s catalog.Sensor) bool { return s.Band == catalog.Radar }); i >= 0 {
		p.radars[info.ID] = len(p.fitted)
		p.fitted = append(p.fitted, fitting{kind: radar, bearers: []cgf.EntityID{info.ID}, sensor: &equipment.Sensors[i]})
	}
	if equipment.Domain() == catalog.Air {
		p.fitted = append(p.fitted, fitting{kind: transponder, bearers: []cgf.EntityID{info.ID}})
	}
	if equipment.Radio == 0 {
		return
	}
	if i, has := p.radios[info.Unit]; has {
		p.fitted[i].bearers = append(p.fitted[i].bearers, info.ID)
	} else if len(p.radios) < MaxRadios {
		p.radios[info.Unit] = len(p.fitted)
		net := roster.Unit(info.Unit).Parent
		if net == 0 {
			net = info.Unit
		}
		p.fitted = append(p.fitted, fitting{kind: radio, bearers: []cgf.EntityID{info.ID}, net: net})
	}
}

// lockOn has a shooter's radar track a target that it can see, until a little after the round arrives.
func (p *Publisher) lockOn(e *cgf.Event, target *cgf.Entity, arrival time.Duration) {
	const linger = 3 * time.Second
	if i, has := p.radars[e.Entity]; has && target != nil && p.fitted[i].sensor.Detects[p.scene.Catalog.Equipment[target.Type].Domain()] {
		f := &p.fitted[i]
		f.retracked = f.retracked || f.target != target.ID
		f.target, f.lockEnds = target.ID, arrival+linger
	}
}

func (p *Publisher) tellFittings(to Audience, frame *cgf.Frame, at Moment) {
	for i := range p.fitted {
		f := &p.fitted[i]
		e := p.bearerOf(f, frame)
		if f.bearer != 0 && (e == nil || e.ID != f.bearer) {
			last := p.beliefs.At(f.bearer).entity(f.bearer, at.Now.Seconds())
			p.tellFitting(to, frame, f, &last, false, true)
			f.bearer = 0
		}
		if e == nil {
			continue
		}
		if f.target != 0 && frame.Time > f.lockEnds {
			f.target, f.retracked = 0, true
		}
		changed := f.bearer == 0 || f.retracked
		if !changed && at.Now < f.beat {
			continue
		}
		if f.beat = at.Now + p.scene.Heartbeat; changed {
			f.beat -= p.scene.Heartbeat * time.Duration(i) / time.Duration(len(p.fitted)+1) // to spread the beats
		}
		f.bearer, f.retracked = e.ID, false
		p.tellFitting(to, frame, f, e, true, changed)
	}
}

// bearerOf returns the entity on which a fitting works now, or nil.
func (p *Publisher) bearerOf(f *fitting, frame *cgf.Frame) *cgf.Entity {
	for _, id := range f.bearers {
		if !p.beliefs.At(id).shown {
			continue // and so a reserve costs no search of the frame
		}
		if e := p.find(frame, id); e != nil && e.Alive() && (f.kind != radar || e.Damage.Fires()) {
			return e
		}
	}
	return nil
}

func (p *Publisher) tellFitting(to Audience, frame *cgf.Frame, f *fitting, e *cgf.Entity, on, changed bool) {
	id, equipment := p.numbering.id(e.ID), p.scene.Catalog.Equipment[e.Type]
	event := p.numbering.Self()
	if changed && f.kind != radio {
		f.event = p.nextEvent()
	}
	event.Number = f.event
	switch f.kind {
	case radar:
		// Long-range radars are in the S band, and the rest in the X band. Range goes with the fourth root of power.
		frequency := 9.4e9
		if f.sensor.Range >= 100e3 {
			frequency = 3.2e9
		}
		to.Emitter(&Emitter{
			Entity: id, Event: event, On: on, Unchanged: !changed, Height: equipment.Height - equipment.OriginHeight, Sector: f.sensor.Sector,
			Frequency: frequency, Power: 70 + 40*math.Log10(f.sensor.Range/10e3), Tracking: p.networkID(frame, f.target),
		})
	case transponder:
		const firstSquawk, squawks = 0o1001, 0o5776 // clear of the codes for emergencies
		to.Transponder(&Transponder{
			Entity: id, Event: event, On: on, Unchanged: !changed, Squawk: uint16(firstSquawk + (e.ID-1)%squawks), Altitude: e.Position.Z,
			Friendly: e.Force == cgf.Friendly,
		})
	case radio:
		// A net is a channel of the military VHF band. Range goes with the square root of power: 50 W for 30 km.
		const lowest, spacing, channels = 30_000_000, 25_000, 2320
		to.Radio(&Radio{
			Entity: id, On: on, Unchanged: !changed, Type: equipment.DIS, Position: p.scene.Map.Place(r3.Add(e.Position, r3.Vec{Z: equipment.Height})).ECEF,
			Frequency: lowest + spacing*(uint64(f.net)%channels), Power: 47 + 20*math.Log10(equipment.Radio/30e3),
		})
	}
}
