package pdu

// Emission describes an entity's radars and jammers.
type Emission struct {
	Header
	Entity  ID        `json:"entity"`
	Event   ID        `json:"event"`
	Changed uint8     `json:"changed"` // 1 if it holds only what has changed
	Systems []Emitter `json:"systems,omitempty"`
}

// Emitter is one system. With no beams it is off.
type Emitter struct {
	Name     uint16 `json:"name"`
	Function uint8  `json:"function"`
	Number   uint8  `json:"number"`
	Offset   Vector `json:"offset"` // in the entity's body axes
	Beams    []Beam `json:"beams,omitempty"`
}

// Beam is what an emitter radiates. Angles are in radians, and a sweep is half of the width.
type Beam struct {
	Number         uint8   `json:"number"`
	Parameters     uint16  `json:"parameters"` // an index into the exercise's database
	Frequency      float32 `json:"frequency"`  // hertz, like the next
	FrequencyRange float32 `json:"frequency_range"`
	Power          float32 `json:"power"`       // dBm
	PulseRate      float32 `json:"pulse_rate"`  // hertz
	PulseWidth     float32 `json:"pulse_width"` // microseconds
	Azimuth        float32 `json:"azimuth"`
	AzimuthSweep   float32 `json:"azimuth_sweep"`
	Elevation      float32 `json:"elevation"`
	ElevationSweep float32 `json:"elevation_sweep"`
	SweepSync      float32 `json:"sweep_sync"`
	Function       uint8   `json:"function"`
	HighDensity    uint8   `json:"high_density"`
	Status         uint8   `json:"status"`
	Jamming        uint32  `json:"jamming"`
	Tracks         []Track `json:"tracks,omitempty"`
}

// Track is something that a beam follows or jams.
type Track struct {
	Entity  ID    `json:"entity"`
	Emitter uint8 `json:"emitter"`
	Beam    uint8 `json:"beam"`
}

// An emitter's function, and two of a beam's.
const (
	MultiFunction = 1

	Search   = 1
	Tracking = 4
)

func (p *Emission) layout(c *coder) {
	c.header(&p.Header, TypeEmission)
	c.fields(&p.Entity, &p.Event, &p.Changed)
	count := c.count(len(p.Systems), 1)
	c.fields(padding(2))
	list(c, &p.Systems, count, (*Emitter).layout)
}

// words codes the size of a system or a beam. One too long to state is given as 0, so a reader must go by the counts.
func (c *coder) words(n int) {
	if n > 255 {
		n = 0
	}
	c.count(n, 1)
}

func (e *Emitter) layout(c *coder) {
	size := 5
	for i := range e.Beams {
		size += e.Beams[i].words()
	}
	c.words(size)
	count := c.count(len(e.Beams), 1)
	c.fields(padding(2), &e.Name, &e.Function, &e.Number, &e.Offset)
	list(c, &e.Beams, count, (*Beam).layout)
}

func (b *Beam) words() int { return 13 + 2*len(b.Tracks) }

func (b *Beam) layout(c *coder) {
	c.words(b.words())
	c.fields(&b.Number, &b.Parameters, &b.Frequency, &b.FrequencyRange, &b.Power, &b.PulseRate, &b.PulseWidth,
		&b.Azimuth, &b.AzimuthSweep, &b.Elevation, &b.ElevationSweep, &b.SweepSync, &b.Function)
	count := c.count(len(b.Tracks), 1)
	c.fields(&b.HighDensity, &b.Status, &b.Jamming)
	list(c, &b.Tracks, count, func(t *Track, c *coder) { c.fields(&t.Entity, &t.Emitter, &t.Beam) })
}

// Designator describes a laser spot.
type Designator struct {
	Header
	Entity       ID       `json:"entity"`
	CodeName     uint16   `json:"code_name"`
	Target       ID       `json:"target"`
	Code         uint16   `json:"code"`
	Power        float32  `json:"power"`      // watts
	Wavelength   float32  `json:"wavelength"` // microns
	Offset       Vector   `json:"offset"`     // in the target's body axes
	Location     Location `json:"location"`
	Algorithm    uint8    `json:"algorithm"`
	Acceleration Vector   `json:"acceleration"`
}

func (p *Designator) layout(c *coder) {
	c.header(&p.Header, TypeDesignator)
	c.fields(&p.Entity, &p.CodeName, &p.Target, &p.Code, &p.Power, &p.Wavelength, &p.Offset, &p.Location, &p.Algorithm, padding(3), &p.Acceleration)
}

// IFF describes a transponder or an interrogator.
type IFF struct {
	Header
	Entity       ID        `json:"entity"`
	Event        ID        `json:"event"`
	Offset       Vector    `json:"offset"`
	SystemType   uint16    `json:"system_type"`
	SystemName   uint16    `json:"system_name"`
	SystemMode   uint8     `json:"system_mode"`
	Change       uint8     `json:"change"`
	Designator   uint8     `json:"designator"`
	Specific     uint8     `json:"specific"`
	SystemStatus uint8     `json:"system_status"`
	Alternate    uint8     `json:"alternate"`
	Present      uint8     `json:"layers_present"` // a bit for each layer
	Modifier     uint8     `json:"modifier"`
	Modes        [6]uint16 `json:"modes"`            // of a Mark XII: 1, 2, 3/A, 4, C and S
	Layers       []Layer   `json:"layers,omitempty"` // after the first
}

// Layer is a further part of an IFF PDU.
type Layer struct {
	Number   uint8 `json:"number"`
	Specific uint8 `json:"specific"`
	Data     Bytes `json:"data"`
}

func (p *IFF) layout(c *coder) {
	c.header(&p.Header, TypeIFF)
	c.fields(&p.Entity, &p.Event, &p.Offset, &p.SystemType, &p.SystemName, &p.SystemMode, &p.Change, &p.Designator, &p.Specific,
		&p.SystemStatus, &p.Alternate, &p.Present, &p.Modifier, &p.Modes[0], &p.Modes[1], &p.Modes[2], &p.Modes[3], &p.Modes[4], &p.Modes[5])
	if !c.writing {
		p.Layers = nil
	}
	// Senders get the bits of the layers wrong, so the layers run to the end, or to padding.
	for i := 0; i < len(p.Layers) || !c.writing && c.err == nil && c.read < len(c.bytes) && c.bytes[c.read] != 0; i++ {
		if !c.writing {
			p.Layers = append(p.Layers, Layer{})
		}
		const head = 4
		l := &p.Layers[i]
		c.fields(&l.Number, &l.Specific)
		c.data(&l.Data, c.count(head+len(l.Data), 2)-head)
	}
}
