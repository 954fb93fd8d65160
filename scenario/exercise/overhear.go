package exercise

import (
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
	routing "github.com/opfor/opfor/terrain/route"
)

// OverhearOptions says how to record an exercise that Opfor takes no part in.
type OverhearOptions struct {
	DIS     dis.Options
	Name    string
	Record  string             // the file to record in, which must not exist; by default a new NAME-DATE-TIME.opfor here
	Release string             // of the program
	Ground  *scenario.Scenario // lends its terrain and catalogue; nil for a plain round the first entity heard
	Until   time.Duration      // after that entity; 0 for the end of the traffic

	Progress func(Overheard) // called after each tick; may be nil
	Warn     func(string)    // may be nil
}

// Overheard tells what has been recorded.
type Overheard struct {
	Recording string  `json:"recording"`
	Seconds   float64 `json:"seconds"`
	Entities  int     `json:"entities"`
	PDUs      uint64  `json:"pdus"`
	Malformed uint64  `json:"malformed"`
}

// ErrNothingHeard says that no entity of the exercise spoke, so there is no recording.
var ErrNothingHeard = errors.New("no entity of that exercise was heard, so nothing was recorded; opfor dis doctor can say why")

const (
	overheardStep  = 100 * time.Millisecond
	overheardPlain = 20e3 // metres on a side
	// longestGap is the most silence that is recorded, so that one wrong time in a capture cannot cost years of ticks.
	longestGap = 10 * time.Minute
)

// Overhear makes a recording of traffic, for playback and report, from its first entity on. Time is the packets' own, and one with
// no data only moves it on.
func Overhear(packets iter.Seq2[federate.Packet, error], o OverhearOptions) (Overheard, error) {
	var e *eavesdropper
	var failure error
	for packet, err := range packets {
		if at, found := firstEntity(&packet, cmp.Or(o.DIS.Exercise, dis.DefaultExercise)); err == nil && e == nil && found {
			e, err = eavesdrop(o, at, packet.Time)
		}
		if failure = err; err != nil || e != nil && !e.hear(packet) {
			break
		}
	}
	if e == nil {
		return Overheard{}, cmp.Or(failure, ErrNothingHeard)
	}
	if o.Until == 0 || e.world.Now() < o.Until {
		e.tick() // for the last packets
	}
	return e.summary(), errors.Join(failure, e.log.writer.Close(e.world.Frame()))
}

// firstEntity returns where the first platform or life form in a packet is, if that is on earth.
func firstEntity(packet *federate.Packet, exercise uint8) (geo.LatLon, bool) {
	for raw, err := range pdu.Split(packet.Data) {
		var s pdu.EntityState
		if err != nil || raw.Type() != pdu.TypeEntityState || s.Decode(raw) != nil || s.Exercise != exercise {
			continue
		}
		at, height := geo.FromECEF(r3.Vec{X: s.Location[0], Y: s.Location[1], Z: s.Location[2]})
		if kind := s.EntityType.Kind; height > -12e3 && height < 100e3 && (kind == federate.KindPlatform || kind == federate.KindLifeForm) {
			return at, true
		}
	}
	return geo.LatLon{}, false
}

// eavesdropper is a world with no entities of its own, and its recording.
type eavesdropper struct {
	OverhearOptions
	world    *cgf.World
	observer *dis.Observer
	log      *logbook
	start    time.Time
	skipped  time.Duration // of long silences
}

func eavesdrop(o OverhearOptions, at geo.LatLon, start time.Time) (*eavesdropper, error) {
	config := cgf.Config{Catalog: catalog.Default()}
	if o.Ground != nil {
		config = o.Ground.WorldConfig(1)
	} else {
		plain, err := generate.Country(generate.Options{Center: at, Size: overheardPlain, Flat: true})
		if err != nil {
			return nil, err
		}
		if config.Terrain, err = terrain.New(plain); err != nil {
			return nil, err
		}
		config.Planner = routing.NewPlanner(config.Terrain)
	}
	e := &eavesdropper{OverhearOptions: o, start: start, log: &logbook{}}
	var err error
	if e.world, err = cgf.New(config, cgf.Setup{Step: overheardStep}); err != nil {
		return nil, err
	}
	scene := federate.Scene{Map: config.Terrain.Map(), Catalog: config.Catalog, Step: overheardStep}
	if e.observer, err = dis.NewObserver(o.DIS, scene, e.world.Frame(), start); err != nil {
		return nil, err
	}
	header := recording.Header{Name: o.Name, Release: o.Release, Step: overheardStep}
	if header.Settings, err = json.Marshal(settings{Exercise: o.DIS.Exercise}); err != nil {
		return nil, err
	}
	if err := e.log.create(o.Record, ".", o.Name, func(path string) (*recording.Writer, error) {
		return recording.Create(path, header, config.Terrain, config.Catalog)
	}); err != nil {
		return nil, err
	}
	e.log.record(e.world.Frame(), nil)
	return e, nil
}

// hear runs the world up to a packet and takes it in. It reports whether to go on.
func (e *eavesdropper) hear(packet federate.Packet) bool {
	e.skipped += max(packet.Time.Sub(e.start)-e.skipped-e.world.Now()-longestGap, 0)
	packet.Time = packet.Time.Add(-e.skipped)
	for e.world.Now()+overheardStep <= packet.Time.Sub(e.start) {
		if e.tick(); e.Until > 0 && e.world.Now() >= e.Until || e.log.writer.Err() != nil {
			return false
		}
	}
	if packet.Data != nil && e.observer.Hear(&packet) {
		e.log.traffic([]federate.Packet{packet})
	}
	return true
}

func (e *eavesdropper) tick() {
	events := e.world.Step(e.observer.Commands(e.world.Now() + overheardStep))
	e.log.record(e.world.Frame(), events)
	for _, warning := range e.observer.Warnings() {
		if e.Warn != nil {
			e.Warn(warning)
		}
	}
	if e.Progress != nil {
		e.Progress(e.summary())
	}
}

func (e *eavesdropper) summary() Overheard {
	c := e.observer.Counters()
	return Overheard{
		Recording: e.log.path, Seconds: e.world.Now().Seconds(), Entities: len(e.world.Frame().Roster.Entities), PDUs: c.Received, Malformed: c.Malformed,
	}
}
