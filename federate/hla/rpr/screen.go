package rpr

import (
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/hla/fom"
)

// Screen writes a smoke screen, as one moving sphere. The records of an environment process are those of DIS.
func (m *Message) Screen(s *federate.Screen) {
	m.begin("EnvironmentProcess")
	m.id("ProcessIdentifier", s.ID)
	m.entityType("Type", s.Type)
	m.octet("ModelType", 0)
	m.flag("EnvironmentProcessActive", true)
	c, v := s.Center, s.Velocity
	record := pdu.SphereRecord(pdu.Location{c.X, c.Y, c.Z}, float32(s.Radius), pdu.Vector{float32(v.X), float32(v.Y), float32(v.Z)})
	m.e.Uint32(1) // records
	m.e.Align(8)
	m.e.Uint32(0) // its index
	m.e.Align(8)
	m.e.Uint32(record.Type)
	m.e.Opaque(record.Data)
	m.end("EnvironmentRecData")
}

// cloud is what an environment process has said.
type cloud struct {
	center           r3.Vec
	radius           float64
	smoking, stopped bool
}

// read reports whether the records give the cloud a shape.
func (c *cloud) read(d *fom.Decoder) (shaped bool) {
	c.smoking = false
	for n := d.Uint32(); n > 0 && d.Err() == nil; n-- {
		d.Align(8)
		d.Uint32()
		d.Align(8)
		record := pdu.EnvironmentRecord{Type: d.Uint32(), Data: d.Opaque()}
		c.smoking = c.smoking || record.Type == pdu.SmokeState
		if center, radius, ok := record.Sphere(); ok && !shaped {
			shaped, c.center, c.radius = true, r3.Vec{X: center[0], Y: center[1], Z: center[2]}, float64(radius)
		}
	}
	return shaped
}

// Screen is State for an environment process, and reports whether that is smoke.
func (e *Entity) Screen(types *federate.TypeMap) (federate.Screen, bool) {
	c := &e.cloud
	return federate.Screen{ID: e.state.ID, Type: e.state.Type, Gone: c.stopped, Center: c.center, Radius: c.radius}, c.smoking || types.IsSmoke(e.state.Type)
}
