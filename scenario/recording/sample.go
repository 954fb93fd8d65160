package recording

import (
	"math"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// SampleInterval is the simulated time between stored frames, unless a tick is longer.
	SampleInterval = 500 * time.Millisecond
	// keyInterval is the samples from one key to the next: the most that a seek decodes, or that a damaged chunk spoils.
	keyInterval = 40
)

// sample is a frame as it is stored.
type sample struct {
	tick  cgf.Tick
	marks []mark
	smoke []cgf.Cloud
	scene *scene // shared by samples until it changes
}

// mark is an entity as it is stored.
type mark struct {
	id cgf.EntityID
	traits
	pose pose
}

// traits is what seldom changes.
type traits struct {
	unit                          cgf.UnitID
	equipment                     catalog.TypeID
	force, damage, posture, flags uint8
}

const (
	remoteFlag = 1 << iota
	mountedFlag
)

// pose is what changes all the time, in whole steps.
type pose [channels]int32

// The channels of a pose. Neighbours share a byte.
const (
	east = iota
	north
	up
	heading
	turret
	gun
	pitch
	roll
	channels
)

// angleBits sets the precision of stored angles: 512 steps to the turn, of 0.7° each.
const angleBits = 9

const angleStep = 2 * math.Pi / (1 << angleBits)

func angleSteps(a geo.Angle) int32 { return int32(math.Floor(float64(a)*(1/angleStep) + 0.5)) }

// wrap returns the shortest way round for a number of angle steps.
func wrap(steps int32) int32 { return steps << (32 - angleBits) >> (32 - angleBits) }

func angle(steps int32) geo.Angle { return geo.Angle(wrap(steps)) * angleStep }

func (m *mark) set(e *cgf.Entity) {
	m.id, m.unit, m.equipment = e.ID, e.Unit, e.Type
	m.force, m.damage, m.posture, m.flags = uint8(e.Force), uint8(e.Damage), uint8(e.Posture), 0
	if e.Remote {
		m.flags |= remoteFlag
	}
	if e.Mounted {
		m.flags |= mountedFlag
	}
	p := &m.pose
	p[east], p[north], p[up] = steps(e.Position.X), steps(e.Position.Y), steps(e.Position.Z)
	p[heading], p[pitch], p[roll] = angleSteps(e.Attitude.Heading), angleSteps(e.Attitude.Pitch), angleSteps(e.Attitude.Roll)
	p[turret], p[gun] = angleSteps(e.Turret), angleSteps(e.Gun)
}

func (m *mark) position() r3.Vec {
	return r3.Vec{X: metres(m.pose[east]), Y: metres(m.pose[north]), Z: metres(m.pose[up])}
}

// entity returns the entity, at rest.
func (m *mark) entity(words *dictionary) cgf.Entity {
	p := &m.pose
	return cgf.Entity{
		ID: m.id, Unit: m.unit, Type: m.equipment,
		Force:    cgf.Force(words.values[forceWords][m.force]),
		Damage:   cgf.Damage(words.values[damageWords][m.damage]),
		Posture:  cgf.Posture(words.values[postureWords][m.posture]),
		Remote:   m.flags&remoteFlag != 0,
		Mounted:  m.flags&mountedFlag != 0,
		Position: m.position(),
		Attitude: geo.Attitude{Heading: angle(p[heading]), Pitch: angle(p[pitch]), Roll: angle(p[roll])},
		Turret:   angle(p[turret]), Gun: angle(p[gun]),
	}
}
