// Package bench generates the standard workloads as ordinary scenario files, and measures runs of them.
package bench

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/enum"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/save"
	"github.com/opfor/opfor/terrain/generate"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// Layout says where a workload's two sides stand.
type Layout uint8

// The layouts.
const (
	Front Layout = iota // facing each other across a line through the middle
	Melee               // mixed evenly
)

// Layouts holds the word for each Layout.
var Layouts = enum.Names[Layout]{"front", "melee"}

// Workload is a square of generated country with ten entities on each square kilometre. They are tanks and IFVs in platoons
// of four, every platoon on the move under a Lua doctrine. None can be harmed or run out of anything, so the load holds.
type Workload struct {
	Layout   Layout
	Entities int // rounded up to whole platoons
	Duration time.Duration
	Seed     uint64
}

// The bounds on a workload's entities: room for a 3 km leg, and the largest ground that can be generated.
const (
	MinEntities = 100
	MaxEntities = 400_000
)

const (
	platoonSize = 4
	density     = 10e-6 // entities on a square metre
	edge        = 100   // metres that platoons keep from the edge of the ground
)

var centre = geo.LatLon{Lat: 50, Lon: 11.55}

var sides = [2]struct {
	name, force string
	types       [2]string
	heading     int // towards the front
}{
	{"Blue", "friendly", [2]string{"M1A2", "M2A3"}, 90},
	{"Red", "opposing", [2]string{"T-72B", "BMP-2"}, 270},
}

//go:embed roam.lua
var doctrine []byte

// Write puts the scenario and its doctrine in a folder, and returns the scenario's path. It overwrites nothing that differs.
func (w Workload) Write(folder string) (string, error) {
	text, err := w.scenario()
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, fmt.Sprintf("%s-%d.yaml", Layouts.Of(w.Layout), w.Entities))
	if err := writeNew(filepath.Join(folder, "roam.lua"), doctrine); err != nil {
		return "", err
	}
	return path, writeNew(path, text)
}

func writeNew(path string, text []byte) error {
	if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, text) {
		return fmt.Errorf("%s exists and differs; remove it, or choose another folder", path)
	}
	return save.Bytes(path, text)
}

func (w Workload) scenario() ([]byte, error) {
	if w.Entities < MinEntities || w.Entities > MaxEntities {
		return nil, fmt.Errorf("a workload has from %d to %d entities", MinEntities, MaxEntities)
	}
	size := math.Round(math.Sqrt(float64(w.Entities) / density))
	source, err := generate.Country(generate.Options{Center: centre, Size: size, Seed: w.Seed})
	if err != nil {
		return nil, err
	}
	ground, err := terrain.New(source)
	if err != nil {
		return nil, err
	}
	f := field{planner: route.NewPlanner(ground), ground: ground, half: size/2 - edge, dice: rand.New(rand.NewPCG(w.Seed, 0))}
	position := func(p r2.Vec) string {
		at := ground.Map().Unproject(p)
		return fmt.Sprintf(`"%.6f, %.6f"`, at.Lat, at.Lon)
	}

	var text bytes.Buffer
	fmt.Fprintf(&text, "format: 1\nname: %s %d\nseed: %d\nduration: %gs\n", Layouts.Of(w.Layout), w.Entities, w.Seed, w.Duration.Seconds())
	fmt.Fprintf(&text, "terrain:\n  generate: {center: \"%g, %g\", size: %.0fm, seed: %d}\ngraphics:\n", centre.Lat, centre.Lon, size, w.Seed)
	for side := range sides {
		c := f.sector(w.Layout, side).Vertices()
		fmt.Fprintf(&text, "  - {name: AO %s, area: [%s, %s, %s, %s]}\n", sides[side].name, position(c[0]), position(c[1]), position(c[2]), position(c[3]))
	}
	text.WriteString("sides:\n")
	for side, starts := range f.deploy(w.Layout, (w.Entities+platoonSize-1)/platoonSize) {
		s := sides[side]
		fmt.Fprintf(&text, "  - name: %s\n    force: %s\n    heading: %d\n    invulnerable: true\n    ammunition: unlimited\n    units:\n", s.name, s.force, s.heading)
		for i, at := range starts {
			fmt.Fprintf(&text, "      - {name: %c%d, type: %s, count: %d, at: %s, doctrine: roam.lua, params: {sector: AO %s}}\n",
				s.name[0], i+1, s.types[f.dice.IntN(len(s.types))], platoonSize, position(at), s.name)
		}
	}
	return text.Bytes(), nil
}
