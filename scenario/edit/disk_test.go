package edit_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
)

var seed = tree.Path("").Key("seed")

func contents(file string) string {
	data, _ := os.ReadFile(file)
	return string(data)
}

func TestFileChangedOnDiskIsNotOverwrittenUnasked(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "山脊.yaml"), ridge)
	d := open(t, file)
	if err := d.Save(); err != nil || contents(file) != ridge {
		t.Fatalf("unedited, it saves as\n%s\n%v", contents(file), err)
	}
	d.Set(seed, tree.Text("2"))
	theirs := strings.Replace(ridge, "Lesson 3", "Lesson 4", 1)
	write(t, file, theirs)
	if err := d.Save(); !errors.Is(err, edit.ErrChangedOnDisk) || contents(file) != theirs || !d.Modified() {
		t.Fatalf("saving gives %v", err)
	}
	if err := d.SaveAs(file); err != nil || contents(file) != d.Text() || d.Modified() || d.ChangedOnDisk() {
		t.Fatalf("overwriting gives %v", err)
	}
	if d.Undo(); !d.Modified() {
		t.Error("undoing past a save leaves nothing to save")
	}
}

func TestFailedSaveLosesNothing(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "a.yaml"), ridge)
	d := open(t, file)
	d.Set(seed, tree.Text("2"))
	if err := os.Chmod(file, 0o444); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{d.Save(), d.SaveAs(filepath.Join(file, "b.yaml"))} {
		if err == nil || contents(file) != ridge || !d.Modified() || d.File() != file {
			t.Errorf("saving gives %v", err)
		}
	}
	if err := draft(t, ridge).Save(); !errors.Is(err, edit.ErrUntitled) {
		t.Errorf("with no file, saving gives %v", err)
	}
}

// hill writes an ASCII grid of about 14 by 22 km, and returns its path.
func hill(t *testing.T, folder string) string {
	write(t, filepath.Join(folder, "hill.prj"), `GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]`)
	return write(t, filepath.Join(folder, "hill.asc"), "ncols 3\nnrows 3\nxllcenter 11.45\nyllcenter 49.9\ncellsize 0.1\n400 400 400\n400 450 400\n400 400 400\n")
}

func TestSaveAsKeepsPathsRightEvenThroughUndo(t *testing.T) {
	folder := t.TempDir()
	hill(t, filepath.Join(folder, "a", "data"))
	write(t, filepath.Join(folder, "a", "more.yaml"), "equipment: [{name: Mine, like: M1A2}]\n")
	write(t, filepath.Join(folder, "a", "idle.lua"), `return doctrine { initial = "idle", states = { idle = {} } }`)
	const text = `terrain: {elevation: data/hill.asc}
catalog: [more.yaml]
sides:
  - {name: Blue, force: friendly, units: [{name: A, type: Mine, at: "50.0, 11.55", plan: [{doctrine: ./idle.lua}]}]}
`
	d := open(t, write(t, filepath.Join(folder, "a", "s.yaml"), text))
	ground := sound(t, d).Terrain
	if d.Move(north(0.002), unit("Blue/A")); sound(t, d).Terrain != ground {
		t.Error("moving a unit loaded the files")
	}
	if d.Move(north(0.04), unit("Blue/A")); !sound(t, d).Terrain.Bounds().Contains(r2.Add(check(d).Units[0].At, r2.Vec{Y: 4000})) {
		t.Error("the play area has not followed the unit")
	}
	if err := d.SaveAs(filepath.Join(folder, "s.yaml")); err != nil {
		t.Fatal(err)
	}
	if _, err := scenario.Load(d.File()); err != nil {
		t.Error(err)
	}
	d.Undo()
	d.Undo()
	changed(t, d, text, "data/", "a/data/", "more.yaml", "a/more.yaml", "./idle", "a/idle")
}

func TestNewScenarioLiesOnItsFiles(t *testing.T) {
	folder := t.TempDir()
	d, err := edit.New("新", edit.Ground{Files: []string{hill(t, folder)}, Size: r2.Vec{X: 4000, Y: 4000}})
	if err != nil {
		t.Fatal(err)
	}
	if err := d.SaveAs(filepath.Join(folder, "s.yaml")); err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Load(d.File())
	if err != nil {
		t.Fatal(err)
	}
	if top := s.Terrain.Height(r2.Vec{}); top < 449 || geo.Distance(s.Terrain.Bounds().Size(), r2.Vec{X: 4000, Y: 4000}) > 10 || !strings.Contains(d.Text(), "[hill.asc]") {
		t.Errorf("its middle is %.0f m high, in %v:\n%s", top, s.Terrain.Bounds(), d.Text())
	}
	for _, g := range []edit.Ground{
		{Files: []string{write(t, filepath.Join(folder, "notes.txt"), "hello")}},
		{Files: []string{filepath.Join(folder, "hill.asc")}, Center: &geo.LatLon{Lat: 20, Lon: 20}, Size: r2.Vec{X: 4000, Y: 4000}},
		{Center: &geo.LatLon{Lat: 20, Lon: 20}, Size: r2.Vec{X: 9e6, Y: 9e6}},
	} {
		if _, err := edit.New("", g); err == nil {
			t.Errorf("%+v is accepted", g)
		}
	}
}

const crashFolder = "OPFOR_TEST_CRASH_FOLDER"

func TestUnsavedWorkSurvivesACrash(t *testing.T) {
	if folder := os.Getenv(crashFolder); folder != "" {
		d := open(t, filepath.Join(folder, "s.yaml"))
		if err := d.KeepRecovery(folder); err != nil {
			t.Fatal(err)
		}
		d.Set(seed, tree.Text("2"))
		for kept := []string(nil); len(kept) == 0; time.Sleep(time.Millisecond) {
			kept, _ = filepath.Glob(filepath.Join(folder, "*.unsaved"))
		}
		os.Exit(3)
	}
	folder := t.TempDir()
	file := write(t, filepath.Join(folder, "s.yaml"), ridge)
	crash := exec.Command(os.Args[0], "-test.run", t.Name())
	crash.Env = append(os.Environ(), crashFolder+"="+folder)
	if output, _ := crash.CombinedOutput(); crash.ProcessState.ExitCode() != 3 {
		t.Fatalf("%s", output)
	}

	found := edit.Abandoned(folder)
	if len(found) != 1 || found[0].File != file || found[0].Title != "Ridge" {
		t.Fatalf("found %+v", found)
	}
	write(t, file, ridge+"# later\n")
	d, err := found[0].Restore()
	if err != nil {
		t.Fatal(err)
	}
	changed(t, d, ridge, "terrain:", "seed: 2\nterrain:")
	if err := d.KeepRecovery(folder); err != nil || !d.Modified() || !errors.Is(d.Save(), edit.ErrChangedOnDisk) {
		t.Errorf("restored, it would overwrite the later change: %v", err)
	}
	if found := edit.Abandoned(folder); len(found) > 0 {
		t.Errorf("work that is open is offered: %+v", found)
	}
	d.Close()
	if left, _ := os.ReadDir(folder); len(left) != 1 {
		t.Errorf("closed, it leaves %v", left)
	}
}
