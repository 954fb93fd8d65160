package main

import (
	"fmt"
	"sort"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/overlay"
	"github.com/opfor/opfor/terrain/geo"
)

// sightHeights are the metres above the ground of a sight line's ends.
type sightHeights struct{ eye, target lengthFlag }

func (h *sightHeights) addFlags(cmd *cobra.Command) {
	h.eye, h.target = 2, 2
	cmd.Flags().Var(&h.eye, "eye", "the observer's height above the ground")
	cmd.Flags().Var(&h.target, "target", "the target's height above the ground")
}

func aboveGround(t *terrain.Terrain, p r2.Vec, height float64) r3.Vec {
	return geo.Raised(p, t.Ground(p).Height+height)
}

func newTerrainLOSCommand() *cobra.Command {
	const (
		margin  = 5e3  // metres
		ceiling = 30e3 // metres above the ground, up to which a hidden target is raised in search of a view
	)
	var (
		from, to string
		heights  sightHeights
		radar    bool
	)
	cmd := &cobra.Command{
		Use:     "los FILE... --from POS --to POS",
		Short:   "Say whether one place can be seen from another",
		Long:    "Say whether one place can be seen from another, past the earth's curve, hills, woods and buildings.\nThe overlay's line is blue where the target would be seen, and red where it would not.",
		Example: "  opfor terrain los training-area/ --from '50.012, 11.571' --to '32UPA 8274 4174' --eye 2.5m -o los.png",
	}
	q := newInquiry(cmd, func(q *inquiry) error {
		t, ends, err := q.open(margin, from, to)
		if err != nil {
			return err
		}
		sight := t.Sight
		if radar {
			sight = t.RadarSight
		}
		eye := aboveGround(t, ends[0], float64(heights.eye))
		sees := func(p r2.Vec, height float64) bool { return sight(eye, aboveGround(t, p, height)) }
		place := t.Map().Place(eye)
		result := struct {
			Visible   bool     `json:"visible"`
			Distance  float64  `json:"distance"`
			Bearing   float64  `json:"bearing"`              // degrees from true north
			SeenAbove *float64 `json:"seen_above,omitempty"` // the height above the ground at which a hidden target comes into view
		}{
			Visible: sees(ends[1], float64(heights.target)), Distance: rounded(ends.Length(), 1),
			Bearing: rounded((geo.Bearing(r2.Sub(ends[1], ends[0])) + place.Convergence()).Compass(), 1),
		}
		text := fmt.Sprintf("%.0f m away, bearing %.0f°", result.Distance, result.Bearing)
		if result.Visible {
			text = "visible: " + text
		} else if text = "hidden: " + text; sees(ends[1], ceiling) {
			result.SeenAbove = new(float64(sort.Search(10*ceiling, func(tenths int) bool { return sees(ends[1], float64(tenths)/10) })) / 10)
			text += fmt.Sprintf("; a target there is seen from %g m above the ground", *result.SeenAbove)
		}
		marks := sightStretches(ends, func(p r2.Vec) bool { return sees(p, float64(heights.target)) })
		marks = append(marks, dot(ends[0], markInk, "from"), dot(ends[1], marks[len(marks)-1].Ink, "to"))
		if err := q.save(t, overlay.Overlay{Bounds: boxAround(ends, 300), Marks: marks}); err != nil {
			return err
		}
		return q.answer(result, text)
	}).withOverlay()
	q.positionFlag(&from, "from", "the observer's `POS`")
	q.positionFlag(&to, "to", "the target's `POS`")
	heights.addFlags(cmd)
	cmd.Flags().BoolVar(&radar, "radar", false, "follow radio waves, over a four-thirds earth")
	return cmd
}

// sightStretches parts the line between two ends into seen and dead ground.
func sightStretches(ends geo.Line, visible func(r2.Vec) bool) (marks []overlay.Mark) {
	const steps = 500
	start := ends[0]
	for i := 1; i <= steps; i++ {
		p := geo.Lerp(ends[0], ends[1], float64(i)/steps)
		seen := visible(p)
		if i < steps && seen == visible(geo.Lerp(ends[0], ends[1], float64(i+1)/steps)) {
			continue
		}
		mark := overlay.Mark{Line: geo.Line{start, p}, Ink: threatInk, Properties: map[string]any{"visible": seen}}
		if seen {
			mark.Ink = markInk
		}
		marks, start = append(marks, mark), p
	}
	return marks
}
