package recording

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

// A sample stores how far each channel of each pose is from a prediction. The misses are nearly all tiny, so each takes half a
// byte; one that does not fit is an escape, and goes into a list of its own.
const (
	bias   = 7
	escape = 15
)

// track is what encoder and decoder both know of an entity after a sample.
type track struct {
	mark
	rate [turret + 1]int32 // the last change of the channels that are expected to keep changing
}

// move applies the misses of one sample.
func (t *track) move(miss *pose) {
	p, r := &t.pose, &t.rate
	r[east], r[north], r[up] = r[east]+miss[east], r[north]+miss[north], r[up]+miss[up]
	r[heading], r[turret] = r[heading]+miss[heading], r[turret]+miss[turret]
	p[east], p[north], p[up] = p[east]+r[east], p[north]+r[north], p[up]+r[up]
	p[heading], p[turret] = p[heading]+r[heading], p[turret]+r[turret]
	p[gun], p[pitch], p[roll] = p[gun]+miss[gun], p[pitch]+miss[pitch], p[roll]+miss[roll]
}

// miss finds what move needs to reach a pose.
func (t *track) miss(to, miss *pose) {
	p, r := &t.pose, &t.rate
	miss[east], miss[north], miss[up] = to[east]-p[east]-r[east], to[north]-p[north]-r[north], to[up]-p[up]-r[up]
	miss[heading], miss[turret] = wrap(to[heading]-p[heading]-r[heading]), wrap(to[turret]-p[turret]-r[turret])
	miss[gun], miss[pitch], miss[roll] = wrap(to[gun]-p[gun]), wrap(to[pitch]-p[pitch]), wrap(to[roll]-p[roll])
}

// trackEncoder writes a run of samples that starts at a key.
type trackEncoder struct {
	tracks, spare []track
	slots         cgf.Table[int32] // where each entity was last seen in tracks
	scene         *scene
	samples       int // since the key
	section       []byte
}

// restart makes the next sample a key.
func (c *trackEncoder) restart() { c.tracks, c.scene, c.samples = c.tracks[:0], nil, 0 }

func (c *trackEncoder) appendSample(b []byte, s *sample) ([]byte, error) {
	c.samples++
	var scenery []byte
	if s.scene != c.scene {
		var err error
		if scenery, err = s.scene.encode(); err != nil {
			return b, err
		}
		c.scene = s.scene
	}
	b = appendUint(appendBytes(appendUint(b, s.tick), scenery), len(s.smoke))
	var place [3]int32
	for _, cloud := range s.smoke {
		b = binary.AppendVarint(appendInt(appendPosition(b, cloud.Center, &place), steps(cloud.Radius)), cloud.Until.Milliseconds())
	}
	b = appendUint(b, len(s.marks))
	b = appendBytes(b, c.members(s.marks))
	return c.appendPoses(appendBytes(b, c.changes(s.marks)), s.marks), nil
}

// members puts the tracks in the order of the marks, and says how; it says nothing if they already are.
func (c *trackEncoder) members(marks []mark) []byte {
	same := len(marks) == len(c.tracks)
	for i := 0; same && i < len(marks); i++ {
		same = marks[i].id == c.tracks[i].id
	}
	if same {
		return nil
	}
	b, tracks := c.section[:0], c.spare[:0]
	var slot int32
	var arrival track
	for i := range marks {
		m := &marks[i]
		if was := c.slots.Get(m.id); int(was) < len(c.tracks) && c.tracks[was].id == m.id {
			b, slot = appendInt(append(b, 0), was-slot), was
			tracks = append(tracks, c.tracks[was])
		} else {
			b = appendInt(append(b, 1), int32(m.id-arrival.id))
			for channel, v := range m.pose {
				b = appendInt(b, v-arrival.pose[channel])
			}
			arrival.id, arrival.pose = m.id, m.pose
			tracks = append(tracks, arrival)
		}
		*c.slots.At(m.id) = int32(i)
	}
	c.tracks, c.spare, c.section = tracks, c.tracks, b
	return b
}

// changes lists the entities whose traits are new.
func (c *trackEncoder) changes(marks []mark) []byte {
	b, last := c.section[:0], 0
	var unit cgf.UnitID
	for i := range marks {
		if t := &marks[i].traits; *t != c.tracks[i].traits {
			b = appendUint(appendInt(appendUint(b, i-last), int32(t.unit-unit)), t.equipment)
			b = appendUint(appendUint(appendUint(appendUint(b, t.force), t.damage), t.posture), t.flags)
			c.tracks[i].traits, last, unit = *t, i, t.unit
		}
	}
	c.section = b
	return b
}

