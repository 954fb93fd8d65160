package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

func newTerrainHeightCommand() *cobra.Command {
	const margin = 5e3 // metres; enough ground to fill a void from
	var at string
	cmd := &cobra.Command{
		Use:     "height FILE... --at POS",
		Short:   "Give the height of the bare earth, above sea level and above the ellipsoid",
		Example: "  opfor terrain height N50E011.hgt.zip --at '50.012, 11.571'",
	}
	newInquiry(cmd, func(q *inquiry) error {
		t, points, err := q.open(margin, at)
		if err != nil {
			return err
		}
		position, height, ground := t.Map().Unproject(points[0]), t.Height(points[0]), t.Ground(points[0])
		result := struct {
			MSL       float64         `json:"msl"`
			Ellipsoid float64         `json:"ellipsoid"`
			Slope     float64         `json:"slope"` // degrees
			Surface   terrain.Surface `json:"surface"`
		}{
			rounded(height, 3), rounded(height+geo.Geoid(position), 3),
			rounded(geo.Angle(math.Atan(r2.Norm(ground.Slope))).Degrees(), 1), ground.Surface,
		}
		return q.answer(result, fmt.Sprintf("%.2f m above sea level, %.2f m above the ellipsoid; %v, sloping %g°",
			result.MSL, result.Ellipsoid, result.Surface, result.Slope))
	}).positionFlag(&at, "at", "the `POS` to look at")
	return cmd
}
