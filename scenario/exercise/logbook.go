package exercise

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/recording"
)

// settings is how a recorded run was started.
type settings struct {
	Start    scenario.Options // with the recording's texts and terrain, these make time zero again
	Until    time.Duration
	Exercise uint8  // on DIS; 0 for the default
	Build    string // that ran the whole history; empty if several did
}

func settingsOf(sim *Simulation, o Options) settings {
	s := settings{Start: sim.options, Until: o.Until}
	if o.DIS != nil {
		s.Exercise = o.DIS.Exercise
	}
	if o.Record != "" || o.RecordIn != "" {
		s.Build = thisBuild()
	}
	return s
}

func readSettings(r *recording.Reader) (s settings, err error) {
	if err := json.Unmarshal(r.Settings, &s); err != nil {
		return s, fmt.Errorf("%s: this build cannot read how the run was started: %w", r.Path, err)
	}
	return s, nil
}

// thisBuild returns a hash of the running program, or nothing if that cannot be read.
var thisBuild = sync.OnceValue(func() string {
	path, _ := os.Executable()
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := xxh3.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%016x", hash.Sum64())
})

// logbook is an exercise's recording. A nil one records nothing.
type logbook struct {
	path   string
	writer *recording.Writer
	saved  cgf.Tick // of the latest checkpoint
	failed bool     // and that has been told
}

// fork is where a new recording branches from an old one.
type fork struct {
	attempt *recording.Attempt
	note    string
	seed    uint64 // from there on
}

func openLogbook(sim *Simulation, o *Options, s settings, from *fork) (_ *logbook, err error) {
	header, config, tick := headerOf(sim), sim.world.Config(), sim.world.Tick()
	header.Release = o.Release
	if header.Settings, err = json.Marshal(s); err != nil {
		return nil, err
	}
	l := &logbook{saved: tick}
	err = l.create(o.Record, o.RecordIn, header.Name, func(path string) (*recording.Writer, error) {
		if from == nil {
			return recording.Create(path, header, config.Terrain, config.Catalog)
		}
		header.Seed = from.seed
		return from.attempt.Branch(path, header, config.Terrain, config.Catalog, tick, from.note)
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

// create starts the recording at a path or, with none, under a new name in a folder.
func (l *logbook) create(path, folder, name string, open func(path string) (*recording.Writer, error)) (err error) {
	stem := filepath.Join(folder, fileName(name)+time.Now().Format("-20060102-150405"))
	for n := 1; ; n++ {
		if l.path = path; path == "" {
			// Two engines may start in one folder in the same second.
			if l.path = stem + ".opfor"; n > 1 {
				l.path = fmt.Sprintf("%s-%d.opfor", stem, n)
			}
		}
		if l.writer, err = open(l.path); path != "" || !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

func headerOf(sim *Simulation) recording.Header {
	s := sim.scenario
	header := recording.Header{Name: s.Name, Seed: sim.world.Seed(), Step: s.Step, Start: s.Start, Texts: s.Bundle}
	for _, g := range s.Graphics {
		header.Graphics = append(header.Graphics, recording.Graphic{Name: g.Name, Shape: recording.Shape(g.Shape), Points: g.Points})
	}
	for _, o := range s.Objectives {
		header.Objectives = append(header.Objectives, recording.Objective{Name: o.Name, Side: s.Sides[o.Side].Name, Description: o.Description()})
	}
	return header
}

// fileName keeps the letters and digits of a scenario's name, and not so many as to pass a file system's limit.
func fileName(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "exercise"
	}
	return fmt.Sprintf("%.48s", strings.Join(words, "-"))
}

// discard removes a recording of an exercise that could not start.
func (l *logbook) discard() error {
	if l == nil {
		return nil
	}
	_ = l.writer.Close(nil) // nothing in it is wanted
	return os.Remove(l.path)
}

func (l *logbook) record(frame *cgf.Frame, events []cgf.Event) {
	if l != nil {
		l.writer.Record(frame, events)
	}
}

func (l *logbook) inputs(tick cgf.Tick, inputs []Input) {
	if l == nil {
		return
	}
	for i := range inputs {
		// What cannot be encoded is kept as nothing, which stops a resume there with an error, and never sends it astray.
		data, _ := inputs[i].encode()
		l.writer.Input(tick, data)
	}
}

func (l *logbook) traffic(packets []federate.Packet) {
	if l == nil {
		return
	}
	for _, p := range packets {
		l.writer.Traffic(recording.Datagram{Time: p.Time, From: p.From, To: p.To, Data: p.Data})
	}
}

// A checkpoint costs about as much time as ten ticks, and as much disk as a minute of tracks, whatever the size of the world.
// A small one has them often, so that branching is instant; a large one rarely, so that they add little to its file.
const (
	checkpointPerEntity = 30 * time.Millisecond
	closestCheckpoints  = time.Minute
	furthestCheckpoints = 5 * time.Minute
)

func (l *logbook) checkpointIfDue(sim *Simulation) {
	if l == nil {
		return
	}
	interval := min(max(time.Duration(len(sim.world.Frame().Entities))*checkpointPerEntity, closestCheckpoints), furthestCheckpoints)
	if tick := sim.world.Tick(); tick >= l.saved+sim.TickAt(interval) && l.writer.Err() == nil {
		l.checkpoint(tick, sim.Snapshot().Encode)
	}
}

func (l *logbook) checkpoint(tick cgf.Tick, encode func() (state []byte, hash string, err error)) {
	if tick != l.saved {
		l.saved = tick
		l.writer.Checkpoint(tick, encode)
	}
}

// newFailure returns why recording has stopped, the first time that it is asked after that.
func (l *logbook) newFailure() error {
	if l == nil || l.failed {
		return nil
	}
	err := l.writer.Err()
	l.failed = err != nil
	return err
}
