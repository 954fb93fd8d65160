//go:build linux

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/ui/text"
)

// deploy drags a template from the palette to a place on the map, given as shares of its width and height.
func (u *user) deploy(template, title string, across, down float32) {
	u.Helper()
	if *inChinese {
		title = text.Word("tank") + text.Word("platoon") + "*"
	}
	search := u.beside("Drag a unit onto the map", field)
	u.clickAt(search.middle(), left)
	u.press("ctrl+a")
	u.write(template)
	u.drag(u.beside("Drag a unit onto the map", title).middle(), u.find(theMap).at(across, down))
}

func TestInstructorBuildsRunsAndBranchesAScenario(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.launch()
	u.seesTitle("Opfor")
	u.picture("first-start")
	u.click("New scenario…")
	u.fill("Name", "Meeting")
	u.click("Generated: hills, woods and villages", "Generated: a bare plain")
	u.fill("Size", "6km")
	u.picture("new")
	u.click("Create")
	u.seesTitle("Meeting - Opfor")

	u.deploy("blue-tank-platoon", "Blue tank platoon", 0.3, 0.5)
	u.sees("1 Plt")
	u.deploy("red-tank-platoon", "Red tank platoon", 0.7, 0.5)
	u.await("both platoons", func() bool { return len(u.matches("1 Plt")) >= 2 })
	u.sees("No problems")

	u.click("Area")
	ground := u.find(theMap)
	for _, corner := range [][2]float32{{0.45, 0.3}, {0.6, 0.3}, {0.6, 0.7}, {0.45, 0.7}} {
		u.clickAt(ground.at(corner[0], corner[1]), left)
	}
	u.press("Return")
	u.sees("AREA 1")
	u.fill("Name", "EA HAMMER\n")

	u.clickAt(ground.at(0.7, 0.5), left)
	u.click("None: hold and fight", text.Word("ambush"))
	u.sees(text.F("%d problems", 2) + "*")
	u.fill(text.Word("zone"), "EA HAMMER\n")
	u.sees("1 problem")
	u.clickAt(u.beside(text.Word("fallback"), "pick*").middle(), left)
	u.clickAt(u.find(theMap).at(0.8, 0.2), left)
	u.sees("No problems")
	u.picture("scenario")

	u.clickAt(u.find(theMap).at(0.5, 0.9), left)
	u.press("ctrl+z")
	u.sees("1 problem")
	u.press("ctrl+y")
	u.sees("No problems")

	u.press("ctrl+s")
	u.click("Save")
	u.seesTitle("Meeting - Opfor")
	file := filepath.Join(u.home, "meeting.yaml")
	saved, err := scenario.Load(file)
	must(t, err)
	if units := saved.Units; len(units) != 2 || units[0].Side == units[1].Side || units[1].Assignment.Doctrine != "ambush" || len(saved.Graphics[0].Points) != 4 {
		t.Fatalf("it saved %+v and %+v", units, saved.Graphics)
	}

	u.click("Run options…", "Wait for me to start the clock")
	u.picture("run-options")
	u.click("Apply", "Run", "Start")
	u.clickAt(u.unit("1 Plt").middle(), left)
	u.clickAt(u.find(theMap).at(0.2, 0.15), right)
	u.click("Move here")
	u.sees("the controller ordered it")
	u.click("Pause")
	u.sees("Start")
	u.click("1×", "Fastest")
	u.step("One minute", time.Minute)
	u.click("Stop", "End the exercise", "Open the recording")

	u.sees("0:00 /*")
	bar := u.find("<*playback.timeline>")
	u.drag(bar.at(0.1, 0.5), bar.at(0.8, 0.5))
	u.seesNo("0:00 /*")
	u.click("Branch from here…")
	u.fill("Seed", "9")
	u.picture("branch")
	u.click("Branch", "Start")
	u.sees("changed the seed to 9")

	// The language changes with every page open and the clock running.
	languages := [][2]string{{"简体中文", "真实态势"}, {"English", "The truth"}}
	if *inChinese {
		slices.Reverse(languages)
	}
	for _, language := range languages {
		u.press("ctrl+1")
		u.click(language[0])
		u.press("ctrl+5")
		u.sees(language[1], "<*playback.timeline>")
		u.press("ctrl+4")
		u.sees(language[1], "changed the seed to 9")
	}
	u.press("ctrl+q")
	u.click("End the exercise")
	u.awaitExit()

	made := u.recordings("")
	if len(made) != 2 {
		t.Fatalf("there are %d recordings", len(made))
	}
	first, branch := made[0].Last(), made[1].Last()
	u.did(first, "ordered "+saved.Units[0].Name+": move to")
	if share := float64(branch.Fork) / float64(first.End); !branch.Forked || made[1].Seed != 9 || share < 0.75 || share > 0.85 {
		t.Errorf("the branch has seed %d, and forks at tick %d of %d", made[1].Seed, branch.Fork, first.End)
	}

	headless := exec.Command("go", "run", "../opfor", "run", file, "--until", "1m", "--speed", "max", "--record", "off", "--dis", "off", "--json")
	printed, err := headless.Output()
	must(t, err)
	var summary struct{ Entities int }
	if must(t, json.Unmarshal(printed, &summary)); summary.Entities != saved.Entities {
		t.Errorf("opfor run says %s", printed)
	}
}

