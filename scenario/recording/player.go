package recording

import (
	"fmt"
	"iter"
	"slices"
	"sort"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

// Player gives an attempt's frames at any time. It is for one goroutine.
type Player struct {
	attempt *Attempt
	decoder trackDecoder
	at      int    // the chunk being decoded; -1 before the first seek
	data    cursor // what is left of it
	broken  error  // why the decoder can go no further before the next key

	held          int // how many of the two samples are set
	before, after sample
	slots         map[cgf.EntityID]int // of the entities in one sample, made only if the other's order differs
	slotsOf       *sample
	frame         cgf.Frame
}

// Player returns a new player.
func (a *Attempt) Player() *Player { return &Player{attempt: a, at: -1} }

// Frames yields the frame at one time, after every interval, and at another time or else the end. Each is valid until the next.
// Those that are damaged are passed over.
func (a *Attempt) Frames(from, until, interval time.Duration) iter.Seq[*cgf.Frame] {
	return func(yield func(*cgf.Frame) bool) {
		player, end := a.Player(), min(until, a.reader.Time(a.End))
		for t := from; t <= end; t += min(interval, end-t) {
			if frame, err := player.Seek(t); err == nil && !yield(frame) || t == end {
				return
			}
		}
	}
}

// Seek returns the frame at a time, or at the nearer end. It is valid until the next call. Positions and angles are interpolated
// between samples, rates are those between the same two, and all else is as of the earlier one. Playing forward is cheapest.
func (p *Player) Seek(t time.Duration) (*cgf.Frame, error) {
	r, chunks := p.attempt.reader, p.attempt.history.tracks
	if len(chunks) == 0 {
		return nil, fmt.Errorf("%s: it ended before its first frame", r.Path)
	}
	t = min(max(t, 0), r.Time(p.attempt.End))
	tick := max(r.Tick(t), chunks[0].first)
	// The very last sample takes its rates from the one before, even if it is a key.
	key := keyBefore(chunks, min(tick, max(chunks[len(chunks)-1].last, 1)-1))
	if p.at < key || p.held == 0 || tick < p.earliest().tick {
		p.at, p.data, p.broken, p.held = key-1, cursor{}, nil, 0
	}
	for (p.held == 0 || p.after.tick <= tick) && p.advance() {
	}
	if p.broken != nil && (p.held == 0 || tick >= chunks[p.at].first) {
		return nil, p.broken
	}
	p.compose(t)
	return &p.frame, nil
}

// keyBefore returns the chunk from which the samples at a tick are decoded.
func keyBefore(chunks []chunk, tick cgf.Tick) int {
	key := max(sort.Search(len(chunks), func(i int) bool { return chunks[i].first > tick })-1, 0)
	for key > 0 && chunks[key].kind != keyChunk {
		key--
	}
	return key
}

func (p *Player) earliest() *sample {
	if p.held == 2 {
		return &p.before
	}
	return &p.after
}

// advance decodes the next sample, and reports whether there was one.
func (p *Player) advance() bool {
	r, chunks := p.attempt.reader, p.attempt.history.tracks
	if p.broken != nil {
		return false
	}
	var err error
	if next := p.data; !next.more() || cgf.Tick(next.uint()) > chunks[p.at].last {
		if p.at+1 == len(chunks) {
			return false
		}
		p.at++
		if chunks[p.at].kind == keyChunk {
			p.decoder.restart()
		}
		p.data = cursor{}
		p.data.data, err = r.expand(chunks[p.at].id)
	}
	if err != nil || p.decoder.read(&p.data) != nil {
		lost := chunks[p.at]
		for i := p.at + 1; i < len(chunks) && chunks[i].kind != keyChunk; i++ {
			lost.last = chunks[i].last
		}
		p.broken = r.damagedChunk(lost)
		return false
	}
	p.before, p.after = p.after, p.before
	p.decoder.copyTo(&p.after)
	p.held, p.slotsOf = min(p.held+1, 2), nil
	return true
}

// compose builds the frame from the two samples that are held.
func (p *Player) compose(t time.Duration) {
	r := p.attempt.reader
	base, other := p.earliest(), &p.after
	if r.Tick(t) >= p.after.tick {
		base, other = other, base
	}
	seconds := (r.Time(other.tick) - r.Time(base.tick)).Seconds()
	ahead := max(t-r.Time(base.tick), 0).Seconds()
	if seconds < 0 {
		ahead = 0 // nothing is known past the last sample
	}
	f := &p.frame
	f.Tick, f.Time, f.Roster = r.Tick(t), t, p.attempt.Roster
	f.Smoke, f.Weather, f.Obstacles = append(f.Smoke[:0], base.smoke...), base.scene.weather, base.scene.obstacles
	f.Entities = slices.Grow(f.Entities[:0], len(base.marks))[:len(base.marks)]
	for i := range base.marks {
		m, e := &base.marks[i], &f.Entities[i]
		*e = m.entity(&r.dictionary)
		// Whoever takes the frame looks these up, and damage may have cut the lists short.
		if e.Type = r.Equipment(e.Type).ID; int(e.Unit) > len(f.Roster.Units) {
			e.Unit = 0
		}
		if to := p.find(other, i, m.id); to != nil && to.pose != m.pose && seconds != 0 {
			p.glide(e, m, to, seconds, ahead)
		}
	}
}

// find returns an entity's mark in a sample, where it is most likely at the index given.
func (p *Player) find(s *sample, likely int, id cgf.EntityID) *mark {
	if likely < len(s.marks) && s.marks[likely].id == id {
		return &s.marks[likely]
	}
	if p.slotsOf != s {
		p.slots, p.slotsOf = make(map[cgf.EntityID]int, len(s.marks)), s
		for i := range s.marks {
			p.slots[s.marks[i].id] = i
		}
	}
	if i, ok := p.slots[id]; ok {
		return &s.marks[i]
	}
	return nil
}

// glide gives an entity the rates that take it from one mark to another in so many seconds, and moves it ahead at those rates.
// One that went far faster than it can was set down there, and stays put until then.
func (p *Player) glide(e *cgf.Entity, from, to *mark, seconds, ahead float64) {
	velocity := r3.Scale(1/seconds, r3.Sub(to.position(), e.Position))
	if limit := 3*p.attempt.reader.Equipment(e.Type).Speed + 60; r3.Norm2(velocity) > limit*limit {
		return
	}
	rate := func(channel int) geo.Angle { return angle(to.pose[channel]-from.pose[channel]) / geo.Angle(seconds) }
	turn := func(a *geo.Angle, channel int) { *a = (*a + rate(channel)*geo.Angle(ahead)).Wrap() }
	e.Velocity, e.TurnRate, e.TurretRate = velocity, rate(heading), rate(turret)
	if ahead > 0 {
		e.Position = r3.Add(e.Position, r3.Scale(ahead, velocity))
		turn(&e.Attitude.Heading, heading)
		turn(&e.Attitude.Pitch, pitch)
		turn(&e.Attitude.Roll, roll)
		turn(&e.Turret, turret)
		turn(&e.Gun, gun)
	}
}
