package recording

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
)

// commitInterval is the wall time between commits. With the time that one takes, it bounds what a crash loses.
const commitInterval = 750 * time.Millisecond

// Writer records an exercise. Its methods copy what they are given and return at once, unless the disk has fallen behind: then
// they wait. After a failure they do nothing, so the exercise can go on; ask Err. Traffic, Flush and Err may be called from any
// goroutine until Close, and the rest from one.
type Writer struct {
	path  string
	every cgf.Tick // ticks between samples

	mu      sync.Mutex
	room    sync.Cond // the pending batch was taken
	pending *batch
	tick    cgf.Tick // the latest recorded
	err     error

	attempt int
	sampled span // in this attempt
	scene   *scene
	roster  rosterSize // recorded so far in this attempt

	full    chan struct{}      // the pending batch should be stored
	calls   chan func(*scribe) // run between batches; closed to stop
	stopped chan error
	beside  chan struct{} // held while the terrain or a checkpoint is being encoded
}

// Create starts a recording in a new file, whose first attempt is number 1. If the file exists, the error is fs.ErrExist.
func Create(path string, header Header, ground *terrain.Terrain, equipment *catalog.Catalog) (*Writer, error) {
	return create(path, header, ground, equipment, func(s *scribe) { s.add("attempts", 1, nil, nil, nil, nil) })
}

