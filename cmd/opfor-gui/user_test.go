//go:build linux

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/opfor/opfor/ui/text"
)

var (
	screenSize = flag.String("screen", "1366x768", "the size of the screen")
	inChinese  = flag.Bool("chinese", false, "use the window in Chinese")
	pictures   = flag.String("pictures", "", "save a picture of each screen in this folder")
)

// patience is how long anything may take. It is only ever used up by a failure.
const patience = 90 * time.Second

// user works the real window, on a display of its own, with a mouse and a keyboard.
type user struct {
	testing.TB
	home string
	env  []string

	program  *exec.Cmd
	messages bytes.Buffer
	requests io.Writer
	views    *json.Decoder
	seen     view
}

func newUser(t testing.TB) *user {
	if testing.Short() {
		t.Skip("it drives a real window")
	}
	for _, program := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("it needs " + program)
		}
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", *screenSize+"x24", "-nolisten", "tcp", "-noreset")
	numbers, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // it may have died
		_ = server.Wait()
	})
	number, err := bufio.NewReader(numbers).ReadString('\n')
	must(t, err)

	u, locale := &user{TB: t, home: t.TempDir()}, "en_US"
	if *inChinese {
		locale = "zh_CN"
		text.Use(text.Chinese)
	}
	u.env = []string{
		"DISPLAY=:" + strings.TrimSpace(number), "HOME=" + u.home, "LANG=" + locale + ".UTF-8", "PATH=" + os.Getenv("PATH"),
		"FYNE_SCALE=1", "FYNE_THEME=" + os.Getenv("FYNE_THEME"), "LP_NUM_THREADS=1", "MESA_SHADER_CACHE_DISABLE=true", probeVariable + "=1",
	}
	return u
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// launch starts the program in the user's home, with no network unless the arguments give one, and fills the screen with it.
func (u *user) launch(args ...string) {
	self, err := os.Executable()
	must(u.TB, err)
	program := exec.Command(self, append([]string{"--dis", "off"}, args...)...)
	program.Dir, program.Env, program.Stderr = u.home, u.env, &u.messages
	u.requests, err = program.StdinPipe()
	must(u.TB, err)
	views, err := program.StdoutPipe()
	must(u.TB, err)
	must(u.TB, program.Start())
	u.program, u.views = program, json.NewDecoder(views)
	u.Cleanup(func() {
		_ = program.Process.Kill() // it may have quit
		if _ = program.Wait(); u.Failed() {
			u.Log(u.messages.String())
		}
	})
	u.await("the window", func() bool { return true })
	width, height, _ := strings.Cut(*screenSize, "x")
	u.x("search", "--sync", "--onlyvisible", "--name", "Opfor", "windowmove", "0", "0", "windowsize", width, height, "windowfocus")
	u.await("the window to fill the screen", func() bool { return fmt.Sprintf("%gx%g", u.seen.Size.Width, u.seen.Size.Height) == *screenSize })
}

// crash ends the program with no warning.
func (u *user) crash() {
	must(u.TB, u.program.Process.Kill())
	_ = u.program.Wait() // it was killed
}

// awaitExit waits for the program to end by itself, with no complaint.
func (u *user) awaitExit() {
	u.Helper()
	defer time.AfterFunc(patience, func() { _ = u.program.Process.Kill() }).Stop()
	if err := u.program.Wait(); err != nil || strings.Contains(u.messages.String(), "Fyne error") {
		u.Fatalf("the program ended with %v", err)
	}
}

func (u *user) run(program string, args ...string) {
	u.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = u.env
	if said, err := cmd.CombinedOutput(); err != nil {
		u.Fatalf("%s %q: %v\n%s", program, args, err, said)
	}
}

func (u *user) x(args ...string) { u.Helper(); u.run("xdotool", args...) }

// look reports whether the window is still there.
func (u *user) look() bool {
	defer time.AfterFunc(patience, func() { _ = u.program.Process.Kill() }).Stop()
	fmt.Fprintln(u.requests)
	u.seen = view{}
	return u.views.Decode(&u.seen) == nil
}

func (u *user) await(what string, done func() bool) {
	u.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(40 * time.Millisecond) {
		if !u.look() {
			u.Fatalf("the window went, or froze, in the wait for %s", what)
		}
		if done() {
			return
		}
		if time.Now().After(deadline) {
			u.picture("failure")
			var names []string
			for _, p := range u.seen.Parts {
				if p.Name[0] != '<' {
					names = append(names, p.Name)
				}
			}
			u.Fatalf("waited in vain for %s; %q shows %q", what, u.seen.Title, names)
		}
	}
}

