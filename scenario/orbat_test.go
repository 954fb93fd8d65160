package scenario_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

func world(t *testing.T, s *scenario.Scenario) *cgf.World {
	t.Helper()
	setup, err := s.Setup(scenario.Options{})
	if err != nil {
		t.Fatal(err)
	}
	w, err := cgf.New(s.WorldConfig(1), setup.World)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestSettingsPassDownUnlessAUnitGivesItsOwn(t *testing.T) {
	s := load(t, plain+`sides:
  - name: Red
    force: opposing
    skill: veteran
    units:
      - name: Coy
        at: "50, 11.5"
        roe: hold
        posture: hull-down
        ammunition: 25%
        opening_range: 1.5km
        units:
          - {name: Tanks, type: T-72B, count: 3, spacing: 80m, formation: Echelon Left, invulnerable: yes, steadfast: true}
          - {name: Men, type: red-rifle-squad, skill: novice, ammunition: unlimited, aim_to_miss: true}
          - {name: Hinds, type: Mi-24P, altitude: 1000 ft, roe: return, reserve: true}
`)
	tanks, men, hinds := unit(t, s, "Tanks"), unit(t, s, "Men"), unit(t, s, "Hinds")
	if tanks.ROE != cgf.WeaponsHold || tanks.Posture != cgf.HullDown || tanks.Spent != 0.75 || tanks.Spacing != 80 ||
		tanks.Formation != cgf.EchelonLeft || !tanks.Invulnerable || !tanks.Steadfast ||
		tanks.Difficulty != (cgf.Difficulty{Skill: cgf.Veteran, OpeningRange: 1500}) {
		t.Errorf("the tanks are %+v", tanks.UnitSpec)
	}
	if men.Posture != cgf.Upright || !men.Unlimited || men.Spent != 0 || men.Difficulty != (cgf.Difficulty{Skill: cgf.Novice, OpeningRange: 1500, AimToMiss: true}) {
		t.Errorf("the men are %+v", men.UnitSpec)
	}
	if hinds.ROE != cgf.ReturnFire || !hinds.Reserve || *hinds.Altitude != 304.8 {
		t.Errorf("the helicopters are %+v", hinds.UnitSpec)
	}
	if got := unit(t, s, "Coy").Echelon; got != catalog.Company {
		t.Errorf("a unit over a platoon is a %v", got)
	}
}

func TestAnAuthorAddsToATemplatesSubordinates(t *testing.T) {
	s := load(t, plain+`sides:
  - name: Red
    force: opposing
    units:
      - name: A Coy
        type: red-mech-company
        at: "50, 11.5"
        units:
          - {name: 2 plt, doctrine: defend, mounted: false, at: "50.01, 11.5"}
          - {name: 3 Plt, count: 4, units: [{name: 1 Sqd, at: "50.005, 11.5"}]}
          - {name: HQ, type: BTR-80}
          - {name: Tanks, type: red-tank-platoon, count: 4}
`)
	var got []string
	for _, u := range s.Units {
		if u.Echelon > catalog.Squad {
			got = append(got, fmt.Sprintf("%s: %d", u.Name, len(u.Entities)))
		}
	}
	want := []string{"A Coy: 0", "A Coy/1 Plt: 3", "A Coy/2 Plt: 3", "A Coy/3 Plt: 4", "A Coy/HQ: 1", "Tanks: 4"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if a := unit(t, s, "2 Plt").Assignment; a == nil || a.Doctrine != "defend" {
		t.Errorf("2 Plt has %+v", a)
	}
	if unit(t, s, "1 Plt/1 Sqd").MountedIn != unit(t, s, "1 Plt").ID || unit(t, s, "2 Plt/1 Sqd").MountedIn != 0 {
		t.Error("1 Plt's squads should start aboard, and 2 Plt's on foot")
	}
	mounted := 0
	for _, e := range world(t, s).Frame().Entities {
		if e.Mounted {
			mounted++
		}
	}
	if mounted != 5*7 {
		t.Errorf("%d soldiers are aboard, want five squads of seven", mounted)
	}
}

func TestATemplatesSubordinatesStandClearOfOneAnother(t *testing.T) {
	for _, c := range [][2]string{
		{"blue-mech-battalion", "default"}, {"red-motor-battalion", "line"}, {"red-artillery-battalion", "vee"}, {"blue-rifle-battalion", "wedge"},
		{"red-mech-company", "column"}, {"red-mech-company", "echelon-left"}, {"blue-motor-company", "echelon-right"},
	} {
		text := plain + fmt.Sprintf(`sides: [{name: A, force: friendly, units: [{name: U, type: %s, at: "50, 11.5", heading: 70, formation: %s, mounted: false}]}]`, c[0], c[1])
		entities := world(t, load(t, text)).Frame().Entities
		for i, a := range entities {
			for _, b := range entities[:i] {
				if apart := geo.Distance(geo.Flat(a.Position), geo.Flat(b.Position)); a.Unit != b.Unit && apart < 10 {
					t.Fatalf("%v: units %d and %d are %.0f m apart", c, a.Unit, b.Unit, apart)
				}
			}
		}
	}
}

func TestACompanyFacesItsHeadingWithItsHeadquartersBehind(t *testing.T) {
	s := load(t, plain+`sides: [{name: A, force: friendly, units: [{name: Coy, type: blue-tank-company, at: "50, 11.5", heading: east}]}]`)
	first, right, left, hq := unit(t, s, "1 Plt").At, unit(t, s, "2 Plt").At, unit(t, s, "3 Plt").At, unit(t, s, "HQ").At
	within(t, "the leading platoon's distance from the position", geo.Distance(first, unit(t, s, "Coy").At), 0, 1e-6)
	if !(right.Y < first.Y-100 && left.Y > first.Y+100 && right.X < first.X && hq.X < right.X-50) {
		t.Errorf("platoons at %v, %v and %v, and headquarters at %v", first, right, left, hq)
	}
}

func TestHeadingsAreTrue(t *testing.T) {
	s := load(t, `terrain: {generate: {center: "70, 20", size: 3km, flat: true}}
sides: [{name: A, force: friendly, units: [{name: U, type: M1A2, at: "70, 20.03", heading: 0}]}]`)
	chart := s.Terrain.Map()
	north := chart.Project(geo.LatLon{Lat: 70.001, Lon: 20.03})
	north.X, north.Y = north.X-s.Units[0].At.X, north.Y-s.Units[0].At.Y
	within(t, "the heading on the map", s.Units[0].Heading.Degrees(), geo.Bearing(north).Degrees(), 0.0001)
	within(t, "the meridian's lean", s.Units[0].Heading.Degrees(), -0.03*0.9397, 0.0001) // Δλ sin φ
}

const namesakes = plain + `sides:
  - name: Red
    force: opposing
    units:
      - name: A Coy
        at: "50, 11.5"
        units:
          - {name: 1 Plt, type: red-rifle-squad, mounted_in: Trucks}
          - {name: Trucks, type: Ural-4320}
      - name: B Coy
        at: "50.01, 11.5"
        units:
          - {name: 1 Plt, type: red-rifle-squad, mounted_in: Trucks}
          - {name: Trucks, type: Ural-4320}
          - {name: Café, type: BMP-2}
  - name: Blue
    force: friendly
    units:
      - {name: A Coy, type: M1A2, count: 2, at: "49.995, 11.5", external: {site: 7, application: 9}}
      - {name: Aces, type: M1A2, at: "49.99, 11.5", external: {markings: [A21, A22]}, doctrine: defend}
`

func TestUnitsAreFoundByNameSideOrPath(t *testing.T) {
	s := load(t, namesakes)
	for name, want := range map[string]cgf.UnitID{
		"Red/A Coy": 1, "a coy / 1 PLT": 2, "Red/B Coy/1 Plt": 5, "Cafe\u0301": 7, "red/café": 7, "B Coy/Café": 7, "Blue/A  Coy": 8,
	} {
		if got, err := s.FindUnit(name); got != want {
			t.Errorf("%q is unit %d (%v), want %d", name, got, err, want)
		}
	}
	for name, want := range map[string]string{
		"1 Plt": `2 units are called "1 Plt"; say which, as in "Red/A Coy/1 Plt" or "Red/B Coy/1 Plt"`,
		"A Coy": `2 units are called "A Coy"; say which, as in "Red/A Coy" or "Blue/A Coy"`,
		"Acs":   `no unit "Acs"; did you mean "Aces"?`,
		"Red":   "Red is a side, where a unit is needed",
	} {
		if _, err := s.FindUnit(name); err == nil || err.Error() != want {
			t.Errorf("%q: %v, want %s", name, err, want)
		}
	}
	if a, b := s.Unit(2).MountedIn, s.Unit(5).MountedIn; a != 3 || b != 6 {
		t.Errorf("the platoons ride in units %d and %d, not their own companies' trucks", a, b)
	}
}

func TestOptionsChooseWhatIsSimulatedHere(t *testing.T) {
	s := load(t, namesakes)
	for _, c := range []struct {
		options          scenario.Options
		local            []cgf.UnitID
		sides            []cgf.SideID
		orders, bindings int
	}{
		{scenario.Options{}, []cgf.UnitID{1, 2, 3, 4, 5, 6, 7}, []cgf.SideID{0}, 0, 1},
		{scenario.Options{Sides: []string{"blue"}, StandIns: true}, []cgf.UnitID{8, 9}, []cgf.SideID{1}, 1, 0},
		{scenario.Options{Units: []string{"B Coy", "Aces"}}, []cgf.UnitID{4, 5, 6, 7}, []cgf.SideID{0}, 0, 1},
	} {
		setup, err := s.Setup(c.options)
		if err != nil {
			t.Fatal(err)
		}
		var local []cgf.UnitID
		for i, u := range setup.World.Units {
			if !u.External {
				local = append(local, u.ID)
			}
			if !slices.Equal(u.Entities, s.Units[i].Entities) {
				t.Errorf("%+v changes the entities of %s", c.options, u.Name)
			}
		}
		if !slices.Equal(local, c.local) || !slices.Equal(setup.Sides, c.sides) || len(setup.Assignments) != c.orders || len(setup.Bindings) != c.bindings {
			t.Errorf("%+v simulates %v of sides %v, with %d orders and bindings %v", c.options, local, setup.Sides, len(setup.Assignments), setup.Bindings)
		}
	}
	for want, options := range map[string]scenario.Options{
		`no side "Green"; the sides are Red, Blue`:                         {Sides: []string{"Green"}},
		"A Coy/1 Plt starts aboard A Coy/Trucks; simulate both or neither": {Units: []string{"A Coy/1 Plt"}},
	} {
		if _, err := s.Setup(options); err == nil || err.Error() != want {
			t.Errorf("%+v: %v, want %s", options, err, want)
		}
	}
}

func TestMarkingsAreReadable(t *testing.T) {
	s := load(t, plain+`sides:
  - {name: Red, force: opposing, units: [
      {name: 1 Tank Plt, type: T-72B, count: 3, at: "50, 11.5"},
      {name: 坦克一排, type: T-72B, count: 3, at: "50, 11.5"},
      {name: Éclaireurs, type: BRDM-2, at: "50, 11.5"},
      {name: Platoon 24999, type: T-72B, count: 4, at: "50, 11.5"},
      {name: A21, type: T-72B, at: "50, 11.5"}]}
  - {name: Blue, force: friendly, units: [
      {name: 1 Tank Plt, type: M1A2, count: 4, at: "50, 11.5"},
      {name: Crew, type: M1A2, at: "50, 11.5", external: {markings: a21}}]}
`)
	var got []string
	for _, u := range s.Units {
		got = append(got, u.Entities[0].Marking)
	}
	if diff := cmp.Diff([]string{"1TankPlt-1", "TanKe1Pai-1", "Eclaireurs", "Plat24999-1", "RA21", "B1TankPlt-1", "a21"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnyNamesGetUniqueMarkingsThatFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[aAb1 é坦💥.-]{0,3}(Reconnaissance|1234567890123)?[a12]{0,2}`)
		text := "terrain: {generate: {size: 500m, flat: true}}\nsides:\n- name: 红\n  force: opposing\n  units:\n"
		for i, name := range rapid.SliceOfN(name, 1, 40).Draw(t, "names") {
			// The stars make the names differ, and are lost in a marking.
			text += fmt.Sprintf("  - {name: %q, type: T-72B, count: %d, at: '50, 11'}\n", name+strings.Repeat("*", i+1), rapid.IntRange(1, 12).Draw(t, "count"))
		}
		s, err := scenario.LoadText("test.yaml", text)
		if err != nil {
			t.Fatal(err)
		}
		seen := map[string]bool{}
		for _, u := range s.Units {
			for _, e := range u.Entities {
				key := strings.ToUpper(e.Marking)
				if seen[key] || len(key) < 1 || len(key) > 11 || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
					t.Fatalf("%s is marked %q", e.Name, e.Marking)
				}
				seen[key] = true
			}
		}
	})
}

func TestARecruitJoinsARunningWorld(t *testing.T) {
	s := load(t, namesakes)
	w := world(t, s)
	recruit := scenario.Recruitment{Name: "Caf\u00e8", Type: "red-mech-platoon", Parent: 4}
	specs, err := s.Recruit(&w.Frame().Roster, recruit)
	if err != nil {
		t.Fatal(err)
	}
	var commands []cgf.Command
	for _, spec := range specs {
		commands = append(commands, cgf.AddUnit{Spec: spec})
	}
	w.Step(commands)
	if got := w.View(4).Strength().Alive; got != 9+24 {
		t.Errorf("the company has %d entities, want 9 and a platoon of 24", got)
	}
	if got := w.View(11).Carrier(); got != 10 {
		t.Errorf("the first squad rides in unit %d", got)
	}
	if _, err := s.Recruit(&w.Frame().Roster, recruit); err == nil || err.Error() != `Red already has a unit called "Cafè"` {
		t.Errorf("a second of the name: %v", err)
	}
	if _, err := s.Recruit(&w.Frame().Roster, scenario.Recruitment{Name: "Ship", Type: "DDG-51"}); err == nil || !strings.Contains(err.Error(), "on land") {
		t.Errorf("a ship on the plain: %v", err)
	}
}

func TestUnitsStartWithTheFuelGiven(t *testing.T) {
	s := load(t, plain+`sides:
  - name: Red
    force: opposing
    fuel: 25%
    units:
      - {name: Short, type: T-72B, at: "50, 11.5"}
      - {name: Full, type: T-72B, at: "50, 11.51", fuel: 100%}
      - {name: Endless, type: T-72B, at: "50, 11.52", ammunition: unlimited}
`)
	w := world(t, s)
	for name, want := range map[string]float64{"Short": 0.25, "Full": 1, "Endless": 1} {
		if got := w.View(unit(t, s, name).ID).Fuel(); got != want {
			t.Errorf("%s has %v of its fuel, want %v", name, got, want)
		}
	}
}