const plain = `format: 1
name: Plain
terrain: {generate: {center: "50.0, 11.55", size: 4km, flat: true}}
sides:
  - name: Blue
    force: friendly
    units:
      - {name: Tanks, type: M1A2, count: 2, at: "50.0, 11.55"}
`

func TestWorkSurvivesACrashAndAnotherEditor(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	file := filepath.Join(u.home, "plain.yaml")
	onDisk := func() string {
		data, _ := os.ReadFile(file)
		return string(data)
	}
	must(t, os.WriteFile(file, []byte(plain), 0o644))
	u.launch("plain.yaml")
	u.seesTitle("Plain - Opfor")
	u.sees("No problems")
	u.deploy("blue-tank-platoon", "Blue tank platoon", 0.3, 0.3)
	u.seesTitle("Plain * - Opfor")
	u.await("a recovery copy", func() bool {
		copies, _ := filepath.Glob(filepath.Join(u.home, ".config/fyne/*/unsaved/scenarios/*.unsaved"))
		return len(copies) > 0
	})
	u.crash()

	theirs := plain + "# edited elsewhere\n"
	must(t, os.WriteFile(file, []byte(theirs), 0o644))
	u.launch()
	u.sees("Recover your work?")
	u.picture("recovery")
	u.click("Recover")
	u.sees("1 Plt")
	u.press("ctrl+q")
	u.sees("Save your changes?")
	u.click("Save")
	u.sees("The file has changed on the disk")
	if u.picture("conflict"); onDisk() != theirs {
		t.Fatalf("the file was overwritten unasked:\n%s", onDisk())
	}
	u.click("Overwrite it")
	if u.awaitExit(); !strings.Contains(onDisk(), "blue-tank-platoon") {
		t.Errorf("the recovered work was not saved:\n%s", onDisk())
	}
}

func TestBadFilesGetADialogWithTheCause(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, bad := range []struct{ name, content, cause string }{
		{"torn.yaml", "format: 1\nsides: [\n", "torn.yaml:"},
		{"notes.opfor", "these are only notes", "notes.opfor"},
		{"typo.yaml", strings.Replace(plain, "M1A2", "M1A22", 1), "M1A22"},
	} {
		must(t, os.WriteFile(filepath.Join(u.home, bad.name), []byte(bad.content), 0o644))
		if bad.name == "typo.yaml" {
			u.launch("--run", bad.name)
		} else {
			u.launch(bad.name)
		}
		u.await("the cause", func() bool { return u.seen.Dialog && len(u.matches(bad.cause+"*")) > 0 && len(u.matches("Close")) > 0 })
		u.picture("bad-file")
		u.click("Close")
		u.press("ctrl+q")
		u.awaitExit()
	}
}
