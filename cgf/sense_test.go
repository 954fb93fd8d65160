package cgf_test

import (
	"fmt"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// spots reports whether a platoon finds a halted tank that many metres to its north within three minutes.
func spots(f *field, observer string, metres float64) bool {
	watcher := f.add(blue, observer, 4, at(0, 0), holdFire)
	f.add(red, "T-72B", 1, at(0, metres), holdFire)
	return f.until(3*time.Minute, func() bool { return len(f.contacts(watcher)) > 0 })
}

func TestWoodsBuildingsAndSmokeBlockSightAndFire(t *testing.T) {
	if !spots(newField(t, plain()), "M1A2", 800) {
		t.Fatal("nothing is seen across a bare plain")
	}
	for _, kind := range []terrain.Kind{terrain.KindWood, terrain.KindBuilding} {
		f := newField(t, plainWith(4000, patch(kind, box(-300, 300, 300, 500))))
		f.add(blue, "M1A2", 4, at(0, 0))
		f.add(red, "T-72B", 4, at(0, 800), facing(180))
		if f.run(3 * time.Minute); f.count(0, cgf.Detected)+f.count(0, cgf.Fired) != 0 {
			t.Errorf("they saw or shot through a %v", kind)
		}
	}

	f := newField(t, plain())
	hunter := f.add(blue, "M1A2", 1, at(0, 0))
	prey := f.add(red, "T-72B", 1, at(0, 800), facing(180), holdFire, invulnerable)
	f.await(time.Minute, hunter, cgf.Fired)
	f.order(prey, cgf.Task{Kind: cgf.Smoke})
	if f.run(55 * time.Second); f.count(hunter, cgf.Fired) != 1 {
		t.Errorf("%d shots through smoke", f.count(hunter, cgf.Fired)-1)
	}
	f.await(time.Minute, hunter, cgf.Fired) // once it has cleared
}

func TestFirstLookDetectsAsOftenAsTheFormulaSays(t *testing.T) {
	const trials = 1500
	// A halted tank in the open shows at 0.8 of a 4 km sight's range; and a quarter as often behind the observer.
	p := 0.06 * (3200.0*3200/(1500*1500) - 1)
	for heading, want := range map[geo.Angle]float64{0: p, 180: p / 4} {
		seen := 0
		for seed := range trials {
			f := newField(t, plain())
			f.setup.Seed = uint64(seed)
			watcher := f.add(blue, "M1A2", 1, at(0, 0), facing(heading), holdFire)
			f.add(red, "M1A2", 1, at(0, 1500), holdFire)
			f.run(2 * time.Second)
			seen += len(f.contacts(watcher))
		}
		nearShare(t, fmt.Sprint("detections facing ", heading), seen, trials, want)
	}
}

func TestShotGivesAHiddenTankAwayForLongEnoughToAnswerIt(t *testing.T) {
	f := newField(t, plain())
	tanks := f.add(blue, "M1A2", 4, at(0, 0), invulnerable)
	hidden := f.add(red, "T-72B", 1, at(0, 2400), facing(180), holdFire, invulnerable, func(s *cgf.UnitSpec) { s.Posture = cgf.HullDown })
	if f.run(3 * time.Minute); len(f.contacts(tanks)) != 0 {
		t.Fatal("a hull-down tank was seen at 2.4 km before it fired")
	}
	f.do(cgf.SetROE{Unit: hidden, ROE: cgf.WeaponsFree})
	f.await(2*time.Minute, tanks, cgf.Fired)
}

func TestNightAndFogShortenSight(t *testing.T) {
	midnight := time.Date(2026, 12, 21, 23, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		name, observer string
		start          time.Time
		visibility     float64
		want           bool
	}{
		{"eyes at noon", "BTR-80", midnight.Add(12 * time.Hour), 0, true},
		{"eyes at midnight", "BTR-80", midnight, 0, false},
		{"thermal sights at midnight", "M1A2", midnight, 0, true},
		{"eyes in fog", "BTR-80", time.Time{}, 600, false},
		{"thermal sights in thick fog", "M1A2", time.Time{}, 200, false},
	} {
		f := newField(t, plain())
		f.setup.Start, f.setup.Weather.Visibility = c.start, c.visibility
		if got := spots(f, c.observer, 1000); got != c.want {
			t.Errorf("%s: seen is %v", c.name, got)
		}
	}
}

// At an equinox the sun's centre crosses the horizon six hours from local noon, which at 11.55° E on 20 March is 11:21 UTC.
func TestDaylightFollowsTheSun(t *testing.T) {
	f := newField(t, plain())
	f.setup.Start = time.Date(2026, 3, 20, 17, 21, 0, 0, time.UTC)
	f.start()
	near(t, "daylight at sunset", f.Daylight(), 0.1+0.9*12/15, 0.02)
}

func TestContactsSharpenCarryErrorAndAge(t *testing.T) {
	f := newField(t, plain())
	watcher := f.add(blue, "M1A2", 4, at(0, 0), holdFire)
	enemy := f.add(red, "T-72B", 1, at(0, 2600), holdFire)
	f.await(10*time.Minute, watcher, cgf.Detected)
	c := *f.contacts(watcher)[0]
	miss := geo.Distance(c.Position, at(0, 2600))
	if c.Level != cgf.Spotted || c.Role != catalog.UnknownRole || miss == 0 || miss > float64(c.Error) {
		t.Errorf("a first, far contact is %+v", c)
	}
	f.run(3 * time.Minute)
	if c = *f.contacts(watcher)[0]; c.Level != cgf.Identified || c.Type != f.equipment("T-72B").ID || c.Error > 10 {
		t.Errorf("a long-watched contact is %+v", c)
	}
	f.do(cgf.RemoveUnit{Unit: enemy})
	if f.run(time.Minute); len(f.contacts(watcher)) != 1 || f.contacts(watcher)[0].Visible {
		t.Error("a contact out of sight should be remembered for a while")
	}
	f.await(time.Minute, watcher, cgf.Lost)
}

// chain returns a scout that sees an enemy, and a sibling that does not, under a commander at some distance.
func chain(t *testing.T, commanderAt r2.Vec) (f *field, commander, scout, sibling cgf.UnitID) {
	f = newField(t, with(plain(), `equipment: [{name: M1A2, radio: 5 km}]`))
	commander = f.add(blue, "M1A2", 2, commanderAt, holdFire)
	scout = f.add(blue, "M1A2", 1, at(0, 3500), under(commander), holdFire)
	sibling = f.add(blue, "M1A2", 1, at(0, -500), under(commander), holdFire)
	f.add(red, "T-72B", 1, at(0, 4000), holdFire)
	return f, commander, scout, sibling
}

func TestReportsTravelTheChainOfCommandWithDelay(t *testing.T) {
	f, commander, scout, sibling := chain(t, at(500, -500))
	seen := f.await(time.Minute, scout, cgf.Detected)
	up := f.await(time.Minute, commander, cgf.Detected)
	down := f.await(time.Minute, sibling, cgf.Detected)
	if up.Tick-seen.Tick < 40 || down.Tick-up.Tick < 40 || down.Other != scout || f.contacts(sibling)[0].Visible {
		t.Errorf("seen at tick %d, commander told at %d, sibling at %d by unit %d", seen.Tick, up.Tick, down.Tick, down.Other)
	}
}

func TestNothingPassesBeyondRadioRangeUntilItCloses(t *testing.T) {
	f, commander, scout, _ := chain(t, at(0, -3000))
	f.do(cgf.Send{From: commander, To: scout, Subject: "first"}, cgf.Send{From: commander, To: scout, Subject: "second"})
	if f.run(2 * time.Minute); len(f.contacts(commander)) != 0 || f.count(scout, cgf.Received) != 0 {
		t.Fatal("a message went 6.5 km on a 5 km radio")
	}
	f.do(cgf.Place{Unit: commander, At: at(0, 0)})
	f.do(cgf.Place{Unit: scout, At: at(0, 3500)})
	if e := f.await(5*time.Second, scout, cgf.Received); e.Text != "first" || f.count(scout, cgf.Received) != 2 {
		t.Errorf("%q came first, of %d", e.Text, f.count(scout, cgf.Received))
	}
}

func TestLostLeaderIsSucceededAfterASilence(t *testing.T) {
	f, commander, scout, _ := chain(t, at(500, -500))
	members := f.members(commander)
	f.do(cgf.Inflict{Entity: members[0].ID, Damage: cgf.Destroyed}, cgf.Send{From: commander, To: scout})
	if e := f.await(time.Second, commander, cgf.Succeeded); e.Entity != members[1].ID {
		t.Errorf("entity %d took over", e.Entity)
	}
	f.await(time.Minute, scout, cgf.Received)
	near(t, "seconds of silence", f.Now().Seconds(), 20, 1.5)

	f.do(cgf.Inflict{Entity: members[1].ID, Damage: cgf.Destroyed})
	if e := f.await(time.Second, commander, cgf.Succeeded); e.Other != scout {
		t.Errorf("unit %d took over from the headquarters", e.Other)
	}
}

func TestCommanderWithNoMembersUsesTheBestRadioBelowIt(t *testing.T) {
	f := newField(t, plain())
	battalion := f.add(blue, "", 0, at(0, 0))
	f.add(blue, "blue-rifleman", 1, at(0, -5000), under(battalion)) // its leader, whose radio carries 5 km
	far := f.add(blue, "M1A2", 1, at(0, 5000), under(battalion))
	near := f.add(blue, "M1A2", 1, at(0, -4000), under(battalion))
	f.do(cgf.Send{From: battalion, To: far})
	f.await(10*time.Second, far, cgf.Received)

	f.do(cgf.Inflict{Unit: near, Damage: cgf.Destroyed}, cgf.Send{From: battalion, To: far})
	if f.run(time.Minute); f.count(far, cgf.Received) != 1 {
		t.Error("a message went 10 km on a 5 km radio")
	}
}
