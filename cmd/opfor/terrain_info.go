package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/overlay"
	"github.com/opfor/opfor/terrain/geo"
)

func newTerrainInfoCommand() *cobra.Command {
	var part terrainPart
	cmd := &cobra.Command{
		Use:     "info FILE...",
		Short:   "List the grids and features, and draw the map",
		Example: "  opfor terrain info training-area/\n  opfor terrain info training-area/ --at '50.01, 11.55' --radius 5km -o map.png",
	}
	newInquiry(cmd, func(q *inquiry) error {
		source, bounds, err := part.load(q)
		if err != nil {
			return err
		}
		if q.output != "" {
			t, err := q.build(source)
			if err != nil {
				return err
			}
			if bounds.Empty() {
				bounds = t.Bounds()
			}
			if err := q.save(t, overlay.Overlay{Bounds: bounds, Marks: gridOutlines(t)}); err != nil {
				return err
			}
		}
		info := describeTerrain(source)
		return q.answer(info, info.String())
	}).withOverlay()
	part.addFlags(cmd)
	return cmd
}

// terrainPart picks a square out of the files, or by default all that they hold.
type terrainPart struct {
	at     string
	radius lengthFlag
}

func (p *terrainPart) addFlags(cmd *cobra.Command) {
	p.radius = 10e3
	cmd.Flags().StringVar(&p.at, "at", "", "take only the square around `POS`")
	cmd.Flags().Var(&p.radius, "radius", "half of that square's side")
}

// load returns the ground, and the square if there is one.
func (p *terrainPart) load(q *inquiry) (terrain.Source, r2.Box, error) {
	switch {
	case p.radius == 0 || p.at == "" && q.cmd.Flags().Changed("radius"):
		return terrain.Source{}, r2.Box{}, usagef("--radius needs --at, and a length above 0")
	case p.at == "":
		source, _, err := q.load(0)
		return source, r2.Box{}, err
	}
	source, positions, err := q.load(float64(p.radius), p.at)
	if err != nil {
		return terrain.Source{}, r2.Box{}, err
	}
	return source, boxAround(onMap(geo.NewMap(source.Origin), positions), float64(p.radius)), nil
}

type terrainInfo struct {
	Grids    []gridInfo           `json:"grids"`
	Features map[terrain.Kind]int `json:"features"`
	Bridges  int                  `json:"bridges"`
	Tunnels  int                  `json:"tunnels"`
}

type gridInfo struct {
	Name      string        `json:"name"`
	CRS       string        `json:"crs"`
	Cols      int           `json:"cols"`
	Rows      int           `json:"rows"`
	Spacing   [2]float64    `json:"spacing"` // metres, eastward and northward
	SouthWest namedPosition `json:"south_west"`
	NorthEast namedPosition `json:"north_east"`
	Lowest    float64       `json:"lowest"`
	Highest   float64       `json:"highest"`
}

func describeTerrain(source terrain.Source) terrainInfo {
	info := terrainInfo{Grids: []gridInfo{}, Features: map[terrain.Kind]int{}}
	for _, g := range source.Grids {
		east, north := float64(g.Cols-1), float64(g.Rows-1)
		middle := geo.NewMap(g.Position(east/2, north/2))
		spacing := func(dx, dy float64) float64 {
			return rounded(r2.Norm(middle.Project(g.Position(east/2+dx, north/2+dy))), 1)
		}
		info.Grids = append(info.Grids, gridInfo{
			Name: g.Name, CRS: g.CRS.String(), Cols: g.Cols, Rows: g.Rows, Spacing: [2]float64{spacing(1, 0), spacing(0, 1)},
			SouthWest: namePosition(g.Position(0, 0)), NorthEast: namePosition(g.Position(east, north)),
			Lowest: rounded(float64(slices.Min(g.Heights)), 2), Highest: rounded(float64(slices.Max(g.Heights)), 2),
		})
	}
	for _, f := range source.Features {
		info.Features[f.Kind]++
		if f.Kind == terrain.KindRoad && f.Bridge {
			info.Bridges++
		}
		if f.Kind == terrain.KindRoad && f.Tunnel {
			info.Tunnels++
		}
	}
	return info
}

func (info terrainInfo) String() string {
	var text strings.Builder
	for _, g := range info.Grids {
		fmt.Fprintf(&text, "%s\n  %d by %d posts, %g by %g m apart, %s\n  from %.5f, %.5f to %.5f, %.5f\n  heights from %.0f to %.0f m\n",
			g.Name, g.Cols, g.Rows, g.Spacing[0], g.Spacing[1], g.CRS,
			g.SouthWest.Lat, g.SouthWest.Lon, g.NorthEast.Lat, g.NorthEast.Lon, math.Floor(g.Lowest), math.Ceil(g.Highest))
	}
	if len(info.Features) == 0 {
		return text.String() + "no features"
	}
	text.WriteString("features")
	for kind := range terrain.KindPlace + 1 {
		if count := info.Features[kind]; count > 0 {
			fmt.Fprintf(&text, "\n  %-9s %7d", kind, count)
			if kind == terrain.KindRoad {
				fmt.Fprintf(&text, "  (bridges %d, tunnels %d)", info.Bridges, info.Tunnels)
			}
		}
	}
	return text.String()
}

// gridOutlines shows where each grid ends.
func gridOutlines(t *terrain.Terrain) (marks []overlay.Mark) {
	const steps = 16 // to a side, as it curves on the map
	for _, g := range t.Source().Grids {
		east, north := float64(g.Cols-1), float64(g.Rows-1)
		corners := []r2.Vec{{}, {X: east}, {X: east, Y: north}, {Y: north}}
		var outline geo.Line
		for i := range 4*steps + 1 {
			p := geo.Lerp(corners[i/steps%4], corners[(i/steps+1)%4], float64(i%steps)/steps)
			outline = append(outline, t.Map().Project(g.Position(p.X, p.Y)))
		}
		marks = append(marks, overlay.Mark{Line: outline, Ink: markInk, Properties: map[string]any{"name": g.Name}})
	}
	return marks
}
