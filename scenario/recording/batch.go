package recording

import (
	"cmp"
	"slices"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
)

// batchSize is roughly the bytes at which a batch is stored without waiting for the clock. At twice that, the run waits.
const batchSize = 2 << 20

// batch is what has been recorded and not yet stored. The run fills one while the scribe stores another.
type batch struct {
	ticks           span // of the frames and events
	roster          cgf.Roster
	fresh           rosterSize // where the part of the roster that is not yet stored begins
	events          []cgf.Event
	samples         []sample
	marks           []mark // the memory behind the samples
	inputs, traffic stream
	blobs           []blob
	size            int // bytes
}

type rosterSize struct{ sides, units, entities int }

// span is a range of ticks, at first empty.
type span struct {
	first, last cgf.Tick
	any         bool
}

func (s *span) include(tick cgf.Tick) {
	if !s.any {
		*s = span{tick, tick, true}
	}
	s.first, s.last = min(s.first, tick), max(s.last, tick)
}

// stream is records that each begin with their tick.
type stream struct {
	span
	data []byte
}

// blob is the terrain or a checkpoint, compressed.
type blob struct {
	kind   string
	tick   cgf.Tick
	hash   string
	packed []byte
}

func (b *batch) reset() {
	*b = batch{
		events: b.events[:0], samples: b.samples[:0], marks: b.marks[:0],
		inputs: stream{data: b.inputs.data[:0]}, traffic: stream{data: b.traffic.data[:0]},
	}
}

// scribe turns batches into rows.
type scribe struct {
	*store
	ground      *geo.Map
	attempt     int
	tracks      trackEncoder
	events      eventEncoder
	raw, packed []byte
}

// write stores a batch. The chunk of events comes last, even if it is empty: it vouches that all is there up to its last tick.
func (s *scribe) write(b *batch) {
	s.addRoster(b.roster, b.fresh)
	s.writeSamples(b.samples)
	if b.inputs.any {
		s.pack(inputsChunk, b.inputs.span, b.inputs.data)
	}
	if b.traffic.any {
		s.pack(trafficChunk, b.traffic.span, b.traffic.data)
	}
	for _, blob := range b.blobs {
		s.addBlob(s.attempt, blob)
	}
	for i := range b.events {
		if e := &b.events[i]; queryable(e.Kind) {
			s.addEvent(s.attempt, e, s.ground)
		}
	}
	if b.ticks.any {
		s.pack(eventsChunk, b.ticks, s.events.encode(b.events))
	}
}

func (s *scribe) pack(kind string, ticks span, data []byte) {
	s.packed = compressor().EncodeAll(data, s.packed[:0])
	s.addChunk(s.attempt, chunk{kind: kind, first: ticks.first, last: ticks.last}, s.packed)
}

// writeSamples starts a new chunk at each key.
func (s *scribe) writeSamples(samples []sample) {
	for len(samples) > 0 {
		kind := tracksChunk
		if s.tracks.samples%keyInterval == 0 {
			kind = keyChunk
			s.tracks.restart()
		}
		n := min(len(samples), keyInterval-s.tracks.samples)
		s.raw = s.raw[:0]
		for i := range n {
			var err error
			s.raw, err = s.tracks.appendSample(s.raw, &samples[i])
			s.err = cmp.Or(s.err, err)
		}
		s.pack(kind, span{first: samples[0].tick, last: samples[n-1].tick}, s.raw)
		samples = samples[n:]
	}
}

func (s *store) addBlob(attempt int, b blob) {
	first := s.chunks + 1
	for part := range slices.Chunk(b.packed, partSize) {
		s.addChunk(attempt, chunk{kind: b.kind, first: b.tick, last: b.tick}, part)
	}
	if b.kind == checkpointChunk {
		s.add("checkpoints", attempt, b.tick, b.hash, first, s.chunks)
	}
}

func (s *scribe) addRoster(r cgf.Roster, from rosterSize) {
	for id := from.sides; id < len(r.Sides); id++ {
		s.add("sides", s.attempt, id, r.Sides[id].Name, r.Sides[id].Force.String())
	}
	for _, u := range r.Units[from.units:] {
		s.add("units", s.attempt, u.ID, orNull(u.Parent), u.Side, u.Name, u.Echelon.String(), u.External)
	}
	for _, e := range r.Entities[from.entities:] {
		s.add("entities", s.attempt, e.ID, orNull(e.Unit), e.Type, e.Force.String(), e.Name, e.Marking)
	}
}
