package exercise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/recording"
)

// Branch says where to carry on from a recording, and what to change there.
type Branch struct {
	At      cgf.Tick // at most the attempt's end
	Seed    *uint64  // for all later draws; nil keeps the recorded one
	Scripts []string // files that replace the doctrines of the same names
	Force   bool     // go on even if this build does not reproduce the recorded hashes
	Workers int

	Progress func(now, to time.Duration) // called while the history is run again; may be nil
}

// StartOf returns how a recorded run was started.
func StartOf(r *recording.Reader) (scenario.Options, error) {
	s, err := readSettings(r)
	return s.Start, err
}

// Resume is Open for an exercise that carries on from a recording, which it only reads. A new recording begins with a copy of the
// history. With no Until of its own, it stops where the recorded run was to, if that is still ahead.
func Resume(ctx context.Context, attempt *recording.Attempt, b Branch, o Options) (*Exercise, error) {
	r := attempt.Recording()
	if b.At > attempt.End {
		return nil, fmt.Errorf("%s: it ends at %s, before %s", r.Path, recording.Clock(r.Time(attempt.End)), recording.Clock(r.Time(b.At)))
	}
	played, err := scenarioOf(r)
	if err != nil {
		return nil, err
	}
	return b.open(ctx, attempt, played, o)
}

func (b *Branch) open(ctx context.Context, attempt *recording.Attempt, played *scenario.Scenario, o Options) (*Exercise, error) {
	r := attempt.Recording()
	at := r.Time(b.At)
	recorded, err := readSettings(r)
	if err != nil {
		return nil, err
	}
	asked := o.Until > 0
	if !asked && r.Tick(recorded.Until) > b.At {
		o.Until = recorded.Until
	}
	if until := cmp.Or(o.Until, played.Duration); until > 0 && !o.Attended && (until < at || until == at && !asked) {
		return nil, fmt.Errorf("%s: there is nothing to run from %s to %s; start earlier, or end later", r.Path, recording.Clock(at), recording.Clock(until))
	}

	sameBuild := recorded.Build != "" && recorded.Build == thisBuild()
	sim, err := b.rebuild(ctx, attempt, recipe{played, recorded.Start, b.Workers}, sameBuild)
	if err != nil {
		return nil, err
	}
	if sim.Ended() && !asked && !o.Attended {
		return nil, fmt.Errorf("%s: it was over by %s (%s); start earlier, or give a time to run until", r.Path, recording.Clock(at), sim.Result().Text)
	}

	now := settingsOf(sim, o)
	if !sameBuild {
		now.Build = ""
	}
	e := newExercise(sim, o)
	if err := b.change(e); err != nil {
		return nil, err
	}
	if err := e.connect(now, b.fork(attempt, e)); err != nil {
		return nil, err
	}
	for _, bookmark := range attempt.Bookmarks {
		if e.log != nil && bookmark.Tick <= b.At {
			e.marks = append(e.marks, mark{name: bookmark.Name, tick: bookmark.Tick, attempt: 1})
		}
	}
	e.forgetAbsent()
	return e, nil
}

// fork describes the branch for its recording, by the changes that wait in the exercise.
func (b *Branch) fork(attempt *recording.Attempt, e *Exercise) *fork {
	f := &fork{attempt: attempt, seed: e.sim.world.Seed(), note: "resumed at " + recording.Clock(e.sim.world.Now())}
	if b.Seed != nil {
		f.seed = *b.Seed
	}
	for _, change := range e.pending {
		f.note += "; " + change.Note
	}
	return f
}

func scenarioOf(r *recording.Reader) (*scenario.Scenario, error) {
	if len(r.Texts) == 0 {
		return nil, fmt.Errorf("%s: it holds no scenario, as it only listened to others, so it cannot be resumed; playback, replay and review work", r.Path)
	}
	ground, err := r.Terrain()
	if err != nil {
		return nil, err
	}
	played, err := scenario.LoadBundle(r.Texts, ground)
	if err != nil {
		return nil, fmt.Errorf("%s: this build cannot load its scenario; playback, replay and review still work:\n%w", r.Path, err)
	}
	return played, nil
}

// change submits what makes the branch differ.
func (b *Branch) change(e *Exercise) (problems error) {
	if b.Seed != nil && *b.Seed != e.sim.world.Seed() {
		e.pending = append(e.pending, Input{Commands: Commands{cgf.Reseed{Seed: *b.Seed}}, Note: fmt.Sprintf("changed the seed to %d", *b.Seed)})
	}
	for _, file := range b.Scripts {
		name, known, err := doctrineFor(e.sim.scenario, file)
		if err == nil && !known {
			var names []string
			for _, d := range e.sim.scenario.Doctrines {
				names = append(names, d.Name)
			}
			err = fmt.Errorf("%s: the recording has no doctrine of that name to replace; it has %s", file, strings.Join(names, ", "))
		}
		if err == nil {
			err = e.adopt(name, file)
		}
		problems = errors.Join(problems, err)
	}
	return problems
}

func (b *Branch) rebuild(ctx context.Context, attempt *recording.Attempt, from recipe, sameBuild bool) (sim *Simulation, err error) {
	history := rebuilding{recipe: from, attempt: attempt, lenient: b.Force, progress: b.Progress}
	if !sameBuild && !b.Force {
		err = history.verify(ctx, b.At)
	}
	if err == nil {
		sim, err = history.at(ctx, b.At, b.At)
	}
	if r := attempt.Recording(); errors.Is(err, ErrDiverged) {
		err = fmt.Errorf("%s: %w\nIt was recorded by a build of Opfor %s, which can resume it; playback, replay and review work with any",
			r.Path, err, r.Release)
	}
	return sim, err
}
