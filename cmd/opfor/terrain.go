package main

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format"
	"github.com/opfor/opfor/terrain/format/overlay"
	"github.com/opfor/opfor/terrain/geo"
)

func init() { commands = append(commands, newTerrainCommand) }

func newTerrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "terrain",
		Short: "Look into terrain, and ask it for heights, sight lines and routes",
		Long: "Look into terrain, and ask it for heights, sight lines and routes.\n\n" +
			"FILE... is any mix of elevation files, feature files, folders and zip archives, or one scenario for its ground as played.\n" +
			"A POS is in degrees, MGRS or UTM or, with a scenario, the name of a graphic.",
	}
	cmd.AddCommand(newTerrainInfoCommand(), newTerrainHeightCommand(), newTerrainLOSCommand(), newTerrainRouteCommand(),
		newTerrainViewshedCommand(), newTerrainExportCommand())
	return cmd
}

var (
	markInk   = color.NRGBA{R: 20, G: 40, B: 200, A: 255}
	threatInk = color.NRGBA{R: 210, G: 20, B: 30, A: 255}
)

// inquiry is what the terrain commands share: the files, and how to answer.
type inquiry struct {
	cmd    *cobra.Command
	paths  []string
	layers []string
	json   bool
	output string // an overlay's file
	pixels int
	played *terrain.Terrain // a scenario's, once it is loaded
}

// newInquiry completes a command. Its answer is called once the shared flags have been checked.
func newInquiry(cmd *cobra.Command, answer func(*inquiry) error) *inquiry {
	q := &inquiry{cmd: cmd}
	cmd.Flags().BoolVar(&q.json, "json", false, "print one JSON object")
	cmd.Flags().StringArrayVar(&q.layers, "layer", nil, "features with no telling attributes, as `KIND=FILE`, such as road=tracks.shp")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if q.paths = args; len(args)+len(q.layers) == 0 {
			return usagef("give the terrain's files or folder, or a scenario")
		}
		if err := q.checkOutput(); err != nil {
			return usageError{err}
		}
		return answer(q)
	}
	return q
}

// withOverlay adds the flags for a picture of the answer.
func (q *inquiry) withOverlay() *inquiry {
	q.cmd.Flags().StringVarP(&q.output, "output", "o", "", "also write the answer to a .png or .geojson `FILE`")
	q.cmd.Flags().IntVar(&q.pixels, "pixels", 1200, "the longer side of a PNG")
	return q
}

func (q *inquiry) checkOutput() error {
	const fewest, most = 16, 8000
	if q.output == "" {
		return nil
	}
	if q.pixels < fewest || q.pixels > most {
		return fmt.Errorf("--pixels %d: give %d to %d", q.pixels, fewest, most)
	}
	if q.reads(q.output) {
		return fmt.Errorf("%s is one of the terrain's files; write to another", q.output)
	}
	return overlay.CheckName(q.output)
}

// reads reports whether a file exists and is one of the terrain's, by itself or within a folder.
func (q *inquiry) reads(file string) bool {
	if _, err := os.Stat(file); err != nil || strings.EqualFold(filepath.Ext(file), ".png") {
		return false
	}
	inputs := slices.Clone(q.paths)
	for _, layer := range q.layers {
		_, path, _ := strings.Cut(layer, "=")
		inputs = append(inputs, path)
	}
	file, _ = filepath.Abs(file)
	return slices.ContainsFunc(inputs, func(input string) bool {
		input, _ = filepath.Abs(input)
		within, err := filepath.Rel(input, file)
		return err == nil && filepath.IsLocal(within)
	})
}

// lengthFlag is a flag for metres, which are typed with their unit.
type lengthFlag float64

func (l *lengthFlag) Set(text string) error { return (*quantity.Metres)(l).UnmarshalText([]byte(text)) }

func (l *lengthFlag) String() string { return fmt.Sprintf("%gm", *l) }

func (l *lengthFlag) Type() string { return "LENGTH" }

// positionFlag adds a flag for a position that must be given.
func (q *inquiry) positionFlag(text *string, name, usage string) {
	q.cmd.Flags().StringVar(text, name, "", usage)
	_ = q.cmd.MarkFlagRequired(name) // it fails only for an unknown flag
}

