package recording

import (
	"slices"

	"github.com/opfor/opfor/cgf"
)

// history is where the parts of an attempt lie, in the order recorded.
type history struct {
	tracks, events, inputs, traffic []chunk
	checkpoints                     []Checkpoint
	bookmarks                       []Bookmark
}

// until returns the history up to and including a tick.
func (h history) until(tick cgf.Tick) history {
	clip := func(chunks []chunk) (kept []chunk) {
		for _, c := range chunks {
			if c.first <= tick {
				c.last = min(c.last, tick)
				kept = append(kept, c)
			}
		}
		return kept
	}
	return history{
		clip(h.tracks), clip(h.events), clip(h.inputs), clip(h.traffic),
		slices.DeleteFunc(slices.Clone(h.checkpoints), func(c Checkpoint) bool { return c.Tick > tick }),
		slices.DeleteFunc(slices.Clone(h.bookmarks), func(b Bookmark) bool { return b.Tick > tick }),
	}
}

func (h history) then(next history) history {
	return history{
		append(h.tracks, next.tracks...), append(h.events, next.events...), append(h.inputs, next.inputs...),
		append(h.traffic, next.traffic...), append(h.checkpoints, next.checkpoints...), append(h.bookmarks, next.bookmarks...),
	}
}

// lose notes that chunks of any kind may be missing, from the last tick that is vouched for until another.
func (h *history) lose(until cgf.Tick) {
	var from cgf.Tick
	if len(h.events) > 0 {
		from = h.events[len(h.events)-1].last + 1
	}
	lost := func(kind string) chunk { return chunk{kind: kind, first: from, last: max(from, until)} }
	h.tracks, h.events = append(h.tracks, lost(tracksChunk)), append(h.events, lost(eventsChunk))
	h.inputs, h.traffic = append(h.inputs, lost(inputsChunk)), append(h.traffic, lost(trafficChunk))
}

// readAttempts reads all but the data of the chunks. The chunks come first: in a file that is growing, whatever they mention
// is then sure to be in the other tables.
func (r *Reader) readAttempts() {
	var a Attempt
	r.rows("attempts", "fork_tick IS NOT NULL, ifnull(parent, 0), ifnull(origin, ''), ifnull(fork_tick, 0), ifnull(note, '')",
		[]any{&a.Forked, &a.Parent, &a.Origin, &a.Fork, &a.Note}, func() {
			a.reader, a.Number = r, len(r.Attempts)+1
			r.Attempts = append(r.Attempts, new(a))
		})
	r.readChunks()
	r.readRosters()
	r.readMoments()
	for _, a := range r.Attempts {
		if a.Parent > 0 && a.Parent < a.Number {
			parent := r.Attempts[a.Parent-1]
			a.history = parent.history.until(a.Fork).then(a.history)
			if len(a.Roster.Entities) == 0 {
				a.Roster = parent.Roster
			}
		}
		for _, c := range a.history.events {
			a.End = max(a.End, c.last)
		}
		a.history = a.history.until(a.End)
		a.Checkpoints, a.Bookmarks = a.history.checkpoints, a.history.bookmarks
	}
}

// owner returns the attempt that a row names, or else one that nobody will see.
func (r *Reader) owner(number int) *Attempt {
	if number < 1 || number > len(r.Attempts) {
		return &Attempt{}
	}
	return r.Attempts[number-1]
}

// readChunks lists the chunks, and feels its way past pages of the table that cannot be read.
func (r *Reader) readChunks() {
	var c chunk
	var number int
	var latest int64
	previous := r.owner(1)
	each := func() {
		a := r.owner(number)
		h := &a.history
		if c.id != latest+1 {
			if previous != a {
				previous.history.lose(0)
			}
			h.lose(c.last)
		}
		latest, previous = c.id, a
		switch c.kind {
		case keyChunk, tracksChunk:
			h.tracks = append(h.tracks, c)
		case eventsChunk:
			h.events = append(h.events, c)
		case inputsChunk:
			h.inputs = append(h.inputs, c)
		case trafficChunk:
			h.traffic = append(h.traffic, c)
		case terrainChunk:
			r.ground = append(r.ground, c.id)
		}
	}
	for skip := int64(0); skip < 1<<24; skip += 1 + skip/8 {
		before := latest
		if scan(r.db, "SELECT id, attempt, kind, first_tick, last_tick FROM chunks WHERE id > ?",
			[]any{&c.id, &number, &c.kind, &c.first, &c.last}, each, latest+skip) == nil {
			return
		}
		_ = r.damaged("all of its chunks")
		if latest > before {
			skip = 0
		}
	}
}

func (r *Reader) readRosters() {
	var number int
	var side cgf.Side
	r.rows("sides", "attempt, name, force", []any{&number, &side.Name, word{&side.Force}}, func() {
		roster := &r.owner(number).Roster
		roster.Sides, side = append(roster.Sides, side), cgf.Side{}
	})
	var u cgf.UnitInfo
	r.rows("units", "attempt, id, ifnull(parent, 0), side, name, echelon, external",
		[]any{&number, &u.ID, &u.Parent, &u.Side, &u.Name, word{&u.Echelon}, &u.External}, func() {
			roster := &r.owner(number).Roster
			if int(u.ID) == len(roster.Units)+1 && u.Parent < u.ID && int(u.Side) < len(roster.Sides) {
				roster.Units = append(roster.Units, u)
			} else if number <= len(r.Attempts) {
				_ = r.damaged("all of its units")
			}
			u = cgf.UnitInfo{}
		})
	var e cgf.EntityInfo
	r.rows("entities", "attempt, id, ifnull(unit, 0), equipment, force, name, marking",
		[]any{&number, &e.ID, &e.Unit, &e.Type, word{&e.Force}, &e.Name, &e.Marking}, func() {
			roster := &r.owner(number).Roster
			if e.Type = r.Equipment(e.Type).ID; int(e.Unit) > len(roster.Units) {
				e.Unit = 0
			}
			roster.Entities, e = append(roster.Entities, e), cgf.EntityInfo{}
		})
}

// readMoments reads the checkpoints and bookmarks.
func (r *Reader) readMoments() {
	var number int
	var c Checkpoint
	var first, last int64
	r.rows("checkpoints", "attempt, tick, state_hash, first_chunk, last_chunk", []any{&number, &c.Tick, &c.Hash, &first, &last}, func() {
		c.reader, c.chunks = r, nil
		for i := range min(last-first+1, 4096) {
			c.chunks = append(c.chunks, first+i)
		}
		h := &r.owner(number).history
		h.checkpoints = append(h.checkpoints, c)
	})
	var b Bookmark
	if scan(r.db, "SELECT attempt, tick, ifnull(text, '') FROM events WHERE kind = 'bookmark'", []any{&b.Attempt, &b.Tick, &b.Name}, func() {
		h := &r.owner(b.Attempt).history
		h.bookmarks = append(h.bookmarks, b)
	}) != nil {
		_ = r.damaged("all of its bookmarks")
	}
}
