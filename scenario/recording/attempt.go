package recording

import (
	"iter"

	"github.com/opfor/opfor/cgf"
)

// Attempt is one history of the exercise, from time zero: all that it offers includes what came before its fork.
type Attempt struct {
	Number int // from 1

	Forked bool     // it began by a reset or as a branch, and the next four say how
	Parent int      // the attempt that was reset; 0 for a branch
	Origin string   // the name of the file that was branched
	Fork   cgf.Tick // the last tick that it shares with its parent or origin
	Note   string

	End         cgf.Tick // the last tick whose inputs and events are all stored
	Roster      cgf.Roster
	Checkpoints []Checkpoint // in order of time
	Bookmarks   []Bookmark   // in order of time

	reader  *Reader
	history history
}

// Recording returns the reader that the attempt came from.
func (a *Attempt) Recording() *Reader { return a.reader }

// Bookmark is a moment that the controller named.
type Bookmark struct {
	Name    string
	Attempt int // in which it was set
	Tick    cgf.Tick
}

// Checkpoint is the whole state at the end of a tick. Only the build that wrote it need understand it.
type Checkpoint struct {
	Tick cgf.Tick
	Hash string

	reader *Reader
	chunks []int64
}

// State reads the checkpoint's bytes. If they are damaged, an earlier checkpoint may serve.
func (c Checkpoint) State() ([]byte, error) {
	state, err := c.reader.expand(c.chunks...)
	if err != nil {
		return nil, c.reader.damaged("the checkpoint at " + Clock(c.reader.Time(c.Tick)))
	}
	return state, nil
}

// Input is something that came from outside, as Writer.Input was given it.
type Input struct {
	Tick cgf.Tick
	Data []byte
}

// Events yields the events from one tick to another, both included, in the order recorded. Each is valid until the next.
// Positions are to a tenth of a metre. Damaged chunks are passed over.
func (a *Attempt) Events(from, to cgf.Tick) iter.Seq[*cgf.Event] {
	return func(yield func(*cgf.Event) bool) {
		var e cgf.Event
		for c, data := range a.expanded(a.history.events, from, to) {
			d := eventDecoder{cursor: data, words: &a.reader.dictionary}
			for d.more() {
				if d.next(&e) && e.Tick >= from && e.Tick <= min(to, c.last) && !yield(&e) {
					return
				}
			}
			if d.bad {
				_ = a.reader.damagedChunk(c)
			}
		}
	}
}

// Inputs yields the inputs from one tick to another, both included. Damage ends them with an error, because no run can be
// repeated past it.
func (a *Attempt) Inputs(from, to cgf.Tick) iter.Seq2[Input, error] {
	return func(yield func(Input, error) bool) {
		for c, data := range a.expanded(a.history.inputs, from, to) {
			for data.more() {
				input := Input{cgf.Tick(data.uint()), data.bytes()}
				if !data.bad && input.Tick >= from && input.Tick <= min(to, c.last) && !yield(input, nil) {
					return
				}
			}
			if data.bad {
				yield(Input{}, a.reader.damagedChunk(c))
				return
			}
		}
	}
}

// Traffic yields the raw datagrams from one tick to another, both included. Damaged chunks are passed over.
func (a *Attempt) Traffic(from, to cgf.Tick) iter.Seq[Datagram] {
	return func(yield func(Datagram) bool) {
		for c, data := range a.expanded(a.history.traffic, from, to) {
			for data.more() {
				if d := data.datagram(); !data.bad && d.Tick >= from && d.Tick <= min(to, c.last) && !yield(d) {
					return
				}
			}
			if data.bad {
				_ = a.reader.damagedChunk(c)
			}
		}
	}
}

// expanded yields the chunks that touch a range of ticks, each with a cursor that is already bad if it cannot be read.
func (a *Attempt) expanded(chunks []chunk, from, to cgf.Tick) iter.Seq2[chunk, cursor] {
	return func(yield func(chunk, cursor) bool) {
		for _, c := range chunks {
			if c.last < from || c.first > to {
				continue
			}
			data := cursor{}
			var err error
			if data.data, err = a.reader.expand(c.id); err != nil {
				data.fail()
			}
			if !yield(c, data) {
				return
			}
		}
	}
}
