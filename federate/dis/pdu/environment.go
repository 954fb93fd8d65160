package pdu

import "github.com/opfor/opfor/cgf/catalog"

// EnvironmentalProcess describes something such as a cloud of smoke.
type EnvironmentalProcess struct {
	Header
	Process     ID                  `json:"process"`
	ProcessType catalog.EntityType  `json:"process_type"`
	Model       uint8               `json:"model"`
	State       uint8               `json:"state"`
	Sequence    uint16              `json:"sequence"`
	Records     []EnvironmentRecord `json:"records,omitempty"`
	// BareLengths says that a record's length leaves out its own header. Early senders have it so, and later ones do not.
	BareLengths bool `json:"-"`
}

// The bits of a process's state.
const (
	LastOfProcess = 1 << 0
	ProcessActive = 1 << 1
)

// EnvironmentRecord is a process's shape or state.
type EnvironmentRecord struct {
	Type  uint32 `json:"type"`
	Index uint8  `json:"index"`
	Data  Bytes  `json:"data"`
}

func (p *EnvironmentalProcess) layout(c *coder) {
	c.header(&p.Header, TypeEnvironmentalProcess)
	c.fields(&p.Process, &p.ProcessType, &p.Model, &p.State)
	count := c.count(len(p.Records), 2)
	c.fields(&p.Sequence)
	head := recordHead
	if !c.writing {
		p.BareLengths = !recordsFill(c.bytes[c.read:], count, 0) && recordsFill(c.bytes[c.read:], count, recordHead)
	}
	if p.BareLengths {
		head = 0
	}
	list(c, &p.Records, count, func(r *EnvironmentRecord, c *coder) {
		from := c.offset()
		c.fields(&r.Type)
		bits := c.count(8*(head+len(r.Data)), 2)
		c.fields(&r.Index, padding(1))
		c.data(&r.Data, bits/8-head)
		c.pad(from, 8)
	})
}

const recordHead = 8 // bytes

// recordsFill reports whether so many records take up just some bytes, if each is so much longer than it says.
func recordsFill(b []byte, count, more int) bool {
	for range count {
		if len(b) < recordHead {
			return false
		}
		size := (int(wire.Uint16(b[4:]))/8 + more + 7) &^ 7
		if size < recordHead || size > len(b) {
			return false
		}
		b = b[size:]
	}
	return len(b) == 0
}

// The types of record that matter here.
const (
	SmokeState = 0x100 // of the COMBIC model

	boundingSphere = 0x10000
	sphere1        = 0xD0000
	ellipsoid1     = 0x100000
	sphere2        = 0xD000000
	ellipsoid2     = 0x10000000
	gaussianPuff   = 0x70000000
)

// SphereRecord returns the record of a sphere that drifts, and neither grows nor turns.
func SphereRecord(center Location, radius float32, velocity Vector) EnvironmentRecord {
	c := coder{writing: true}
	c.fields(&center, &radius, padding(4), &velocity, padding(12))
	return EnvironmentRecord{Type: sphere2, Data: c.bytes}
}

// Sphere reads the record as a sphere, and reports whether it has a shape that one can stand for.
func (r *EnvironmentRecord) Sphere() (center Location, radius float32, ok bool) {
	c := coder{bytes: r.Data}
	var size Vector
	switch r.Type {
	case boundingSphere, sphere1, sphere2:
		c.fields(&center, &radius)
	case ellipsoid1, ellipsoid2:
		c.fields(&center, &size)
	case gaussianPuff:
		c.fields(&center, padding(24), &size)
	default:
		return center, 0, false
	}
	// The size is a standard deviation along each axis, and two of those hold most of the smoke.
	return center, radius + 2*(size[0]+size[1]+size[2])/3, c.err == nil
}
