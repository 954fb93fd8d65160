package edit_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
)

func TestRenameCarriesItsMentions(t *testing.T) {
	for _, c := range []struct {
		path         tree.Path
		name         string
		replacements []string
	}{
		{edit.Graphics.Named("RP 1", 0), "集结点", []string{"log: RP 1", "log: RP 1", "RP 1", "集结点", "rp 1", "集结点"}},
		{edit.Graphics.Named("EA HAMMER", 0), "12", []string{"EA HAMMER", `"12"`}},
		{unit("Red/Tanks"), "T, heavy", []string{"Tanks", `"T, heavy"`}},
		{unit("Blue/A Coy"), "B Coy", []string{"A Coy/2 Plt", "2 Plt", "A Coy", "B Coy"}},
		{unit("Red"), "Orange", []string{"Red", "Orange"}},
		{edit.Triggers.Named("Go", 0), "Start", []string{"Go", "Start"}},
		// Each mention would now mean two units.
		{unit("Red/Tanks"), "Scouts", []string{"unit: Scouts", "unit: Blue/Scouts", "{unit: Tanks, plan", "{unit: Red/Scouts, plan", "Tanks", "Scouts"}},
	} {
		d := draft(t, ridge)
		if path, err := d.Rename(c.path, c.name); err != nil || sound(t, d).Find(path).Name != c.name {
			t.Fatalf("%s: %q, %v", c.name, path, err)
		}
		changed(t, d, ridge, c.replacements...)
	}
}

func TestRenameRefusesANameThatIsTakenOrEmpty(t *testing.T) {
	d := draft(t, ridge)
	for name, want := range map[string]error{"3  plt": edit.ErrNameTaken, " ": edit.ErrNameEmpty} {
		if _, err := d.Rename(unit("Blue/A Coy/2 Plt"), name); !errors.Is(err, want) || d.Modified() {
			t.Errorf("%q gives %v", name, err)
		}
	}
}

func TestMoveRewritesOnlyPositionsAndKeepsTheirNotation(t *testing.T) {
	d := draft(t, ridge)
	d.Move(north(0.001), edit.Graphics.Named("RP 1", 0), edit.Graphics.Named("PL AMBER", 0), unit("Red/Tanks"), unit("Blue/A Coy"), unit("Blue/A Coy/2 Plt"))
	changed(t, d, ridge, "50.012, 11.560", "50.01300, 11.56000", "50.000, 11.530", `"50.00100, 11.53000"`, "50.020, 11.530", `"50.02100, 11.53000"`,
		"50.000, 11.520", "50.00100, 11.52000")

	d.Move(north(0.001), unit("Blue/Scouts"))
	if at := d.Root().At(unit("Blue/Scouts").Key("at")).String(); !strings.HasPrefix(at, "32UPA8274") || !strings.Contains(at, "4185") {
		t.Errorf("111 m north of northing 4174 is %s", at)
	}
}

func TestTurnStartsFromTheInheritedHeading(t *testing.T) {
	d := draft(t, ridge)
	turn := north(0)
	turn.Turn = -120 * geo.Degree
	d.Move(turn, unit("Blue/A Coy/2 Plt"))
	changed(t, d, ridge, "roe: hold}", "roe: hold, heading: 330}")
}

func TestReshapeLeavesOtherCornersAsWritten(t *testing.T) {
	d := draft(t, ridge)
	d.Reshape(edit.Graphics.Named("EA HAMMER", 0), []geo.LatLon{{Lat: 50.01, Lon: 11.54}, {Lat: 50.015, Lon: 11.54}, {Lat: 50.016, Lon: 11.55}, {Lat: 50.012, Lon: 11.56}})
	changed(t, d, ridge, `11.540", RP 1]`, `11.540", "50.01600, 11.55000", RP 1]`)
	d.Reshape(edit.Graphics.Named("EA HAMMER", 0), []geo.LatLon{{Lat: 50.015, Lon: 11.54}, {Lat: 50.016, Lon: 11.55}, {Lat: 50.012, Lon: 11.56}})
	changed(t, d, ridge, `11.540", RP 1]`, `11.540", "50.01600, 11.55000", RP 1]`, `"50.010, 11.540", `, "")
}

