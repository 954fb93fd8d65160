package recording

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// An encoded event has a mask of the fields that follow, in this order. Those left out are zero.
const (
	hasUnit = 1 << iota
	hasOther
	hasEntity
	hasTarget
	hasWeapon
	hasResult
	hasDamage
	hasLevel
	hasTicket
	hasShot
	hasFrom
	hasAt
	hasText
	hasReason
	hasSource
	isRemote
)

// eventEncoder writes chunks of events. Ticks, shots and positions are differences from the one before.
type eventEncoder struct {
	data, fields []byte
	texts        map[string]int // those already in this chunk, numbered from 1
}

// encode returns the bytes of one chunk, which are valid until the next call.
func (c *eventEncoder) encode(events []cgf.Event) []byte {
	c.data, c.texts = c.data[:0], map[string]int{}
	var tick cgf.Tick
	var shot cgf.ShotID
	var place [3]int32
	for i := range events {
		e := &events[i]
		mask, b := 0, c.fields[:0]
		for bit, v := range [...]uint32{uint32(e.Unit), uint32(e.Other), uint32(e.Entity), uint32(e.Target),
			uint32(e.Weapon), uint32(e.Result), uint32(e.Damage), uint32(e.Level), e.Ticket} {
			if v != 0 {
				mask, b = mask|hasUnit<<bit, appendUint(b, v)
			}
		}
		if e.Shot != 0 {
			mask, b, shot = mask|hasShot, appendInt(b, int32(e.Shot-shot)), e.Shot
		}
		if e.From != (r3.Vec{}) {
			mask, b = mask|hasFrom, appendPosition(b, e.From, &place)
		}
		if e.At != (r3.Vec{}) {
			mask, b = mask|hasAt, appendPosition(b, e.At, &place)
		}
		for bit, text := range [...]string{e.Text, e.Reason, e.Source} {
			if text != "" {
				mask, b = mask|hasText<<bit, c.appendText(b, text)
			}
		}
		if e.Remote {
			mask |= isRemote
		}
		c.data = append(appendUint(appendUint(appendInt(c.data, int32(e.Tick-tick)), e.Kind), mask), b...)
		tick, c.fields = e.Tick, b
	}
	return c.data
}

// appendText writes a text's number, or 0 and the text itself the first time.
func (c *eventEncoder) appendText(b []byte, text string) []byte {
	if n := c.texts[text]; n != 0 {
		return appendUint(b, n)
	}
	c.texts[text] = len(c.texts) + 1
	return appendBytes(append(b, 0), text)
}

// eventDecoder reads one chunk of events.
type eventDecoder struct {
	cursor
	words *dictionary
	mask  uint64
	tick  cgf.Tick
	shot  cgf.ShotID
	place [3]int32
	texts []string
}

// next reads an event, and reports whether it is whole and of a kind that this release knows.
func (d *eventDecoder) next(e *cgf.Event) bool {
	d.tick += cgf.Tick(d.int())
	kind, words := uint8(d.uint()), &d.words.values
	d.mask = d.uint()
	*e = cgf.Event{
		Kind:   cgf.EventKind(words[kindWords][kind]),
		Tick:   d.tick,
		Remote: d.mask&isRemote != 0,
		Unit:   cgf.UnitID(d.number(hasUnit)),
		Other:  cgf.UnitID(d.number(hasOther)),
		Entity: cgf.EntityID(d.number(hasEntity)),
		Target: cgf.EntityID(d.number(hasTarget)),
		Weapon: catalog.WeaponID(d.number(hasWeapon)),
		Result: cgf.Result(words[resultWords][uint8(d.number(hasResult))]),
		Damage: cgf.Damage(words[damageWords][uint8(d.number(hasDamage))]),
		Level:  cgf.Level(words[levelWords][uint8(d.number(hasLevel))]),
		Ticket: uint32(d.number(hasTicket)),
	}
	if d.mask&hasShot != 0 {
		d.shot += cgf.ShotID(d.int())
		e.Shot = d.shot
	}
	if d.mask&hasFrom != 0 {
		e.From = d.position(&d.place)
	}
	if d.mask&hasAt != 0 {
		e.At = d.position(&d.place)
	}
	e.Text, e.Reason, e.Source = d.text(hasText), d.text(hasReason), d.text(hasSource)
	return !d.bad && d.words.knownKind[kind]
}

func (d *eventDecoder) number(field uint64) uint64 {
	if d.mask&field == 0 {
		return 0
	}
	return d.uint()
}

func (d *eventDecoder) text(field uint64) string {
	if d.mask&field == 0 {
		return ""
	}
	n := d.uint()
	if n == 0 {
		d.texts = append(d.texts, string(d.bytes()))
		n = uint64(len(d.texts))
	}
	if n > uint64(len(d.texts)) {
		d.fail()
		return ""
	}
	return d.texts[n-1]
}

// queryable reports whether events of a kind are also stored as rows. The rest are too many.
func queryable(kind cgf.EventKind) bool {
	switch kind {
	case cgf.Fired, cgf.Detonated, cgf.Appeared, cgf.Removed, cgf.Detected, cgf.Lost,
		cgf.FiredOn, cgf.AirAttack, cgf.Shelled, cgf.Stance, cgf.Done, cgf.Received:
		return false
	default:
		return true
	}
}

// addEvent stores an event as a row.
func (s *store) addEvent(attempt int, e *cgf.Event, ground *geo.Map) {
	var weapon, damage, distance, lat, lon any
	if e.Kind == cgf.Damaged {
		damage = e.Damage.String()
	}
	if e.Shot != 0 {
		weapon = int64(e.Weapon)
	}
	if metres, ok := Range(e); ok {
		distance = metres
	}
	if e.At != (r3.Vec{}) {
		at := ground.Unproject(geo.Flat(e.At))
		lat, lon = at.Lat, at.Lon
	}
	s.add("events", int64(attempt), int64(e.Tick), e.Kind.String(), orNull(int64(e.Unit)), orNull(e.Text), orNull(e.Reason), orNull(e.Source),
		orNull(int64(e.Other)), orNull(int64(e.Entity)), orNull(int64(e.Target)), weapon, damage, distance, lat, lon, e.Remote)
}

// Range returns the metres that an event's round travelled, if it has one and both ends are known.
func Range(e *cgf.Event) (float64, bool) {
	if e.Shot == 0 || e.From == (r3.Vec{}) || e.At == (r3.Vec{}) {
		return 0, false
	}
	return r3.Norm(r3.Sub(e.At, e.From)), true
}