// appendPoses writes a plane of bytes for each pair of channels, because like compresses best beside like, then the escapes.
func (c *trackEncoder) appendPoses(b []byte, marks []mark) []byte {
	n := len(marks)
	b = appendUint(b, n*channels/2)
	b = slices.Grow(b, n*channels/2)[:len(b)+n*channels/2]
	planes, escapes := b[len(b)-n*channels/2:], c.section[:0]
	var miss pose
	for i := range marks {
		t := &c.tracks[i]
		t.miss(&marks[i].pose, &miss)
		t.move(&miss)
		for plane := range channels / 2 {
			low, high := uint32(miss[2*plane]+bias), uint32(miss[2*plane+1]+bias)
			if low >= escape {
				low, escapes = escape, appendInt(escapes, miss[2*plane])
			}
			if high >= escape {
				high, escapes = escape, appendInt(escapes, miss[2*plane+1])
			}
			planes[plane*n+i] = byte(low | high<<4)
		}
	}
	c.section = escapes
	return appendBytes(b, escapes)
}

// trackDecoder reads what a trackEncoder wrote.
type trackDecoder struct {
	tracks, spare []track
	tick          cgf.Tick
	smoke         []cgf.Cloud
	scene         *scene
}

func (d *trackDecoder) restart() { d.tracks, d.scene = d.tracks[:0], nil }

// read moves on by one sample.
func (d *trackDecoder) read(c *cursor) error {
	d.tick = cgf.Tick(c.uint())
	if scenery := c.bytes(); len(scenery) > 0 {
		var err error
		if d.scene, err = decodeScene(scenery); err != nil {
			return err
		}
	}
	d.smoke = d.smoke[:0]
	var place [3]int32
	for range c.count() {
		d.smoke = append(d.smoke, cgf.Cloud{Center: c.position(&place), Radius: metres(c.int()), Until: time.Duration(c.int64()) * time.Millisecond})
	}
	n := c.count()
	members, changes, planes, escapes := cursor{data: c.bytes()}, cursor{data: c.bytes()}, c.bytes(), cursor{data: c.bytes()}
	if members.more() || n == 0 {
		d.readMembers(&members)
	}
	if c.bad || members.bad || d.scene == nil || n != len(d.tracks) || len(planes) != n*channels/2 {
		return errGarbled
	}
	d.readChanges(&changes)
	d.readPoses(planes, &escapes)
	if changes.bad || escapes.bad {
		return errGarbled
	}
	return nil
}

func (d *trackDecoder) readMembers(c *cursor) {
	tracks := d.spare[:0]
	var slot int32
	var arrival track
	for c.more() {
		if c.uint() != 0 {
			arrival.id += cgf.EntityID(c.int())
			for channel := range arrival.pose {
				arrival.pose[channel] += c.int()
			}
			tracks = append(tracks, arrival)
		} else if slot += c.int(); slot >= 0 && int(slot) < len(d.tracks) {
			tracks = append(tracks, d.tracks[slot])
		} else {
			c.fail()
		}
	}
	d.tracks, d.spare = tracks, d.tracks
}

func (d *trackDecoder) readChanges(c *cursor) {
	var i uint64
	var unit cgf.UnitID
	for c.more() {
		if i += c.uint(); i >= uint64(len(d.tracks)) {
			c.fail()
			return
		}
		unit += cgf.UnitID(c.int())
		d.tracks[i].traits = traits{unit, catalog.TypeID(c.uint()), uint8(c.uint()), uint8(c.uint()), uint8(c.uint()), uint8(c.uint())}
	}
}

func (d *trackDecoder) readPoses(planes []byte, escapes *cursor) {
	n := len(d.tracks)
	var miss pose
	for i := range d.tracks {
		for plane := range channels / 2 {
			pair := planes[plane*n+i]
			low, high := int32(pair&15)-bias, int32(pair>>4)-bias
			if low == escape-bias {
				low = escapes.int()
			}
			if high == escape-bias {
				high = escapes.int()
			}
			miss[2*plane], miss[2*plane+1] = low, high
		}
		d.tracks[i].move(&miss)
	}
}

// copyTo makes s the latest sample, reusing its memory.
func (d *trackDecoder) copyTo(s *sample) {
	s.tick, s.scene, s.smoke = d.tick, d.scene, append(s.smoke[:0], d.smoke...)
	s.marks = slices.Grow(s.marks[:0], len(d.tracks))[:len(d.tracks)]
	for i := range d.tracks {
		s.marks[i] = d.tracks[i].mark
	}
}
