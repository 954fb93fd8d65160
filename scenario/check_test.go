package scenario_test

import (
	"strings"
	"testing"

	"github.com/opfor/opfor/scenario"
)

func TestEveryMistakeInTheTextIsReportedOnce(t *testing.T) {
	refuse(t, plain+`name: Mistakes
duraton: 5m
tick: 5s
start: tomorrow
graphics:
  - {name: RP 1, point: "50.0, 11.5"}
  - {name: rp  1, point: "50.01, 11.5"}
  - {name: EA, area: ["50.0, 11.5", "50.01, 11.5"]}
  - {name: RP 2, point: 50.0, 11.5}
sides:
  - name: Red
    force: hostile
    units:
      - {name: A, type: T72, count: 3, at: RP 1, doctrine: attack, params: {objective: EA}}
      - {name: B, typ: T-72B, at: RP 1}
      - {name: C, type: T-72B, at: "11.5, 50.0"}
      - {name: D, type: T-72B, at: RP1, spacing: 50}
      - {name: D, type: red-tank-company, at: RP 1}
      - {name: E, type: T-72B}
      - {name: F, type: T-72B, at: RP 1, doctrine: ambsh}
      - {name: G, type: T-72B, at: RP 1, doctrine: ambush, params: {zone: RP 1, fallback: RP 2, sprung: 2}}
      - {name: H, type: red-tank-company, at: RP 1, units: [{name: 1 Pt, roe: hold}]}
      - {name: I, type: red-tank-compny, at: RP 1, units: [{name: 1 Plt, roe: hold}]}
      - {name: J, type: T-72B, count: 0, at: RP 1}
      - {name: K, type: T-72B, at: RP 1, posture: prone, plan: [wait: 2]}
      - {name: L, type: T-72B, count: 2, at: RP 1, external: {markings: [X]}}
      - {name: M, type: T-72B, at: RP 1, external: {markings: [Y, y, Twelve chars]}}
      - {name: N, type: T-72B, at: RP 1, external: {site: 3}}
      - {name: O, type: red-tank-company}
`, `test.yaml:3: unknown key "duraton"; did you mean "duration"?
test.yaml:4: tick must be from 10ms to 1s
test.yaml:5: start: "tomorrow" is not a date and time, such as 2030-06-21 05:30 or 2030-06-21 03:30Z
test.yaml:8: rp  1: the graphic at line 7 has the same name; give each its own
test.yaml:9: EA: an area needs at least 3 different points
test.yaml:10: RP 2: stray number 11.5; between { and }, quote a value that has a comma
test.yaml:10: RP 2: 50.0 is only half of a position; between brackets or braces, put each position in quotes
test.yaml:13: Red: force: "hostile" is not one of other, friendly, opposing, neutral
test.yaml:15: A: no equipment "T72"; did you mean "T-72B"?
test.yaml:16: B: unknown key "typ"; did you mean "type"?
test.yaml:17: C: "11.5, 50.0" is 5359 km from the rest of the scenario; latitude and longitude seem swapped: latitude comes first
test.yaml:18: D: spacing: 50 has no unit; write a length such as 500 m or 2.5 km
test.yaml:18: D: no graphic "RP1"; did you mean "RP 1"?
test.yaml:19: D: the unit at line 18 has the same name; give each its own
test.yaml:20: E: give it a position with at
test.yaml:21: F: no doctrine "ambsh"; did you mean "ambush"?
test.yaml:22: G: ambush: no parameter "sprung"; did you mean "spring"?
test.yaml:22: G: ambush: zone: "RP 1" is a point, where an area is needed
test.yaml:23: 1 Pt: give it a type, or units below it; did you mean "1 Plt"?
test.yaml:24: I: no equipment "red-tank-compny"; did you mean "red-tank-company"?
test.yaml:25: J: count must be from 1 to 1000 for one unit; split a larger one into subordinates
test.yaml:26: K: T-72B cannot be prone
test.yaml:26: K: wait: duration: 2 has no unit; write a duration such as 90s, 5m or 1h 30m
test.yaml:27: L: it has 2 members, and markings for 1
test.yaml:28: M: marking "y" is already used at line 28
test.yaml:28: M: marking "Twelve chars" must be 1 to 11 ASCII characters
test.yaml:29: N: give both site and application, each from 1 to 65534
test.yaml:30: O: give it a position with at`)
}