// load returns the ground within a margin, in metres, of some positions, or all of it for none, and the positions.
func (q *inquiry) load(margin float64, texts ...string) (terrain.Source, []geo.LatLon, error) {
	if slices.ContainsFunc(q.paths, isScenario) {
		return q.loadScenario(texts)
	}
	request := format.Sort(q.paths)
	for _, layer := range q.layers {
		name, path, found := strings.Cut(layer, "=")
		if !found {
			return terrain.Source{}, nil, usagef("--layer %s: write KIND=FILE, such as road=tracks.shp", layer)
		}
		kind := new(terrain.Kind)
		if err := kind.UnmarshalText([]byte(name)); err != nil {
			return terrain.Source{}, nil, usagef("--layer %s: %w", layer, err)
		}
		request.Features = append(request.Features, format.Layer{Path: path, Kind: kind})
	}
	positions, err := parsePositions(texts, geo.Parse)
	if err != nil {
		return terrain.Source{}, nil, err
	}
	if len(positions) > 0 {
		request.Origin = positions[0]
		request.Bounds = boxAround(onMap(geo.NewMap(request.Origin), positions), margin)
	}
	source, notes, err := format.Load(request)
	q.note(notes)
	return source, positions, err
}

func isScenario(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// loadScenario is load for a scenario's ground as played. The name of a line or an area stands for its middle.
func (q *inquiry) loadScenario(texts []string) (terrain.Source, []geo.LatLon, error) {
	if len(q.paths)+len(q.layers) > 1 {
		return terrain.Source{}, nil, usagef("give a scenario by itself: it names its own terrain")
	}
	s, err := scenario.Load(q.paths[0])
	if err != nil {
		return terrain.Source{}, nil, err
	}
	q.played = s.Terrain
	q.note(s.Notes)
	positions, err := parsePositions(texts, func(text string) (geo.LatLon, error) {
		place, err := s.Place(text)
		if err != nil {
			return geo.LatLon{}, err
		}
		return s.Terrain.Map().Unproject(geo.Area(place.Points).Center()), nil
	})
	return s.Terrain.Source(), positions, err
}

// build returns the ground that load found.
func (q *inquiry) build(source terrain.Source) (*terrain.Terrain, error) {
	if q.played != nil {
		return q.played, nil
	}
	return terrain.New(source)
}

func (q *inquiry) note(notes []string) {
	for _, note := range notes {
		fmt.Fprintln(q.cmd.ErrOrStderr(), "note:", note)
	}
}

func parsePositions(texts []string, parse func(string) (geo.LatLon, error)) ([]geo.LatLon, error) {
	positions := make([]geo.LatLon, len(texts))
	for i, text := range texts {
		var err error
		if positions[i], err = parse(text); err != nil {
			return nil, usageError{err}
		}
	}
	return positions, nil
}

// open is load for a question: it builds the ground, and makes sure that there are heights at the positions.
func (q *inquiry) open(margin float64, texts ...string) (*terrain.Terrain, geo.Line, error) {
	source, positions, err := q.load(margin, texts...)
	if err != nil {
		return nil, nil, err
	}
	t, err := q.build(source)
	if err != nil {
		return nil, nil, err
	}
	points := onMap(t.Map(), positions)
	for i, p := range points {
		if !t.Bounds().Contains(p) {
			return nil, nil, fmt.Errorf("%s is outside the scenario's play area", texts[i])
		}
		if !t.Covers(p) {
			return nil, nil, fmt.Errorf("there is no elevation data at %s; 'opfor terrain info' shows what the files cover", texts[i])
		}
	}
	return t, points, nil
}

func onMap(m *geo.Map, positions []geo.LatLon) geo.Line {
	points := make(geo.Line, len(positions))
	for i, p := range positions {
		points[i] = m.Project(p)
	}
	return points
}

// boxAround leaves a margin around points: so many metres, or a fifth of their span if that is more.
func boxAround(points geo.Line, margin float64) r2.Box {
	box := points.Bounds()
	margin = max(margin, max(box.Size().X, box.Size().Y)/5)
	return r2.NewBox(box.Min.X-margin, box.Min.Y-margin, box.Max.X+margin, box.Max.Y+margin)
}

// save writes the overlay, if one was asked for.
func (q *inquiry) save(t *terrain.Terrain, o overlay.Overlay) error {
	if q.output == "" {
		return nil
	}
	return o.Save(q.output, t, q.pixels)
}

// answer prints the result as JSON, or else the text.
func (q *inquiry) answer(result any, text string) error {
	if q.json {
		return printJSON(q.cmd.OutOrStdout(), result)
	}
	_, err := fmt.Fprintln(q.cmd.OutOrStdout(), text)
	return err
}

func dot(p r2.Vec, ink color.Color, name string) overlay.Mark {
	return overlay.Mark{Line: geo.Line{p}, Ink: ink, Properties: map[string]any{"name": name}}
}
