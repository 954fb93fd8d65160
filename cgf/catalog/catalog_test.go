package catalog_test

import (
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/cgf/catalog"
)

func load(t *testing.T, text string) *catalog.Catalog {
	t.Helper()
	c, err := catalog.Load(catalog.Source{Name: "mine.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryReferenceTypeIsInTheCatalogue(t *testing.T) {
	table, err := os.ReadFile("../../../shared/data/dis/entity-types.tsv")
	if err != nil {
		t.Skip("no reference data:", err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[2:] {
		fields := strings.Split(line, "\t")
		dis, err := catalog.ParseEntityType(fields[2])
		if err != nil {
			t.Fatal(err)
		}
		if dis.Kind == 2 {
			if _, exact := catalog.Default().NearestWeapon(dis); !exact {
				t.Errorf("no weapon for %s", line)
			}
			continue
		}
		role := strings.Replace(fields[1], "destroyer", "warship", 1)
		if e, exact := catalog.Default().NearestEquipment(dis); !exact || e.Role.String() != role {
			t.Errorf("%s is played by %s, a %s", line, e.Name, e.Role)
		}
	}
}

func TestUnknownTypesArePlayedByTheirLike(t *testing.T) {
	for text, want := range map[string]string{
		"1.1.78.1.3.0.0":     "M1A2",            // a German tank
		"1.1.222.1.1.1.0":    "T-72B",           // a T-80
		"1.1.225.6.1.0.0":    "M1083",           // a light utility vehicle
		"1:2:222:20:1:0:0":   "Mi-24P",          // another Russian attack helicopter
		"1 3 224 6 1 0 0":    "DDG-51",          // a British frigate
		"3.1.224.11.50.10.0": "blue-at-soldier", // a British soldier with an anti-tank missile
	} {
		dis, err := catalog.ParseEntityType(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, exact := catalog.Default().NearestEquipment(dis); got.Name != want || exact {
			t.Errorf("%s is played by %s (exact: %t), want %s", text, got.Name, exact, want)
		}
	}
}

func TestOverrideChangesOnlyWhatItGives(t *testing.T) {
	c := load(t, `
weapons:
  - {name: 125mm apfsds, reload: 5s, kill: {heavy: 10%}}
equipment:
  - {name: t72b, speed: 18 km/h}
  - {name: T-90, like: T-72B, seats: 1}
`)
	stock, tank := catalog.Default().Find("T-72B"), c.Find("T-72B")
	if tank.Name != "T-72B" || tank.ID != stock.ID || math.Abs(tank.Speed-5) > 1e-9 || tank.Cruise != tank.Speed || tank.Length != stock.Length {
		t.Errorf("T-72B is %+v", tank)
	}
	gun := c.Find("T-90").Weapons[0].Weapon
	if gun.Reload != 5*time.Second || gun.Kill[catalog.Heavy] != 0.1 || gun.Kill[catalog.Light] != 0.9 {
		t.Errorf("the T-90's gun is %+v", gun)
	}
	if c.FindTemplate("red-tank-platoon").Members[0] != tank {
		t.Error("the template still has the stock tank")
	}
}

func TestMountedSquadsFitTheirCarriers(t *testing.T) {
	mounted := 0
	for _, template := range catalog.Default().Templates {
		for i, sub := range template.Units {
			if !sub.Mounted {
				continue
			}
			if mounted++; len(sub.Members) > template.Members[i].Seats {
				t.Errorf("%s: %s does not fit in one %s", template.Name, sub.Name, template.Members[i].Name)
			}
		}
	}
	if mounted != 12 {
		t.Errorf("%d mounted squads, want three in each of four platoons", mounted)
	}
}

func TestEveryMistakeIsReportedAtItsLine(t *testing.T) {
	_, err := catalog.Load(catalog.Source{Name: "mine.yaml", Text: `weapons:
  - {name: Sling, range: 50, speed: 30 m/s, reload: 5s}
  - {name: Bow, range: 50 m, speed: 30 m/s}
equipment:
  - {name: T-90, like: T-73B}
  - {name: T-80, like: T-72B, weapons: [{weapon: Slng, rounds: 5}]}
  - {name: t80, like: T-72B}
  - {name: T-64, like: T-72B, weapons: [{weapon: Slng, rounds: 5}]}
  - {name: Kite, like: T-72B, motion: rotor, bank: 30 deg, climb: 1 m/s}
templates:
  - {name: egg, units: [{name: A, type: hen}]}
  - {name: hen, units: [{name: A, type: egg}]}
  - {name: mix, type: T-72B, members: [Mi-8]}
`})
	want := `mine.yaml:2: Sling: range: 50 has no unit; write a length such as 500 m or 2.5 km
mine.yaml:3: Bow: reload must be given, and above 0
mine.yaml:5: T-90: no earlier equipment "T-73B"; did you mean "T-72B"?
mine.yaml:7: t80: this equipment is already given at line 6
mine.yaml:8: T-64: no weapon "Slng"; did you mean "Sling"?
mine.yaml:9: Kite: altitude must be given, and above 0
mine.yaml:12: hen: egg contains itself, or templates more than 10 deep
mine.yaml:13: mix: T-72B and Mi-8 cannot keep formation together; make them separate units`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}
