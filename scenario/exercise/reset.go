package exercise

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/terrain/geo"
)

// startMark is the bookmark that every exercise has.
const startMark = "start"

// ErrNoBookmark is the answer to a reset to a bookmark that has not been set.
var ErrNoBookmark = errors.New("no bookmark")

// mark is a moment to reset to.
type mark struct {
	name     string
	tick     cgf.Tick
	attempt  int       // in the recording
	snapshot *Snapshot // only where there is no recording to read it from
}

// Bookmark names the present moment. Of two with one name, the later counts.
func (c Control) Bookmark(name string) error {
	e := c.e
	if e.phase() == Ended {
		return ErrEnded
	}
	if name = strings.TrimSpace(name); name == "" {
		return errors.New("a bookmark needs a name")
	}
	e.note(cgf.Bookmark, name)
	m, snapshot := mark{name: name, tick: e.sim.world.Tick()}, e.sim.Snapshot()
	if e.log != nil {
		m.attempt = e.log.writer.Attempt()
		e.log.checkpoint(m.tick, snapshot.Encode)
	}
	if e.log == nil || e.log.writer.Err() != nil {
		m.snapshot = snapshot
	}
	e.marks = append(e.marks, m)
	return nil
}

// Bookmarks lists the moments that can be reset to, in the order that they were named.
func (c Control) Bookmarks() (list []recording.Bookmark) {
	for _, m := range c.e.marks {
		list = append(list, recording.Bookmark{Name: m.name, Attempt: m.attempt, Tick: m.tick})
	}
	return list
}

// Standing is where a trainee was at the moment reset to, for its crew to go back there.
type Standing struct {
	Name, Marking string
	At            geo.LatLon
	Heading       geo.Angle // from true north
	Damage        cgf.Damage
}

// Reset puts our forces back to a bookmark, or to the latest if none is named. It freezes the peers and waits for Start. Inputs
// that were waiting are dropped, and scripts stay as last reloaded.
func (c Control) Reset(bookmark string) ([]Standing, error) {
	names := make([]string, 0, len(c.e.marks))
	for _, m := range slices.Backward(c.e.marks) {
		if names = append(names, m.name); bookmark == "" || strings.EqualFold(m.name, strings.TrimSpace(bookmark)) {
			return c.e.reset(m, "reset to bookmark "+m.name)
		}
	}
	return nil, fmt.Errorf("%w %q%s", ErrNoBookmark, bookmark, problem.Suggest(bookmark, names))
}

// ResetTo is Reset to any time in the present attempt. It needs a recording.
func (c Control) ResetTo(at time.Duration) ([]Standing, error) {
	e := c.e
	switch {
	case e.log == nil:
		return nil, errors.New("with recording off, a reset can go only to a bookmark")
	case at > e.sim.world.Now():
		return nil, fmt.Errorf("%s has not come yet; it is %s", recording.Clock(at), recording.Clock(e.sim.world.Now()))
	}
	return e.reset(mark{tick: e.sim.TickAt(at), attempt: e.log.writer.Attempt()}, "reset to "+recording.Clock(at))
}

func (e *Exercise) reset(m mark, note string) ([]Standing, error) {
	if e.phase() == Ended {
		return nil, ErrEnded
	}
	e.move(reset)
	sim, err := e.recall(m)
	if err != nil {
		return nil, fmt.Errorf("cannot reset, so the exercise waits where it was: %w", err)
	}
	if e.log != nil {
		e.log.writer.Rewind(e.sim.world.Frame(), m.attempt, m.tick, note)
		e.log.saved = m.tick
	}
	e.sim, e.pending = sim, nil
	e.roll.Rewind()
	if e.link != nil {
		e.link.Rewind(sim.world.Frame())
	}
	e.note(cgf.Intervention, note)
	e.forgetAbsent()
	e.reloadAgain()
	return standings(sim.world), nil
}

// recall returns the simulation as it was at a mark.
func (e *Exercise) recall(m mark) (*Simulation, error) {
	if m.snapshot != nil {
		state, _, err := m.snapshot.Encode()
		if err != nil {
			return nil, err
		}
		return e.sim.restore(state)
	}
	_ = e.log.writer.Flush() // even a recording that has stopped may hold the mark
	reader, err := recording.Open(e.log.path)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	attempt, err := reader.Attempt(m.attempt)
	if err != nil {
		return nil, err
	}
	if m.tick > attempt.End {
		return nil, fmt.Errorf("%s: it holds nothing after %s", reader.Path, recording.Clock(reader.Time(attempt.End)))
	}
	return rebuilding{recipe: e.sim.recipe, attempt: attempt}.at(e.interrupted, m.tick, m.tick)
}

// forgetAbsent drops recorded remote entities where there is no network to time them out.
func (e *Exercise) forgetAbsent() {
	var absent cgf.Forget
	for _, entity := range e.sim.world.Frame().Entities {
		if entity.Remote {
			absent.Entities = append(absent.Entities, entity.ID)
		}
	}
	if e.link == nil && absent.Entities != nil {
		e.pending = append(e.pending, Input{Commands: Commands{absent}})
	}
}

func standings(world *cgf.World) (list []Standing) {
	for _, info := range world.Frame().Roster.Entities {
		if e := world.Entity(info.ID); e != nil && e.Remote {
			place := world.Config().Terrain.Map().Place(e.Position)
			list = append(list, Standing{info.Name, info.Marking, place.LatLon, e.Attitude.Heading + place.Convergence(), e.Damage})
		}
	}
	return list
}