func TestSubordinatedUnitTakesItsCommentAndStaysWhereItIs(t *testing.T) {
	d := draft(t, ridge)
	before := sound(t, d).Find(unit("Blue/Scouts"))
	paths := d.Subordinate(unit("Red/Tanks"), unit("Blue/Scouts"))
	after := sound(t, d).Find(paths[0])
	if after.Parent.Name != "Tanks" || after.Unit.At != before.Unit.At || after.Unit.Heading != before.Unit.Heading {
		t.Errorf("it was %+v and is %+v", before.Unit, after.Unit)
	}
	if !strings.Contains(d.Text(), "        units:\n          # Out in front.\n          - name: Scouts\n") || !strings.Contains(d.Text(), "rp 1   # quietly") {
		t.Errorf("its comments are astray in\n%s", d.Text())
	}
	if d.Subordinate(paths[0], unit("Red/Tanks")) != nil {
		t.Error("a unit went below its own subordinate")
	}
}

// roll describes every unit but those within a path.
func roll(p *edit.Picture, without tree.Path) (lines []string) {
	for _, t := range p.Things {
		if t.Kind == edit.Unit && !t.Path.Within(without) {
			lines = append(lines, fmt.Sprint(t.Path, t.Unit.Echelon, t.Unit.MountedIn != 0, t.Unit.ROE, p.Holdings(t)))
		}
	}
	return lines
}

func TestDeletingPartOfATemplateLeavesTheRestAsItWas(t *testing.T) {
	for _, template := range catalog.Default().Templates {
		if len(template.Units) == 0 || testing.Short() && !strings.Contains(template.Name, "mech") {
			continue
		}
		d := draft(t, strings.NewReplacer("blue-mech-company", template.Name, "- {name: 2 Plt, roe: hold}", "", "A Coy/2 Plt", "A Coy", "Scouts", "Eyes").Replace(ridge))
		before := sound(t, d)
		victim := before.Find(unit("Blue/A Coy"))
		for len(victim.Children) > 0 {
			victim = victim.Children[min(1, len(victim.Children)-1)]
		}
		d.Delete(victim.Path)
		if got, want := roll(sound(t, d), edit.Graphics), roll(before, victim.Path); !slices.Equal(got, want) {
			t.Fatalf("%s: got\n%q\nwant\n%q\nfrom\n%s", template.Name, got, want, d.Text())
		}
	}
}

func TestUnitAtADeletedPointStaysThere(t *testing.T) {
	d := draft(t, ridge)
	d.Delete(edit.Graphics.Named("RP 1", 0))
	if at := d.Root().At(unit("Red/Tanks").Key("at")).String(); at != "50.01200, 11.56000" {
		t.Errorf("it is at %s", at)
	}
}

func TestNewUnitsTakeFreeNamesAndUpsetNoMentions(t *testing.T) {
	d := draft(t, ridge)
	at := &geo.LatLon{Lat: 50.001, Lon: 11.55}
	var got []string
	for _, name := range []string{"A Coy", "A Coy", "Scouts", "Scouts", "1 Plt", "1 Plt", "2S19 1", "2S19 1", "Tanks"} {
		got = append(got, d.AddUnit(unit("Blue"), name, "M1A2", at).Last())
	}
	if want := []string{"B Coy", "C Coy", "Scouts 2", "Scouts 3", "1 Plt", "2 Plt", "2S19 1", "2S19 2", "Tanks"}; !slices.Equal(got, want) {
		t.Errorf("they are called %q", got)
	}
	if p := sound(t, d); p.Triggers[0].Actions[0].Group.Side != 1 {
		t.Errorf("the order now goes to %+v", p.Triggers[0].Actions[0].Group)
	}
}

