package terrain_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/terrain"
)

// viewshedAgreement returns the share of random targets on which viewsheds agree with Sight: over all eyes, and for the worst.
func viewshedAgreement(ground *terrain.Terrain, eyes [][2]r3.Vec, radius float64) (mean, worst float64) {
	const targets = 3000
	r := random()
	worst = 1
	for _, pair := range eyes {
		eye, agreed := pair[0], 0.0
		view := ground.Viewshed(eye, radius, 2.3)
		for n := 0; n < targets; {
			distance := radius * math.Sqrt(r.Float64())
			if p := pointNear(r, r2.Vec{X: eye.X, Y: eye.Y}, distance, distance); ground.Covers(p) {
				if n++; view.Visible(p) == ground.Sight(eye, above(ground, p, 2.3)) {
					agreed += 1.0 / targets
				}
			}
		}
		mean, worst = mean+agreed/float64(len(eyes)), min(worst, agreed)
	}
	return mean, worst
}

func TestViewshedAgreesWithSightLines(t *testing.T) {
	for _, name := range []string{"20km", "tujunga", "bayreuth"} {
		t.Run(name, func(t *testing.T) {
			ground := named(t, name)
			for _, c := range []struct{ lift, radius float64 }{{0, 5000}, {0, 300}, {60, 3000}, {900, 15_000}} {
				eyes := vehiclePairs(ground, 3, 0, 0)
				for i := range eyes {
					eyes[i][0].Z += c.lift
				}
				if mean, _ := viewshedAgreement(ground, eyes, c.radius); mean < 0.99 {
					t.Errorf("%+v: %.1f%% agree", c, 100*mean)
				}
			}
		})
	}
}

func TestViewshedShowsDeadGroundBehindARidge(t *testing.T) {
	// From 20 m up, a ridge of 10 m at 500 m hides a target of 2 m from just behind its crest out to 900 m.
	ground := field(t, func(p r2.Vec) float64 { return min(10, max(0, 20-math.Abs(p.X-440)/6)) })
	view := ground.Viewshed(r3.Vec{Z: 20}, 1500, 2)
	for x, want := range map[float64]bool{0: true, -1400: true, 300: true, 600: false, 820: false, 950: true, 1490: true, 1510: false} {
		if got := view.Visible(xy(x, 0)); got != want {
			t.Errorf("%v m east: visible is %v", x, got)
		}
	}
}