func TestOrdersAndSeatsAreChecked(t *testing.T) {
	refuse(t, plain+`sides:
  - name: Red
    force: opposing
    units:
      - {name: Trucks, type: Ural-4320, at: "50, 11.5", doctrine: attack, params: {objective: "50.01, 11.5"}}
      - {name: Cars, type: civilian-car, at: "50, 11.5", plan: [engage]}
      - {name: Coy, type: red-rifle-platoon, mounted_in: Cars}
      - {name: Plt, type: red-mech-platoon, at: "50, 11.5", units: [{name: Extra, type: red-at-team, mounted: true}]}
      - {name: Tank, type: T-72B, at: "50, 11.5", mounted_in: Trucks}
      - {name: Team, type: red-at-team, mounted_in: Tank}
      - {name: Crewed, type: red-mech-platoon, at: "50, 11.5", external: true, units: [{name: 1 Sqd, external: false}]}
`, `test.yaml:6: Trucks: it is unarmed, and doctrine attack needs weapons
test.yaml:7: Cars: it is unarmed, and its plan needs weapons
test.yaml:8: Cars: too few seats: it has 4, and 21 soldiers start aboard
test.yaml:9: Plt: too few seats: it has 21, and 23 soldiers start aboard
test.yaml:10: Tank: only soldiers on foot can be mounted
test.yaml:11: Team: Tank has no vehicles of its own with seats
test.yaml:12: Crewed/1 Sqd: it cannot start aboard Crewed, which is external; give it mounted: false`)
}

func TestUnitsAreCheckedAgainstTheGround(t *testing.T) {
	refuse(t, `terrain:
  generate: {center: "50, 11.5", size: 8km, flat: true}
  features:
    - {kind: river, line: ["50.02, 11.4", "50.02, 11.6"], width: 40m}
    - {kind: lake, point: "49.99, 11.5", width: 600m}
sides:
  - name: Red
    force: opposing
    units:
      - {name: Sunk, type: T-72B, at: "49.99, 11.5"}
      - {name: Afloat, type: BMP-2, at: "49.99, 11.5", plan: [move: "50.03, 11.5"]}
      - {name: Paddling, type: T-72B, at: "50.02, 11.5"}
      - {name: Aground, type: Sovremenny, at: "50, 11.5"}
      - {name: Away, type: red-tank-battalion, at: "50.2, 11.5"}
      - name: Stopped
        type: T-72B
        at: "50, 11.5"
        plan:
          - move: "50.01, 11.5"
          - move: "50.03, 11.5"
      - {name: Coy, type: red-tank-company, at: "50, 11.52", doctrine: attack, params: {objective: "49.99, 11.5"}}
      - {name: Flying, type: Mi-8, at: "49.99, 11.5", plan: [move: "50.03, 11.5"]}
`, `test.yaml:10: Sunk: it is in water, with no ground for T-72B within 50 m
test.yaml:13: Aground: it is on land, with no ground for Sovremenny within 50 m
test.yaml:14: Away/A Coy/1 Plt: as laid out, it is outside the play area, 22.2 km from its middle
test.yaml:20: Stopped: move: it cannot reach 50.03000, 11.50000: no tracked route leads there
test.yaml:21: Coy: objective: it cannot reach 49.99000, 11.50000: that is in water`)
}

func TestAUnitJustOffTheBankIsMovedOntoItWithANote(t *testing.T) {
	s := load(t, `terrain:
  generate: {center: "50, 11.5", size: 2km, flat: true}
  features: {kind: river, line: ["50, 11.4", "50, 11.6"], width: 40m}
sides: [{name: Red, force: opposing, units: [{name: Wet, type: T-72B, at: "50.0001, 11.5"}]}]`)
	if y := s.Units[0].At.Y; y < 20 || y > 61 || len(s.Notes) != 1 || !strings.HasPrefix(s.Notes[0], "test.yaml:4: Wet starts up to 50 m from") {
		t.Errorf("it is %.0f m north of the river's middle, with notes %q", y, s.Notes)
	}
}

func TestTerrainFilesAndScriptsAreCheckedWithTheRest(t *testing.T) {
	inFolder(t, map[string]string{
		"hill.asc":   hill,
		"broken.lua": "return doctrine {\n  initial = 'a',\n  states = { a = { on = { done = 'b' } } },\n}",
		"kit.yaml":   "equipment:\n  - {name: T-72B, speed: 60}",
	})
	refuse(t, `catalog: kit.yaml
terrain:
  elevation:
    - hill.asc
    - absent.tif
sides:
  - name: Red
    force: opposing
    units:
      - {name: A, type: T-72B, at: "50.1, 11.1", doctrine: broken.lua}
      - {name: B, type: T-72B, at: "50.1, 11.1", doctrine: broken.lua}
      - {name: C, type: T-72B, at: "50.1, 11.1", doctrine: absent.lua}
`, `kit.yaml:2: T-72B: speed: 60 has no unit; write a speed such as 20 km/h, 5 m/s or 12 kt
broken.lua:3: done: no state "b"; there are a
test.yaml:5: absent.tif: no such file or directory
test.yaml:12: C: cannot open absent.lua: no such file or directory`)
}

