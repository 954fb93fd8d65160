package main

import (
	"fmt"
	"image/color"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/format/overlay"
	"github.com/opfor/opfor/terrain/geo"
)

func newTerrainViewshedCommand() *cobra.Command {
	var (
		at      string
		heights sightHeights
		radius  = lengthFlag(5e3)
		dead    bool
	)
	cmd := &cobra.Command{
		Use:     "viewshed FILE... --at POS",
		Short:   "Find the ground that can be seen from a place",
		Example: "  opfor terrain viewshed training-area/ --at '50.012, 11.571' --radius 3km -o seen.png",
	}
	newInquiry(cmd, func(q *inquiry) error {
		if radius < 1 {
			return usagef("--radius must be a metre or more")
		}
		t, eye, err := q.open(float64(radius), at)
		if err != nil {
			return err
		}
		viewshed := t.Viewshed(aboveGround(t, eye[0], float64(heights.eye)), float64(radius), float64(heights.target))
		ground := func(visible bool, ink color.Color) overlay.Region {
			return overlay.Region{Ink: ink, Properties: map[string]any{"visible": visible}, Contains: func(p r2.Vec) bool {
				return geo.Distance(p, eye[0]) <= float64(radius) && t.Covers(p) && viewshed.Visible(p) == visible
			}}
		}
		seen, hidden := ground(true, color.NRGBA{R: 230, G: 0, B: 140, A: 120}), ground(false, color.NRGBA{R: 20, G: 20, B: 60, A: 120})
		shown := overlay.Overlay{Bounds: boxAround(eye, float64(radius)), Region: seen, Marks: []overlay.Mark{dot(eye[0], markInk, "observer")}}
		if dead {
			shown.Region = hidden
		}
		if err := q.save(t, shown); err != nil {
			return err
		}
		seenArea, deadArea := seen.Area(shown.Bounds), hidden.Area(shown.Bounds)
		result := struct {
			Radius  float64 `json:"radius"`
			Visible float64 `json:"visible_km2"`
			Dead    float64 `json:"dead_km2"`
			Share   float64 `json:"visible_share"`
		}{float64(radius), rounded(seenArea/1e6, 4), rounded(deadArea/1e6, 4), rounded(seenArea/max(seenArea+deadArea, 1), 4)}
		return q.answer(result, fmt.Sprintf("%.1f%% of the ground within %g km is seen: %.2f km², with %.2f km² of dead ground",
			100*result.Share, result.Radius/1000, result.Visible, result.Dead))
	}).withOverlay().positionFlag(&at, "at", "the observer's `POS`")
	heights.addFlags(cmd)
	cmd.Flags().Var(&radius, "radius", "how far to look")
	cmd.Flags().BoolVar(&dead, "dead", false, "show the dead ground in the overlay, not the seen")
	return cmd
}
