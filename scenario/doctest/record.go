package doctest

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/terrain/format/save"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/render"
)

// record plays one seed as an exercise, and saves its recording and a picture of its tracks.
func (s *session) record(situation *situation, seed uint64) error {
	if err := os.MkdirAll(s.options.Record, 0o755); err != nil {
		return err
	}
	sim, err := situation.begin(seed)
	if err != nil {
		return err
	}
	stem := unusedStem(s.options.Record, fmt.Sprintf("%.60s seed %d", cmp.Or(s.result.Name, filepath.Base(s.file.Path)), seed))
	var drawn sketch
	live, err := exercise.Open(sim, exercise.Options{
		Until: situation.duration, Speed: exercise.Max, Record: stem + ".opfor", Release: s.options.Release, Observe: drawn.observe,
	})
	if err != nil {
		return err
	}
	if _, err := live.Run(s.ctx); err != nil {
		return err
	}
	var picture bytes.Buffer
	if err := png.Encode(&picture, drawn.picture(situation.scenario)); err != nil {
		return err
	}
	if err := save.Bytes(stem+".png", picture.Bytes()); err != nil {
		return err
	}
	s.result.Saved = append(s.result.Saved, stem+".opfor", stem+".png")
	return nil
}

// unusedStem returns a path, made of a title's words, that is free with both extensions.
func unusedStem(folder, title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	first := filepath.Join(folder, strings.Join(words, "-"))
	taken := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	stem := first
	for n := 2; taken(stem+".opfor") || taken(stem+".png"); n++ {
		stem = fmt.Sprintf("%s-%d", first, n)
	}
	return stem
}

// sketch gathers what a picture of a run shows.
type sketch struct {
	tracks []track // by EntityID
	shots  []geo.Line
	bursts []geo.Line
}

type track struct {
	points    geo.Line
	force     cgf.Force
	destroyed bool
}

var (
	inks = map[cgf.Force]color.Color{
		cgf.Other: color.RGBA{130, 110, 0, 255}, cgf.Friendly: color.RGBA{0, 70, 220, 255},
		cgf.Opposing: color.RGBA{210, 0, 0, 255}, cgf.Neutral: color.RGBA{0, 130, 60, 255},
	}
	graphicInk = color.RGBA{120, 0, 150, 255}
	shotInk    = color.NRGBA{0, 0, 0, 45}
	burstInk   = color.RGBA{255, 140, 0, 255}
)

func (s *sketch) observe(frame *cgf.Frame, events []cgf.Event) {
	const stride = 10 // metres between a track's points
	for i := range frame.Entities {
		e := &frame.Entities[i]
		if int(e.ID) >= len(s.tracks) {
			s.tracks = append(s.tracks, make([]track, int(e.ID)+1-len(s.tracks))...)
		}
		t, at := &s.tracks[e.ID], geo.Flat(e.Position)
		if t.force, t.destroyed = e.Force, !e.Alive(); !e.Mounted && (t.points == nil || geo.Distance(t.points[len(t.points)-1], at) > stride) {
			t.points = append(t.points, at)
		}
	}
	for i := range events {
		if e := &events[i]; e.Kind == cgf.Fired && e.Target != 0 {
			s.shots = append(s.shots, geo.Line{geo.Flat(e.From), geo.Flat(e.At)})
		} else if e.Kind == cgf.Detonated && e.Result == cgf.Burst {
			s.bursts = append(s.bursts, geo.Line{geo.Flat(e.At)})
		}
	}
}

func (s *sketch) picture(played *scenario.Scenario) image.Image {
	const side, margin = 1200, 400 // pixels and metres
	tracks := slices.DeleteFunc(s.tracks, func(t track) bool { return t.points == nil })
	var all geo.Line
	for _, t := range tracks {
		all = append(all, t.points...)
	}
	var box r2.Box
	if all != nil {
		box = all.Bounds()
	}
	view := render.Fit(r2.NewBox(box.Min.X-margin, box.Min.Y-margin, box.Max.X+margin, box.Max.Y+margin), side)
	picture := render.Map(played.Terrain, view)
	for _, graphic := range played.Graphics {
		outline := graphic.Points
		if graphic.Shape == scenario.Area {
			outline = slices.Concat(outline, outline[:1])
		}
		render.Stroke(picture, view, 2, graphicInk, outline)
	}
	render.Stroke(picture, view, 1, shotInk, s.shots...)
	render.Stroke(picture, view, 4, burstInk, s.bursts...)
	for _, t := range tracks {
		render.Stroke(picture, view, 1.3, inks[t.force], t.points)
	}
	for _, t := range tracks {
		end := t.points[len(t.points)-1:]
		if render.Stroke(picture, view, 9, inks[t.force], end); t.destroyed {
			render.Stroke(picture, view, 6, color.Black, end)
		}
	}
	return picture
}