func TestAUnitOffTheElevationDataIsNamed(t *testing.T) {
	inFolder(t, map[string]string{"hill.asc": hill})
	const start = "terrain: {elevation: hill.asc}\nsides:\n- name: Red\n  force: opposing\n  units:\n"
	const sound = `  - {name: On, type: T-72B, at: "50.1, 11.1"}` + "\n"
	for units, want := range map[string]string{
		sound + `  - {name: Off, type: T-72B, at: "50.1, 11.3"}`: "test.yaml:7: Off: it is off the elevation data",
		sound + `  - {name: Off, type: T-72B, at: "80, 11.1"}`:   `test.yaml:7: Off: "80, 11.1" is 3295 km from the rest of the scenario`,
		`  - {name: Off, type: T-72B, at: "40, 11.1"}`:           "test.yaml:6: Off: it is off the elevation data, as is the whole play area",
	} {
		_, err := scenario.LoadText("test.yaml", start+units)
		if err == nil || !strings.HasSuffix(err.Error(), want) || strings.Contains(err.Error(), "On:") {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestTriggersAndObjectivesAreChecked(t *testing.T) {
	refuse(t, plain+`graphics: [{name: PL, line: ["50, 11.5", "50.01, 11.5"]}]
sides: [{name: Red, force: opposing, units: [{name: Plt, type: T-72B, count: 3, at: "50, 11.5"}]}, {name: Blue, force: friendly}]
triggers:
  - {name: A, then: {message: hello}}
  - {name: B, when: {crosses: PL}, then: {reinforce: Plt}}
  - {name: C, when: {unit: Pl, enters: PL}, then: {order: {unit: Plt}}}
  - {name: D, when: {unit: Plt, crosses: PL, count: 4}, then: {end: {winner: Green}}}
  - {name: Egg, when: {after: Hen}, then: {message: a, signal: b}}
  - {name: Hen, when: {after: Egg}, then: {signal: done}}
  - {name: E, when: 5, then: {order: {unit: Plt, doctrine: attack}}}
objectives:
  - {name: F, side: Red}
  - {name: G, side: Red, achieve: {unit: Blue, losses: 50%}}
`, `test.yaml:5: A: give either when, or manual: true to wait for the controller's word
test.yaml:6: B: say which unit or side, with unit
test.yaml:6: B: Plt is on the map from the start; give it reserve: true
test.yaml:7: C: no unit "Pl"; did you mean "Plt"?
test.yaml:7: C: PL is a line, and cannot make an area
test.yaml:7: C: an order needs a doctrine or a plan
test.yaml:8: D: count is 4, and Plt has only 3 entities
test.yaml:8: D: no side "Green"; the sides are Red, Blue
test.yaml:9: Egg: an action is one of order, signal, reinforce, weather, message and end; start each with a dash
test.yaml:9: Egg: it can never fire: the triggers that it comes after wait for one another
test.yaml:10: Hen: "done" cannot be a signal, which needs a name of at most 100 characters that is not an event's
test.yaml:10: Hen: it can never fire: the triggers that it comes after wait for one another
test.yaml:11: E: when: 5 has no unit; write a duration such as 90s, 5m or 1h 30m
test.yaml:11: E: attack: needs objective (point: what to take)
test.yaml:13: F: give either achieve or prevent
test.yaml:14: G: Blue has no units to lose; list its simulators as external units`)
}

func TestWhatIsNoScenarioIsRefusedInOneLine(t *testing.T) {
	huge := plain + "catalog: {templates: [{name: t0, type: T-72B, count: 1000}"
	for i, name := range []string{"t1", "t2", "t3", "t4", "t5", "t6"} {
		huge += ", {name: " + name + ", units: ["
		for _, sub := range "abcdefghij" {
			huge += "{name: " + string(sub) + ", type: t" + string(rune('0'+i)) + "},"
		}
		huge += "]}"
	}
	for text, want := range map[string]string{
		"# nothing\n": "test.yaml:1: the file is empty",
		plain + "sides: [{force: other, name: " + strings.Repeat("é", 101) + "}]": "test.yaml:2: " + strings.Repeat("é", 20) + "...: the name is longer than the limit of 100 characters",
		"hello":                     "test.yaml:1: this is not a scenario, which has keys such as name, terrain and sides",
		"format: 2\nhologram: true": "test.yaml:1: this is a scenario of format 2, and this release of Opfor reads format 1",
		huge + "]}\nsides: [{name: A, force: friendly, units: [{name: Host, type: t6, at: '50, 11.5'}]}]": "test.yaml:3: Host: past the limit of 1000000 entities or 500000 units",
	} {
		refuse(t, text, want)
	}
}

func FuzzLoadNeverPanics(f *testing.F) {
	ground := load(f, plain+"sides: []").Terrain
	f.Add(namesakes)
	f.Add(plain + `sides: [{name: A, force: friendly, units: [{name: U, type: blue-mech-company, at: P, plan: [move: P]}]}]
graphics: [{name: P, point: "50, 11.5"}, {name: L, line: [P, "50.01, 11.5"]}]
obstacles: [{name: O, kind: barrier, line: L}]
triggers: [{name: T, when: {any: [5m, {unit: A, crosses: L}]}, then: [{order: {unit: 1 Plt, doctrine: defend}}, {end: over}]}]
objectives: [{name: O, side: A, prevent: {unit: U, losses: 50%}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		// The ground and the files are fixed, so that the fuzzer cannot ask for a continent or read the disk.
		s, err := scenario.LoadBundle(scenario.Bundle{"scenario:test.yaml": text}, ground)
		if err == nil {
			world(t, s)
		}
	})
}
