package console

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

const field = `
duration: 1h
terrain:
  generate: {center: "50, 11", size: 9km, flat: true}
graphics:
  - {name: North, point: "50.003, 11.0"}
  - {name: East, point: "50.003, 11.004"}
sides:
  - name: Red
    force: opposing
    units:
      - name: Coy
        units:
          - {name: 1 Plt, type: T-72B, count: 2, at: "50.0, 11.0", ammunition: 50%, plan: [{move: {to: "49.965, 11.0"}}]}
      - {name: Reserve, type: T-72B, at: "50.0, 11.02", reserve: true}
  - name: Blue
    force: friendly
    units:
      - {name: 1 Plt, type: M1A2, at: "50.038, 10.942"}
      - {name: Crew, type: M1A2, at: "50.036, 10.942", external: {markings: [A21]}}
triggers:
  - {name: Word, manual: true, then: [{reinforce: Reserve}]}
  - {name: Fog, when: {signal: fog}, then: [{weather: {visibility: 50m}}]}
  - {name: Late, when: {time: 10s}, then: [{message: late}]}
`

var loadField = sync.OnceValues(func() (*scenario.Scenario, error) { return scenario.LoadText("field.yaml", field) })

type outcome struct {
	answers, complaints string
	summary             exercise.Summary
	world               *cgf.World
	events              []cgf.Event
}

