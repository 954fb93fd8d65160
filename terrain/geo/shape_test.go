package geo

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
)

func xy(x, y float64) r2.Vec { return r2.Vec{X: x, Y: y} }

func TestHeadingsRunClockwiseFromNorth(t *testing.T) {
	for compass, direction := range map[float64]r2.Vec{0: xy(0, 1), 90: xy(1, 0), 180: xy(0, -1), 270: xy(-1, 0), 30: xy(0.5, math.Sqrt(0.75))} {
		for _, turns := range []float64{-2, 0, 3} {
			a := Angle(compass+360*turns) * Degree
			if Distance(a.Direction(), direction) > 1e-12 || math.Abs(a.Wrap().Degrees()) > 180+1e-9 || !near(a.Wrap(), a, 1e-9) {
				t.Errorf("%g°: direction %v, wrapped to %g°", a.Degrees(), a.Direction(), a.Wrap().Degrees())
			}
		}
		if got := Bearing(direction).Compass(); math.Abs(got-compass) > 1e-9 {
			t.Errorf("%v bears %g°, want %g°", direction, got, compass)
		}
	}
	if got := Angle(-1e-17).Compass(); got != 0 {
		t.Errorf("a hair west of north is %g°, want 0°", got)
	}
}

func TestLineIsMeasuredAlongItsLegs(t *testing.T) {
	line := Line{xy(0, 0), xy(0, 0), xy(3, 4), xy(3, -6)}
	if got := line.Length(); got != 15 {
		t.Errorf("got a length of %g, want 15", got)
	}
	for metres, want := range map[float64]r2.Vec{-1: xy(0, 0), 2.5: xy(1.5, 2), 5: xy(3, 4), 10: xy(3, -1), 99: xy(3, -6)} {
		if got := line.Along(metres); got != want {
			t.Errorf("%g m along: got %v, want %v", metres, got, want)
		}
	}
	for p, want := range map[r2.Vec]r2.Vec{xy(9, -1): xy(3, -1), xy(-2, -2): xy(0, 0), xy(-2.5, 5): xy(1.5, 2), xy(3, -9): xy(3, -6)} {
		if got := line.Nearest(p); Distance(got, want) > 1e-12 {
			t.Errorf("nearest to %v: got %v, want %v", p, got, want)
		}
	}
	if got, want := line.Bounds(), r2.NewBox(0, -6, 3, 4); got != want {
		t.Errorf("got bounds %v, want %v", got, want)
	}
}

func TestSegmentsCrossOnlyWithinBoth(t *testing.T) {
	if share, ok := Crossing(xy(0, 0), xy(4, 0), xy(1, -1), xy(1, 1)); !ok || share != 0.25 {
		t.Errorf("got %g, %t; want a quarter of the way", share, ok)
	}
	for _, miss := range []Line{{xy(5, -1), xy(5, 1)}, {xy(1, 1), xy(1, 2)}, {xy(0, 1), xy(4, 1)}} {
		if miss.Crosses(xy(0, 0), xy(4, 0)) {
			t.Errorf("%v is crossed", miss)
		}
	}
}

func TestAreaKnowsItsInsideFromItsNotch(t *testing.T) {
	ell := Area{xy(0, 0), xy(4, 0), xy(4, 2), xy(2, 2), xy(2, 4), xy(0, 4)}
	for p, want := range map[r2.Vec]bool{xy(1, 1): true, xy(1, 2): true, xy(3, 3): false, xy(-1, 2): false} {
		if ell.Contains(p) != want {
			t.Errorf("contains %v: want %t", p, want)
		}
	}
	for way, want := range map[[2]r2.Vec]bool{
		{xy(-1, 1), xy(1, 1)}: true, {xy(1, 1), xy(1, 3)}: true, {xy(3, 3), xy(3, -1)}: true, {xy(3, 3), xy(5, 5)}: false,
	} {
		if ell.Touches(way[0], way[1]) != want {
			t.Errorf("touches %v: want %t", way, want)
		}
	}
	if got := ell.Center(); got != xy(2, 2) {
		t.Errorf("got a centre of %v, want (2, 2)", got)
	}
}