func TestPastedThingsMentionOneAnother(t *testing.T) {
	d := draft(t, ridge)
	piece := d.Copy(unit("Red/Tanks"), edit.Graphics.Named("RP 1", 0), unit("Blue/A Coy/1 Plt"))
	if d.Modified() {
		t.Error("copying is an edit")
	}
	if _, err := d.Paste(piece, edit.Placement{}); err != nil {
		t.Fatal(err)
	}
	p := sound(t, d)
	tanks, original := p.Find(unit("Red/Tanks 2")), p.Find(unit("Red/Tanks"))
	if fallback := tanks.Unit.Assignment.Params.Get("fallback"); fallback.Text != "RP 2" || math.Abs(geo.Distance(tanks.Unit.At, original.Unit.At)-200*math.Sqrt2) > 2 {
		t.Errorf("the copy is at %v, and falls back to %s", tanks.Unit.At, fallback.Text)
	}
	if got, want := p.Strength(p.Find(unit("Blue/1 Plt"))), p.Strength(p.Find(unit("Blue/A Coy/1 Plt"))); !slices.Equal(got, want) {
		t.Errorf("the platoon's copy has %v", got)
	}
	for _, text := range []string{"", "hello", "a: 1"} {
		if _, err := d.Paste(text, edit.Placement{}); !errors.Is(err, edit.ErrNothingToPaste) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestShortFormsOpenOutAsTheyGainKeys(t *testing.T) {
	const text = "plan:\n  - dismount\n  - move: RP 1 # there\n  - take_cover\n"
	d := draft(t, text)
	plan := tree.Path("").Key("plan")
	d.Fill(edit.Form{Path: plan.Index(1).Key("move"), Short: "to"}, tree.Pair{Key: "speed", Value: tree.Text("9m/s")})
	d.Fill(edit.Form{Path: plan.Index(2).Key("take_cover"), Short: "facing"}, tree.Pair{Key: "facing", Value: tree.Text("RP 2")})
	d.Fill(edit.Form{Path: plan.Index(0)}, tree.Pair{Key: "label", Value: tree.Text("out")})
	changed(t, d, text, "RP 1", "{to: RP 1, speed: 9m/s}", "take_cover", "take_cover: RP 2", "dismount", "dismount: {}\n    label: out")
}

func TestProblemsHaveCulpritsAndTheRestIsStillDrawn(t *testing.T) {
	d := draft(t, strings.NewReplacer("M3A3", "M3X", "roe: hold", "roe: maybe", "after: Go", "after: Og", "format: 1", "format: 1\ntick: 9s",
		"50.020, 11.530", "north", "doctrine: ambush", "doctrine: missing.lua", "size: 6km", "size: 6km, colour: red").Replace(ridge))
	p := check(d)
	var got []tree.Path
	for _, problem := range p.Problems {
		got = append(got, problem.Culprit)
	}
	want := []tree.Path{"", edit.Terrain, edit.Graphics.Named("PL AMBER", 0), unit("Blue/A Coy/2 Plt"), unit("Blue/Scouts"), unit("Red/Tanks"), edit.Triggers.Named("Stop", 0)}
	if !slices.Equal(got, want) {
		t.Errorf("the culprits are %q, of\n%v", got, p.Faults)
	}
	if p.Terrain == nil || p.Find(unit("Blue/Scouts")).Points == nil || p.Find(unit("Blue/A Coy/3 Plt")).Points == nil || len(p.Find(edit.Graphics.Named("EA HAMMER", 0)).Points) != 3 {
		t.Error("something is missing from the picture")
	}
}

func TestGroundIsLoadedAgainOnlyWhenItChanges(t *testing.T) {
	d := draft(t, ridge)
	first := sound(t, d)
	d.Move(north(0.002), unit("Blue/A Coy"))
	if p := sound(t, d); p.Terrain != first.Terrain || p.Planner != first.Planner {
		t.Error("moving a unit loaded the ground")
	}
	d.AddFigure(edit.Figure{Kind: edit.Feature, Name: "Copse", Sort: "wood", Shape: scenario.Area}, []geo.LatLon{{Lat: 49.99, Lon: 11.55}, {Lat: 49.99, Lon: 11.56}, {Lat: 49.98, Lon: 11.55}})
	if p := sound(t, d); len(p.Terrain.Shapes()) != 1 {
		t.Error("the wood is not on the ground")
	}
	if d.Undo(); len(sound(t, d).Terrain.Shapes()) != 0 {
		t.Error("the wood outlived its undoing")
	}
}

func editAtRandom(t *rapid.T, d *edit.Document) {
	p := check(d)
	pick := func() tree.Path {
		if len(p.Things) == 0 {
			return ""
		}
		return p.Things[rapid.IntRange(0, len(p.Things)-1).Draw(t, "thing")].Path
	}
	name := rapid.SampledFrom([]string{"Tanks", "1 Plt", "RP 1", "null", "a: b", "连/~%", " ", "12"}).Draw(t, "name")
	at := geo.LatLon{Lat: rapid.Float64Range(49.99, 50.01).Draw(t, "latitude"), Lon: 11.55}
	rapid.SampledFrom([]func(){
		func() {
			d.AddUnit(pick(), name, rapid.SampledFrom([]string{"M1A2", "red-mech-platoon"}).Draw(t, "type"), &at)
		},
		func() { d.AddSide(name, cgf.Neutral) },
		func() { d.AddTrigger(name) },
		func() {
			d.AddFigure(edit.Figure{Kind: edit.Graphic, Name: name, Shape: scenario.Point}, []geo.LatLon{at})
		},
		func() { _, _ = d.Rename(pick(), name) },
		func() { d.Delete(pick(), pick()) },
		func() { d.Move(north(0.001), pick(), pick()) },
		func() { d.Place(pick(), at) },
		func() { d.Reshape(pick(), []geo.LatLon{at}) },
		func() { d.Subordinate(pick(), pick(), pick()) },
		func() { d.Group(name, pick(), pick()) },
		func() { _, _ = d.Paste(d.Copy(pick(), pick()), edit.Placement{Parent: pick(), At: &at}) },
		func() {
			d.Set(pick().Key(rapid.SampledFrom([]string{"roe", "at", "type", "name", "units"}).Draw(t, "key")), tree.Text(name))
		},
		func() {
			d.Set(pick().Key(rapid.SampledFrom([]string{"at", "name", "plan", "type"}).Draw(t, "key")), nil)
		},
		func() { d.Append(pick().Key("plan"), tree.Block(tree.Pair{Key: "wait", Value: tree.Text("1m")})) },
		func() { d.Reorder(unit("Blue/Scouts").Key("plan"), 0, 2) },
		d.Undo,
	}).Draw(t, "edit")()
}

func TestAnyRunOfEditsUndoesToTheOriginalBytes(t *testing.T) {
	small := strings.Replace(ridge, "size: 6km", "size: 1km", 1)
	anchored := strings.NewReplacer("- name: Scouts", "- &scouts\n        name: Scouts", "{name: Tanks,", "{<<: *scouts, name: Tanks,").Replace(small)
	rapid.Check(t, func(t *rapid.T) {
		original := rapid.SampledFrom([]string{small, anchored, "\uFEFF" + strings.ReplaceAll(small, "\n", "\r\n")}).Draw(t, "original")
		d := draft(t, original)
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			if editAtRandom(t, d); !draft(t, d.Text()).Root().Equal(d.Root()) {
				t.Fatalf("it does not read back:\n%s", d.Text())
			}
		}
		last, steps := d.Text(), 0
		for ; d.CanUndo(); steps++ {
			d.Undo()
		}
		if d.Text() != original || d.Modified() {
			t.Fatalf("undone, it is\n%s", d.Text())
		}
		for range steps {
			d.Redo()
		}
		if d.Text() != last {
			t.Fatalf("redone, it is\n%s", d.Text())
		}
	})
}

func TestPastedSeriesIsNumberedOnFromTheLast(t *testing.T) {
	d := draft(t, army(40))
	paths, err := d.Paste(d.Copy(unit("Blue")), edit.Placement{})
	if err != nil || len(paths) != 40 || paths[0] != unit("Blue/40 Plt") || paths[39] != unit("Blue/79 Plt") {
		t.Errorf("%q, %v", paths, err)
	}
}