func create(path string, header Header, ground *terrain.Terrain, equipment *catalog.Catalog, begin func(*scribe)) (*Writer, error) {
	if header.Step <= 0 {
		return nil, fmt.Errorf("%s: a recording needs the length of a tick", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s: %w, and a recording never overwrites one; choose another name", path, fs.ErrExist)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	file.Close()
	db, err := newStore(path)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: cannot record: %w", path, err), os.Remove(path))
	}
	if header.Created.IsZero() {
		header.Created = time.Now()
	}
	s := &scribe{store: db, ground: ground.Map(), attempt: 1}
	s.addHeader(header, ground.Map().Origin())
	s.addWords()
	s.addCatalog(equipment)
	begin(s)
	if s.commit(); s.err != nil {
		return nil, errors.Join(fmt.Errorf("%s: cannot record: %w", path, s.close()), os.Remove(path))
	}

	w := &Writer{
		path: path, every: cgf.Tick(max(SampleInterval/header.Step, 1)), pending: &batch{}, attempt: 1,
		full: make(chan struct{}, 1), calls: make(chan func(*scribe)), stopped: make(chan error), beside: make(chan struct{}, 1),
	}
	w.room.L = &w.mu
	go w.run(s)
	w.encodeBeside(terrainChunk, 0, func() ([]byte, string, error) {
		data, err := ground.MarshalBinary()
		return data, "", err
	})
	return w, nil
}

// Record takes a frame and the events that led to it. Call it once before the first step, and after every step. It may be called
// again with the same frame, for events raised during a pause. Interventions, bookmarks, objectives and the result are events.
func (w *Writer) Record(frame *cgf.Frame, events []cgf.Event) {
	w.fill(func(b *batch) {
		w.tick = frame.Tick
		b.ticks.include(frame.Tick)
		exact := frame.Tick%w.every == 0 || !w.sampled.any
		for i := range events {
			b.ticks.include(events[i].Tick)
			exact = exact || events[i].Kind == cgf.Bookmark
		}
		b.events = append(b.events, events...)
		b.size += len(events) * int(unsafe.Sizeof(cgf.Event{}))
		if size := (rosterSize{len(frame.Roster.Sides), len(frame.Roster.Units), len(frame.Roster.Entities)}); size != w.roster {
			if b.roster.Sides == nil && b.roster.Units == nil && b.roster.Entities == nil {
				b.fresh = w.roster
			}
			b.roster, w.roster = frame.Roster, size
		}
		if exact {
			w.sample(b, frame)
		}
	})
}

func (w *Writer) sample(b *batch, frame *cgf.Frame) {
	if w.sampled.any && frame.Tick <= w.sampled.last {
		return
	}
	w.sampled.include(frame.Tick)
	w.scene = w.scene.next(frame)
	start, n := len(b.marks), len(frame.Entities)
	b.marks = slices.Grow(b.marks, n)[:start+n]
	marks := b.marks[start:]
	for i := range marks {
		marks[i].set(&frame.Entities[i])
	}
	b.samples = append(b.samples, sample{frame.Tick, marks, slices.Clone(frame.Smoke), w.scene})
	b.size += n*int(unsafe.Sizeof(mark{})) + int(unsafe.Sizeof(sample{}))
}

// Input keeps something that came from outside. Its tick is that of the frame which first showed its effect, so a checkpoint
// includes the inputs of its own tick. Call it before that frame's Record; a tick may have several.
func (w *Writer) Input(tick cgf.Tick, data []byte) {
	w.fill(func(b *batch) {
		b.inputs.include(tick)
		b.inputs.data = appendBytes(appendUint(b.inputs.data, tick), data)
		b.size += len(data)
	})
}

// Traffic keeps a datagram, under the latest recorded tick.
func (w *Writer) Traffic(d Datagram) {
	w.fill(func(b *batch) {
		d.Tick = w.tick
		b.traffic.include(d.Tick)
		b.traffic.data = d.appendTo(b.traffic.data)
		b.size += len(d.Data)
	})
}

// Checkpoint keeps the state at the end of a tick. It calls encode beside the run, and first waits for the one before.
func (w *Writer) Checkpoint(tick cgf.Tick, encode func() (state []byte, hash string, err error)) {
	if w.Err() == nil {
		w.encodeBeside(checkpointChunk, tick, encode)
	}
}

func (w *Writer) encodeBeside(kind string, tick cgf.Tick, encode func() ([]byte, string, error)) {
	w.beside <- struct{}{}
	go func() {
		defer func() { <-w.beside }()
		data, hash, err := encode()
		if err != nil {
			w.fail(fmt.Errorf("encoding the %s: %w", kind, err))
			return
		}
		packed := compressor().EncodeAll(data, nil)
		w.fill(func(b *batch) {
			b.blobs = append(b.blobs, blob{kind, tick, hash, packed})
			b.size += len(packed)
		})
	}()
}

// Attempt returns the number of the attempt being recorded.
func (w *Writer) Attempt() int { return w.attempt }

// Rewind ends the attempt at its last frame, and begins another that shares the history of attempt parent up to and including
// a tick. The note says why, such as "reset to bookmark Contact". Record the restored frame next.
func (w *Writer) Rewind(last *cgf.Frame, parent int, tick cgf.Tick, note string) {
	w.finish(last)
	w.attempt++
	w.call(func(s *scribe) {
		s.attempt = w.attempt
		s.tracks.restart()
		s.add("attempts", s.attempt, parent, nil, tick, note)
	})
	w.fill(func(*batch) { w.tick, w.sampled, w.roster = tick, span{}, rosterSize{} })
}

// Flush returns once all that was recorded is in the file, where a Reader opened afterwards finds it.
func (w *Writer) Flush() error {
	w.beside <- struct{}{}
	<-w.beside
	w.call(func(*scribe) {})
	return w.Err()
}

// Close ends the recording at its last frame, which may be nil if there was none. It returns what Err would.
func (w *Writer) Close(last *cgf.Frame) error {
	w.finish(last)
	close(w.calls)
	w.fail(<-w.stopped)
	return w.Err()
}

// Err says why recording has stopped, or is nil.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

func (w *Writer) finish(last *cgf.Frame) {
	if last != nil {
		w.Record(last, nil)
		w.fill(func(b *batch) { w.sample(b, last) })
	}
	_ = w.Flush() // Err keeps it
}

// fill adds to the pending batch once that has room.
func (w *Writer) fill(add func(*batch)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// A batch has room for at least a sample and the ticks up to the next, however many entities there are.
	for w.err == nil && w.pending.size >= 2*batchSize*max(1, w.roster.entities/10_000) {
		w.room.Wait()
	}
	if w.err != nil {
		return
	}
	if add(w.pending); w.pending.size >= batchSize {
		select {
		case w.full <- struct{}{}:
		default:
		}
	}
}

func (w *Writer) fail(err error) {
	if err == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.err = cmp.Or(w.err, fmt.Errorf("%s: recording has stopped: %w; what was recorded until then still opens", w.path, err))
	w.room.Broadcast()
}

// call stores the pending batch, runs do, and commits.
func (w *Writer) call(do func(*scribe)) {
	done := make(chan struct{})
	w.calls <- func(s *scribe) {
		do(s)
		s.commit()
		w.fail(s.err)
		close(done)
	}
	<-done
}

// run is the goroutine beside the tick.
func (w *Writer) run(s *scribe) {
	clock := time.NewTicker(commitInterval)
	defer clock.Stop()
	taken := &batch{}
	for {
		then := func(*scribe) {}
		select {
		case <-w.full:
		case <-clock.C:
			then = (*scribe).commit
		case then = <-w.calls:
			if then == nil {
				w.stopped <- s.close()
				return
			}
		}
		w.mu.Lock()
		taken, w.pending = w.pending, taken
		w.room.Broadcast()
		w.mu.Unlock()

		s.write(taken)
		taken.reset()
		then(s)
		w.fail(s.err)
	}
}