func (o *outcome) texts(kind cgf.EventKind) (texts []string) {
	for _, e := range o.events {
		if e.Kind == kind {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// play types at the console of a paused exercise.
func play(t *testing.T, typed, recordIn string) *outcome {
	t.Helper()
	s, err := loadField()
	check(t, err)
	sim, err := exercise.NewSimulation(s, scenario.Options{}, 1)
	check(t, err)
	o := &outcome{world: sim.World()}
	live, err := exercise.Open(sim, exercise.Options{
		Paused: true, Attended: true, Speed: exercise.Max, RecordIn: recordIn,
		Observe: func(_ *cgf.Frame, events []cgf.Event) { o.events = append(o.events, events...) },
	})
	check(t, err)
	var answers strings.Builder
	served := make(chan struct{})
	go func() {
		defer close(served)
		New(live, &answers).Serve(strings.NewReader(typed), func(complaint string) { o.complaints += complaint + "\n" }, false)
	}()
	o.summary, err = live.Run(t.Context())
	check(t, err)
	<-served
	o.answers = answers.String()
	return o
}

// Each story checks itself with Lua's assert.
var stories = map[string]string{
	"tasks queue within a command and a later command replaces them": `
		u = unit "Red/1 Plt"
		u:move_to "49.97, 11.0"
		u:move_to "North"; u:move_to "East"
		step 3m
		assert(u:distance_to "East" < 80 and not u:busy())`,
	"a unit that is handed back goes on with its plan": `
		u = unit "Red/1 Plt"
		u:stop()
		step 1m
		assert(u:speed() == 0 and u:distance_to "North" < 450)
		hand_back Red
		step 2m
		assert(u:distance_to "North" > 600)`,
	"a unit that is taken over keeps its tasks": `
		step 5s
		take_over Coy
		step 20s
		assert(unit "Red/1 Plt":speed() > 1)`,
	"order gives a doctrine": `
		order("Red/1 Plt", "defend", {position = "East"})
		step 3m
		assert(unit "Red/1 Plt":distance_to "East" < 400)`,
	"move sets a unit down": `
		move("Blue/1 Plt", "50.035, 11.055", 90)
		step
		u = unit "Blue/1 Plt"
		assert(u:distance_to "50.035, 11.055" < 5 and math.abs(u:heading() - 90) < 1)`,
	"damage, revive and resupply": `
		u = unit "Coy"
		damage Red/1 Plt/2
		step
		assert(u:alive() == 1)
		damage("Red", "mobility-kill")
		step
		assert(u:mobile() == 0 and u:ammunition() < 0.6)
		revive(u)
		resupply{unit = "Red"}
		step
		assert(u:mobile() == 2 and u:ammunition() == 1)`,
	"units are added, two in one pause, with their doctrine": `
		add{name = "New", type = "red-mech-platoon", side = "Red", at = "East", doctrine = "defend", params = {position = "50.02, 11.004"}}
		add{name = "Newer", type = "BMP-2", count = 2, commander = "Coy", at = "North"}
		step 1m
		assert(unit "New":speed() > 1 and #unit "New":subordinates() == 3)
		assert(unit "Newer":alive() == 2 and unit "Newer":commander().name == "Coy")`,
	"a test round kills": `
		for i = 1, 8 do test_round "Blue/1 Plt" end
		step 1s
		assert(unit "Blue/1 Plt":alive() == 0)`,
	"the clock obeys": `
		step
		assert(time() == 0.1)
		step 1m 30s -- with a comment
		assert(time() == 90.1)
		bookmark two words
		speed 1000
		start
		wait 5s
		pause -- here too
		assert(time() >= 95.1)
		reset two words
		assert(time() == 90.1)
		reset start
		assert(time() == 0)`,
	"a command may span lines": "\ufefftotal = 0\r\nfor i = 1, 3 do\r\n  total = total + i\r\nend\r\nassert(total == 6)\r\n",
}

func TestCommandsDoWhatTheySay(t *testing.T) {
	for name, typed := range stories {
		t.Run(name, func(t *testing.T) {
			o := play(t, typed, "")
			refused := slices.ContainsFunc(o.texts(cgf.Alert), func(s string) bool { return strings.HasPrefix(s, "refused") })
			if o.complaints != "" || refused {
				t.Errorf("%s%s%q", o.answers, o.complaints, o.texts(cgf.Alert))
			}
		})
	}
}

func TestTriggersAreFiredHeldAndSignalled(t *testing.T) {
	o := play(t, "hold_trigger late\nstep 20s\ntrigger word\nstep\nsignal fog\nstep 1s\nrelease_trigger Late\nstep 1s\nremove Coy\nstep", "")
	if got := o.texts(cgf.Triggered); !slices.Equal(got, []string{"Word", "Fog", "Late"}) || o.world.Frame().Weather.Visibility != 50 {
		t.Errorf("triggered %q, with weather %+v\n%s", got, o.world.Frame().Weather, o.complaints)
	}
	if red := o.summary.Sides[0]; red.Alive != 1 {
		t.Errorf("with the reserve on and the company off, Red is %+v", red)
	}
}

func TestWeatherChangesAddUpWithinAPause(t *testing.T) {
	o := play(t, `weather{visibility = "800m"}; weather{rain = "50%"}; weather{wind_from = "west", wind_speed = "36km/h"}; step()`, "")
	if w := o.world.Frame().Weather; w.Visibility != 800 || w.Rain != 0.5 || w.Wind.X < 9.99 {
		t.Errorf("the weather is %+v\n%s", w, o.complaints)
	}
}

func TestDifficultyHoldsFireBeyondTheOpeningRange(t *testing.T) {
	const duel = "unit 'Blue/1 Plt':hold_fire(); unit 'Red/1 Plt':stop(); move('Blue/1 Plt', '50.008, 11.0')\nstep 1m\n"
	if usual, easy := play(t, duel, ""), play(t, "difficulty('Red', {opening_range = '300m'})\n"+duel, ""); usual.summary.Shots == 0 || easy.summary.Shots > 0 {
		t.Errorf("at 900 m Red fired %d shots, and %d when made easy", usual.summary.Shots, easy.summary.Shots)
	}
}

func TestMistakesAreExplainedAndChangeNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("broken.lua", []byte("\nreturn doctrine {"), 0o666))
	untouched := play(t, "step 1s", "").summary.StateHash
	for typed, want := range map[string]string{
		`revive 1 Plt`:                       `console:1: 2 units are called "1 Plt"`,
		`revive Reserv`:                      `did you mean "Reserve"`,
		`revive Crew`:                        "Crew is simulated elsewhere",
		`unit "Crew":hold()`:                 "Crew is simulated elsewhere",
		`damage A21`:                         "assesses its own damage",
		`test_round A21`:                     "A21 has no living entity",
		`test_round("North", "120mm")`:       `no weapon "120mm"`,
		`order("Coy", "ambush")`:             "needs zone",
		`move("Coy", "50.5, 11")`:            "is off the terrain",
		`add("X", "T72x", "North", "Red")`:   `did you mean "T-72B"`,
		`add("Coy", "BMP-2", "East", "Red")`: "Coy",
		`add("X", "BMP-2", "East")`:          "needs a side or a commander",
		`add{name="X", type="BMP-2", at="East", side="Red", doctrine="ambush"}`: "needs zone",
		`trigger Wort`:            `did you mean "Word"`,
		`signal done`:             "cannot be a signal",
		`weather{}`:               "give what changes",
		`weather{wind_from = 90}`: "give both",
		`speed 0`:                 "a speed is",
		`wait 1s`:                 "the clock is stopped",
		`reset lunch`:             `no bookmark "lunch"`,
		`reset 5m`:                "recording off",
		`reload missing.lua`:      "missing.lua",
		`reload notes.txt`:        "is not a script",
		`reload broken.lua`:       "broken.lua:2:",
		"\n\nx = = 1":             "console:3: ",
		`while true do end`:       "budget",
		`io.open("broken.lua")`:   "io",
		`help statuz`:             `did you mean "status"`,
		`what is this`:            "console:1: ",
		`revvie Coy`:              `did you mean "revive"`,
		`stauts`:                  "stauts",
	} {
		o := play(t, typed+"\nstep 1s", "")
		if !strings.Contains(o.complaints, want) || o.summary.StateHash != untouched {
			t.Errorf("%s: got %q, want %q; the state is the same: %v", typed, o.complaints, want, o.summary.StateHash == untouched)
		}
	}
}

func TestEveryCommandIsRecordedAndCanBeRunAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("idle.lua", []byte(`return doctrine { initial = "idle", states = { idle = {} } }`), 0o666))
	o := play(t, `
		unit "Red/1 Plt":move_to("North", {speed = "20km/h"})
		reload idle.lua
		order("Blue/1 Plt", "idle.lua")
		signal("go", "Red", {n = 1})
		trigger Word
		add("New", "T-72B", "East", "Red")
		difficulty{skill = "novice", aim_to_miss = true}
		test_round("East", "155mm HE")
		step 15s
		status Blue
		quit`, ".")
	r, err := recording.Open(o.summary.Recording)
	check(t, err)
	defer r.Close()
	var notes []string
	for e := range r.Last().Events(0, r.Last().End) {
		if e.Kind == cgf.Intervention {
			notes = append(notes, e.Text)
		}
	}
	want := []string{
		"stepped 15s", "ordered 1 Plt: move to North, speed 20km/h", "reloaded idle.lua", "ordered 1 Plt: idle.lua", "signalled go to Red",
		"fired trigger Word", "added New (T-72B) at East", "changed the difficulty of everyone: skill novice, aim to miss true",
		"fired a test round of 155mm HE at East",
	}
	if !slices.Equal(notes, want) || !strings.Contains(o.answers, "idle") || !strings.Contains(o.answers, "simulated elsewhere") {
		t.Errorf("recorded %q\n%s%s", notes, o.answers, o.complaints)
	}
	// One tick short of the closing checkpoint, so that all is run again.
	again, err := exercise.Resume(t.Context(), r.Last(), exercise.Branch{At: r.Last().End - 1}, exercise.Options{Until: r.Time(r.Last().End), Speed: exercise.Max})
	check(t, err)
	if summary, err := again.Run(t.Context()); err != nil || summary.StateHash != o.summary.StateHash {
		t.Errorf("run again, it ends in %s, not %s: %v", summary.StateHash, o.summary.StateHash, err)
	}
}

func TestHelpAndManualNameEveryCommand(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/console.md")
	check(t, err)
	help := play(t, "help", "").answers
	for _, s := range New(nil, nil).sections {
		for _, f := range s.functions {
			if !strings.Contains(help, f.Name) || !s.methods && !strings.Contains(string(manual), "`"+f.Name+"(") {
				t.Errorf("%s is missing from the help or the manual", f.Name)
			}
		}
	}
}
