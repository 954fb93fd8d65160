//go:build linux

package main

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/ui/text"
)

const theMap = "<*mapview.Map>"

// recordings returns those in a folder, in the order made.
func (u *user) recordings(folder string) (list []*recording.Reader) {
	paths, _ := filepath.Glob(filepath.Join(u.home, folder, "*.opfor"))
	for _, path := range paths {
		r, err := recording.Open(path)
		must(u.TB, err)
		u.Cleanup(func() { r.Close() })
		list = append(list, r)
	}
	slices.SortFunc(list, func(a, b *recording.Reader) int { return a.Created.Compare(b.Created) })
	return list
}

// did checks that the controller did things in an attempt, each known by the start of its note.
func (u *user) did(a *recording.Attempt, deeds ...string) {
	u.Helper()
	var notes []string
	for e := range a.Events(0, a.End) {
		if e.Kind == cgf.Intervention {
			notes = append(notes, e.Text)
		}
	}
	for _, deed := range deeds {
		if !slices.ContainsFunc(notes, func(note string) bool { return strings.HasPrefix(note, deed) }) {
			u.Errorf("the recording lacks %q; it has %q", deed, notes)
		}
	}
}

// unit returns a unit's row in the order of battle, which comes before any other mention.
func (u *user) unit(name string) part {
	u.Helper()
	return u.settled(name, func() (part, bool) {
		if found := u.matches(name); len(found) > 0 {
			return found[0], true
		}
		return part{}, false
	})
}

// clock returns the time that the window shows.
func (u *user) clock() time.Duration {
	for _, p := range slices.Backward(u.matches(" / *")) {
		now, _, _ := strings.Cut(p.Name, " / ")
		if at, err := exercise.ParseTime(now); err == nil {
			return at
		}
	}
	return -1
}

func (u *user) awaitPause(at time.Duration) {
	u.Helper()
	u.await("a pause at "+at.String(), func() bool { return len(u.matches("Start")) > 0 && u.clock() == at })
}

func (u *user) step(name string, period time.Duration) {
	u.Helper()
	from := u.clock()
	u.click("Step", name)
	u.awaitPause(from + period)
}

func TestControllerRunsTheDemoAndReviewsIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.launch("--run")
	u.seesTitle("Company attack - Opfor")
	u.click("Pause")
	u.sees("Start")

	// The network is joined in the pause, and only once its address makes sense.
	peer, err := net.ListenPacket("udp4", "127.0.0.1:0")
	must(t, err)
	defer peer.Close()
	spare, err := net.ListenPacket("udp4", "127.0.0.1:0")
	must(t, err)
	u.click("No network", "Send and receive DIS")
	u.fill("Send to", peer.LocalAddr().String())
	u.fill("Listen on", spare.LocalAddr().String())
	u.fill("Exercise ID", "300")
	u.click("Apply")
	u.sees("255*")
	u.picture("network")
	u.fill("Exercise ID", "7")
	spare.Close()
	u.click("Apply")
	u.sees(text.F("%s: %d remote", "DIS", 0))
	must(t, peer.SetReadDeadline(time.Now().Add(patience)))
	datagram := make([]byte, 1500)
	if _, _, err := peer.ReadFrom(datagram); err != nil || datagram[1] != 7 {
		t.Fatalf("the peer got exercise %d: %v", datagram[1], err)
	}

	u.click("Triggers", "Hold back")
	u.sees("Held")
	u.click("Bookmark")
	u.sees("Name")
	u.write("Before contact\n")
	u.click("1×", "Fastest", "Console", "A command in Lua, or help")
	marked := u.clock()
	u.write("step 6m\n")
	u.awaitPause(marked + 6*time.Minute)
	u.write("status\n")
	u.sees("shots*", "Release")
	u.picture("triggers-console")
	u.click("Fire now", "Events")
	u.press("ctrl+t")
	u.sees("Fired")

	u.clickAt(u.unit("A Coy").middle(), left)
	u.click("Why")
	u.sees("State")
	u.picture("exercise")
	u.click("States")
	u.sees(text.F("%s (now)", "") + "*")
	u.click("The truth", text.F("What %s knows", "Blue"))
	u.picture("states")

	// An order from a form, with its place picked on the map.
	u.clickAt(u.unit("Scouts").middle(), right)
	u.point(u.find("Task").middle())
	u.picture("menu")
	u.click(text.T("Take up positions") + "…")
	u.click("Give the order")
	u.sees("needs at*")
	u.clickAt(u.beside(text.Word("at")+" *", "On the map").middle(), left)
	u.clickAt(u.find(theMap).at(0.3, 0.3), left)
	u.sees("32U*")
	u.picture("order")
	u.click("Give the order")
	u.sees("ordered Scouts*")
	u.press("ctrl+t")
	u.sees(text.F("%s has been taken over by the controller.", "Scouts"))
	u.click("Command", "Hand back")
	u.sees("handed back*")

	// A copy of a library doctrine is broken, mended and put in force.
	u.press("ctrl+3")
	u.click("defend.lua")
	u.seesTitle("defend.lua - Opfor")
	u.sees("No problems")
	u.clickAt(u.find(field).at(0.9, 0.02), left)
	u.press("Home", "Down", "Down", "Return", "Up")
	u.write("local x = = 1")
	u.sees(text.F("Line %d: %s", 3, "") + "*")
	u.picture("doctrine")
	u.press("Home")
	u.write("-- ")
	u.sees("No problems")
	u.press("ctrl+s")
	u.sees("File name")
	u.picture("save")
	u.press("Return")
	u.seesTitle("defend.lua - Opfor")
	u.press("ctrl+4")
	u.sees("reloaded defend*")
	u.press("ctrl+t")

	u.click("Reset", "Before contact*")
	u.awaitPause(marked)
	u.step("One minute", time.Minute)
	u.click("Stop", "End the exercise")
	u.sees("The exercise is over")
	u.picture("result")
	r := u.recordings("Opfor")[0]
	u.did(r.Attempts[0], "joined the network", "held trigger Commit the reserve", "fired trigger Commit the reserve", "ordered Scouts: occupy",
		"handed back Scouts", "reloaded defend")
	u.did(r.Last(), "reset to bookmark Before contact")

	u.click("Open the recording", "Recording", text.F("Attempt %d, to %s", 2, recording.Clock(r.Time(r.Last().End))),
		text.F("Attempt %d, to %s", 1, recording.Clock(r.Time(r.Attempts[0].End))))
	whole := "0:00 / " + recording.Clock(r.Time(r.Attempts[0].End)) + "*"
	u.sees(whole)
	u.clickAt(u.find("<*playback.timeline>").at(0.9, 0.5), left)
	u.clickAt(u.unit("1 Plt").middle(), left)
	u.sees("Fire")
	u.picture("playback")
	u.click("4×", "100×", "Reverse")
	u.sees(whole, "Play")
	u.click("Export the report…")
	u.fill("File name", "review\n")
	u.sees("The report is ready")
	if page, err := os.ReadFile(filepath.Join(u.home, "Opfor", "review.html")); !strings.Contains(string(page), "Company attack") {
		t.Errorf("the report has %d bytes: %v", len(page), err)
	}
	u.click("Close")
	u.press("ctrl+1")
	u.sees(filepath.Base(r.Path)[:20] + "*")
	u.picture("start")
	u.press("ctrl+q")
	u.awaitExit()
}
