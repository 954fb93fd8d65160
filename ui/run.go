package ui

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/federate/dis/doctor"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/ui/control"
	"github.com/opfor/opfor/ui/playback"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// runOptions is how the open scenario is to be run.
type runOptions struct {
	scenario.Options
	paused bool
}

func (a *App) askRunOptions() {
	form, o := prompt.NewForm(a.window, text.T("Run options"), ""), a.run
	seed := form.AddEntry(text.T("Seed"), "", text.T("the scenario's"))
	if o.Seed != nil {
		seed.Text = strconv.FormatUint(*o.Seed, 10)
	}
	sides := &widget.CheckGroup{Horizontal: true}
	for _, side := range a.document.Root().Get("sides").Items() {
		name := side.Get("name").String()
		if sides.Options = append(sides.Options, name); o.Sides == nil || slices.Contains(o.Sides, name) {
			sides.Selected = append(sides.Selected, name)
		}
	}
	form.Add(text.T("Sides simulated here"), sides)
	standIns := form.AddCheck(text.T("Simulate the trainees' units too, to rehearse"), o.StandIns)
	paused := form.AddCheck(text.T("Wait for me to start the clock"), o.paused)
	folder := form.AddFolder(text.T("Recordings go in"), a.prefs.String(recordingsKey), text.T("the scenario's folder"))
	form.Show(text.T("Apply"), func() {
		var err error
		if o.Seed, err = prompt.Seed(seed.Text); len(sides.Selected) == 0 && len(sides.Options) > 0 {
			err = errors.New(text.T("Choose at least one side."))
		}
		if o.Sides, o.StandIns, o.paused = sides.Selected, standIns.Checked, paused.Checked; len(o.Sides) == len(sides.Options) {
			o.Sides = nil
		}
		if form.Settle(err) {
			a.run = o
			a.prefs.SetString(recordingsKey, strings.TrimSpace(folder.Text))
		}
	})
}

func (a *App) askNetwork() {
	if a.desk != nil {
		a.desk.Connect()
		return
	}
	control.AskNetwork(a.window, a.options.Network, doctor.Patient{}, nil, func(_ context.Context, network control.Network, settle func(error)) {
		a.options.Network = network
		settle(nil)
	})
}

// opener opens an exercise beside the window.
type opener func(context.Context, *prompt.Progress, exercise.Options) (*exercise.Exercise, error)

func (a *App) runScenario() {
	a.workspace.Commit()
	file, source, run := a.document.Location(), a.document.Text(), a.run
	a.begin(text.T("Starting the exercise"), a.document.File(), situation.Entries{}, run.paused,
		func(ctx context.Context, progress *prompt.Progress, o exercise.Options) (*exercise.Exercise, error) {
			progress.Set(text.T("Loading the terrain"), 0.1)
			played, err := scenario.LoadText(file, source)
			if err != nil {
				return nil, err
			}
			progress.Set(text.T("Deploying the forces"), 0.7)
			sim, err := exercise.NewSimulation(played, run.Options, runtime.GOMAXPROCS(0))
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			return exercise.Open(sim, o)
		})
}

func (a *App) branch(path string, number int, branch exercise.Branch, history situation.Entries) {
	a.begin(text.T("Branching"), path, history, true, func(ctx context.Context, progress *prompt.Progress, o exercise.Options) (*exercise.Exercise, error) {
		progress.Set(text.T("Loading the terrain"), 0)
		r, err := recording.Open(path)
		if err != nil {
			return nil, err
		}
		defer r.Close()
		attempt, err := r.Attempt(number)
		if err != nil {
			return nil, err
		}
		branch.Workers, branch.Progress = runtime.GOMAXPROCS(0), func(now, to time.Duration) {
			progress.Set(text.T("Running the history again"), float64(now)/float64(max(to, 1)))
		}
		return exercise.Resume(ctx, attempt, branch, o)
	})
}