// matches returns the parts that have a name, in English. One that ends in * need only be somewhere within theirs.
func (u *user) matches(name string) (found []part) {
	within, partial := strings.CutSuffix(name, "*")
	for _, p := range u.seen.Parts {
		if p.Name == name || p.Name == text.T(name) || partial && strings.Contains(p.Name, text.T(within)) {
			found = append(found, p)
		}
	}
	return found
}

// settled waits until something is found at the same place twice running.
func (u *user) settled(what string, choose func() (part, bool)) (found part) {
	u.Helper()
	u.await(what, func() bool {
		before := found
		var ok bool
		found, ok = choose()
		return ok && found.middle() == before.middle()
	})
	return found
}

// find waits for the last part of a name: where a dialog's title and its button agree, that is the button.
func (u *user) find(name string) part {
	u.Helper()
	return u.settled(name, func() (part, bool) {
		if found := u.matches(name); len(found) > 0 {
			return found[len(found)-1], true
		}
		return part{}, false
	})
}

// beside waits for the nearest part of a name that is in the row of another, or below it.
func (u *user) beside(label, name string) part {
	u.Helper()
	anchor := u.find(label)
	return u.settled(name+" beside "+label, func() (part, bool) {
		found := slices.DeleteFunc(u.matches(name), func(p part) bool { return p.Bottom < anchor.middle().Y || p.Right < anchor.Left })
		if len(found) == 0 {
			return part{}, false
		}
		distance := func(p part) float64 {
			return math.Hypot(float64(p.Left-anchor.Left)/10, float64(p.middle().Y-anchor.middle().Y))
		}
		return slices.MinFunc(found, func(a, b part) int { return cmp.Compare(distance(a), distance(b)) }), true
	})
}

func (u *user) sees(names ...string) {
	u.Helper()
	for _, name := range names {
		u.await(name, func() bool { return len(u.matches(name)) > 0 })
	}
}

func (u *user) seesNo(name string) {
	u.Helper()
	u.await(name+" to go", func() bool { return len(u.matches(name)) == 0 })
}

func (u *user) seesTitle(title string) {
	u.Helper()
	u.await("the title "+title, func() bool { return u.seen.Title == title && !u.seen.Dialog })
}

// pause lets the window take what has been sent before more is. It reads input sixty times a second, between two looks.
func (u *user) pause() {
	u.Helper()
	for range 3 {
		time.Sleep(20 * time.Millisecond)
		u.look()
	}
}

func (u *user) point(at fyne.Position) {
	u.Helper()
	u.x("mousemove", fmt.Sprint(int(at.X)), fmt.Sprint(int(at.Y)))
	u.pause()
}

// The buttons of the mouse.
const left, right, wheelUp = "1", "3", "4"

func (u *user) clickAt(at fyne.Position, button string) {
	u.Helper()
	u.point(at)
	u.x("click", button)
	u.pause()
}

// click clicks each of some parts in turn.
func (u *user) click(names ...string) {
	u.Helper()
	for _, name := range names {
		u.clickAt(u.find(name).middle(), left)
	}
}

func (u *user) drag(from, to fyne.Position) {
	u.Helper()
	u.point(from)
	u.x("mousedown", left)
	u.pause()
	for _, share := range []float32{0.02, 0.05, 0.5, 1} {
		u.point(from.AddXY((to.X-from.X)*share, (to.Y-from.Y)*share))
	}
	u.x("mouseup", left)
	u.pause()
}

func (u *user) press(keys ...string) {
	u.Helper()
	u.x(append([]string{"key"}, keys...)...)
	u.pause()
}

func (u *user) write(words string) {
	u.Helper()
	words, enter := strings.CutSuffix(words, "\n")
	if u.x("type", "--delay", "2", "--", words); enter {
		u.x("key", "Return")
	}
	u.pause()
}

// fill replaces the text of the field that has a label.
func (u *user) fill(label, words string) {
	u.Helper()
	u.clickAt(u.beside(label, field).at(0.4, 0.5), left)
	u.await("the field to take the focus", func() bool { return u.seen.Typing })
	u.press("ctrl+a")
	u.write(words)
}

// picture saves one of the screen, if that was asked for.
func (u *user) picture(name string) {
	if *pictures != "" {
		time.Sleep(time.Second) // for the map's tiles, which nothing tells of
		u.run("import", "-window", "root", filepath.Join(*pictures, name+".png"))
	}
}
