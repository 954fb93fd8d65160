package recording

import (
	"fmt"
	"path/filepath"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
)

// Branch is Create for a run that carries on from a tick of this attempt. The new file's first attempt begins with a copy of
// the history up to and including that tick, so it plays from time zero alone. The note says what differs, such as "seed 9".
func (a *Attempt) Branch(path string, header Header, ground *terrain.Terrain, equipment *catalog.Catalog, tick cgf.Tick, note string) (*Writer, error) {
	r := a.reader
	if r.dictionary.foreign {
		return nil, fmt.Errorf("%s: only the release that recorded it (%s) can branch it", r.Path, r.Release)
	}
	w, err := create(path, header, ground, equipment, func(s *scribe) {
		s.add("attempts", 1, nil, filepath.Base(r.Path), tick, note)
		a.copyTo(s, tick)
	})
	if err == nil {
		w.fill(func(*batch) { w.tick = tick })
	}
	return w, err
}

func (a *Attempt) copyTo(s *scribe, tick cgf.Tick) {
	past := a.history.until(tick)
	for _, chunks := range [][]chunk{past.tracks, past.inputs, past.traffic, past.events} {
		for _, c := range chunks {
			// A chunk that cannot be read is copied empty, so that the branch too knows what it lacks.
			packed, _ := a.reader.packed(c.id)
			s.addChunk(s.attempt, c, packed)
			if s.chunks%64 == 0 {
				s.commit() // keeps SQLite's log short
			}
		}
	}
	for _, c := range past.checkpoints {
		b := blob{kind: checkpointChunk, tick: c.Tick, hash: c.Hash}
		for _, id := range c.chunks {
			part, _ := a.reader.packed(id)
			b.packed = append(b.packed, part...)
		}
		s.addBlob(s.attempt, b)
		s.commit()
	}
	for e := range a.Events(0, tick) {
		if queryable(e.Kind) {
			s.addEvent(s.attempt, e, s.ground)
		}
	}
}