// begin opens an exercise in place of any other, with its recording beside a file unless the user has chosen a folder.
func (a *App) begin(title, beside string, history situation.Entries, paused bool, open opener) {
	a.endExercise(func() {
		network := a.options.Network
		o := exercise.Options{DIS: network.DIS, HLA: network.HLA, RecordIn: a.recordingFolder(beside), Release: a.options.Release}
		prompt.Work(a.window, title, func(ctx context.Context, progress *prompt.Progress) (*control.Session, error) {
			if err := os.MkdirAll(o.RecordIn, 0o755); err != nil {
				return nil, err
			}
			o.Opening = ctx
			return control.Open(o, func(o exercise.Options) (*exercise.Exercise, error) { return open(ctx, progress, o) })
		}, func(session *control.Session) {
			a.desk = control.New(session, history, control.Host{
				Window: a.window, Network: network, Connected: func(network control.Network) { a.options.Network = network },
				Edit: a.editRunningScript, Ended: a.ended,
			})
			a.contents[exercisePage] = a.desk.Content()
			if a.turnTo(exercisePage); !paused {
				a.desk.Toggle()
			}
		})
	})
}

func (a *App) recordingFolder(beside string) string {
	folder := a.prefs.String(recordingsKey)
	if folder == "" && beside != "" {
		folder = filepath.Dir(beside)
	} else if home, _ := os.UserHomeDir(); folder == "" { // with no home, it is in the current folder
		folder = filepath.Join(home, "Opfor")
	}
	folder, _ = filepath.Abs(folder) // if it fails, so will the recording
	return folder
}

// editRunningScript opens a script that an event names: the scenario's own, one that was reloaded, or the library's.
func (a *App) editRunningScript(file string, line int) {
	played := a.desk.Scenario()
	for _, d := range played.Doctrines {
		if path, own := played.ScriptPath(d.Name); own && d.File == file {
			file, _ = filepath.Abs(path) // if it fails, so will the opening
		}
	}
	a.editScript(filepath.FromSlash(file), line)
}

// endExercise asks to end the exercise, if there is one, and calls done once it has.
func (a *App) endExercise(done func()) {
	if a.desk == nil {
		done()
	} else {
		a.desk.Stop(func() { a.afterRun = done })
	}
}

func (a *App) ended(summary exercise.Summary, err error) {
	next := a.afterRun
	a.desk, a.contents[exercisePage], a.afterRun = nil, nil, nil
	a.prefs.remember(summary.Recording)
	a.turnTo(a.page)
	switch {
	case err != nil:
		prompt.Fail(a.window, text.T("The exercise did not end cleanly"), err)
	case next != nil:
		next()
	default:
		a.showResult(summary)
	}
}

func (a *App) showResult(s exercise.Summary) {
	lines := []string{recording.Clock(time.Duration(s.SimSeconds*float64(time.Second))) + "  " + s.Result.Text + ": " + s.Result.Reason, ""}
	for _, o := range s.Result.Objectives {
		lines = append(lines, o.Name+" ("+o.Side+"): "+o.Reason)
	}
	for _, side := range s.Sides {
		lines = append(lines, text.F("%s: %d of %d alive", side.Name, side.Alive, side.Start))
	}
	prompt.Ask(a.window, text.T("The exercise is over"), strings.Join(append(lines, "", text.F("Recorded in %s", s.Recording)), "\n"),
		prompt.Choice{Label: text.T("Close")}, prompt.Choice{Label: text.T("Open the recording"), Do: func() { a.openRecording(s.Recording, 0) }})
}

func (a *App) openRecording(path string, attempt int) {
	prompt.Work(a.window, text.T("Opening the recording"), func(ctx context.Context, progress *prompt.Progress) (*playback.Reel, error) {
		return playback.Load(ctx, path, attempt, progress)
	}, func(reel *playback.Reel) {
		a.closeRecording()
		a.prefs.remember(path)
		a.screen = playback.New(reel, playback.Host{Window: a.window, Open: a.openRecording, Branch: a.branch})
		a.contents[playbackPage] = a.screen.Content()
		a.turnTo(playbackPage)
	})
}

func (a *App) closeRecording() {
	if a.screen != nil {
		a.screen.Close()
	}
	a.screen, a.contents[playbackPage] = nil, nil
}
