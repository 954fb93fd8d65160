package geo

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
)

func near(a, b Angle, degrees float64) bool { return math.Abs((a - b).Wrap().Degrees()) <= degrees }

func TestAircraftOverAdelaideHasThePublishedEulerAngles(t *testing.T) {
	ecef := LatLon{-34.9, 138.5}.ECEF(10000)
	if want := (r3.Vec{X: -3928260.52, Y: 3475431.33, Z: -3634495.17}); r3.Norm(r3.Sub(ecef, want)) > 0.01 {
		t.Errorf("got %v, want %v", ecef, want)
	}
	// The answer must not depend on the map, though grid north does.
	for _, origin := range []LatLon{{-34.9, 138.5}, {-31, 134}} {
		place := NewMap(origin).PlaceOfECEF(ecef)
		got := place.Euler(Attitude{135*Degree - place.Convergence(), 20 * Degree, 30 * Degree})
		if !near(got.Psi, -122.97*Degree, 0.01) || !near(got.Theta, 47.79*Degree, 0.01) || !near(got.Phi, -29.67*Degree, 0.01) {
			t.Errorf("about %v: got %.2f %.2f %.2f", origin, got.Psi.Degrees(), got.Theta.Degrees(), got.Phi.Degrees())
		}
	}
}

func TestPlaceAddsTheGeoid(t *testing.T) {
	_, height := FromECEF(NewMap(LatLon{50, 11.55}).Place(r3.Vec{Z: 400}).ECEF)
	if math.Abs(height-447.355) > 0.005 {
		t.Errorf("got %.3f m above the ellipsoid, want 447.355", height)
	}
}

func TestPlaceCarriesMotionBothWays(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	within := func(limit float64) float64 { return (2*random.Float64() - 1) * limit }
	for _, origin := range origins {
		m := NewMap(origin)
		for range 200 {
			p := r3.Vec{X: within(500e3), Y: within(500e3), Z: 6000 + within(6000)}
			place := m.Place(p)
			back := m.PlaceOfECEF(place.ECEF)
			if r3.Norm(r3.Sub(back.Map, p)) > 1e-4 {
				t.Fatalf("about %v: %v comes back as %v", origin, p, back.Map)
			}
			// A velocity is the rate at which the position changes, but for the geoid's slight slope.
			v := r3.Vec{X: within(1), Y: within(1), Z: within(1)}
			before, after := m.Place(r3.Sub(p, v)), m.Place(r3.Add(p, v))
			moved := r3.Sub(r3.Sub(after.ECEF, before.ECEF), r3.Scale(Geoid(after.LatLon)-Geoid(before.LatLon), place.up))
			if got, want := place.VectorToECEF(v), r3.Scale(0.5, moved); r3.Norm(r3.Sub(got, want)) > 1e-7 {
				t.Fatalf("about %v at %v: velocity %v, want %v", origin, p, got, want)
			}
			if got := back.VectorToMap(place.VectorToECEF(v)); r3.Norm(r3.Sub(got, v)) > 1e-9 {
				t.Fatalf("about %v at %v: %v comes back as %v", origin, p, v, got)
			}
			a := Attitude{Angle(within(3)), Angle(within(1.5)), Angle(within(3))}
			if got := back.Attitude(place.Euler(a)); !near(got.Heading, a.Heading, 1e-6) || !near(got.Pitch, a.Pitch, 1e-6) || !near(got.Roll, a.Roll, 1e-6) {
				t.Fatalf("about %v at %v: %v comes back as %v", origin, p, a, got)
			}
		}
	}
}

func TestHeadingNorthOnTheEquatorKeepsItsRoll(t *testing.T) {
	place := NewMap(LatLon{0, 37}).Place(r3.Vec{})
	got := place.Attitude(place.Euler(Attitude{Roll: 10 * Degree}))
	if !near(got.Heading, 0, 1e-6) || !near(got.Pitch, 0, 1e-6) || !near(got.Roll, 10*Degree, 1e-6) {
		t.Errorf("got %v", got)
	}
}

func TestWildPositionsFromTheNetworkAreSafe(t *testing.T) {
	m := NewMap(LatLon{50, 11.55})
	for _, e := range []r3.Vec{{}, {X: 1}, {Z: -1}, LatLon{-50, -168.45}.ECEF(0)} {
		if p := m.PlaceOfECEF(e).Map; math.IsNaN(p.X+p.Y+p.Z) || math.IsInf(p.X+p.Y+p.Z, 0) {
			t.Errorf("%v is at %v", e, p)
		}
	}
	for _, e := range []r3.Vec{{X: math.NaN()}, {X: math.Inf(1)}} {
		if p := m.PlaceOfECEF(e); p.MGRS() != "" {
			t.Errorf("%v is at %s", e, p.MGRS())
		}
	}
}

func BenchmarkPlace(b *testing.B) {
	m := NewMap(LatLon{50, 11.55})
	p := r3.Vec{X: 1234, Y: -5678, Z: 400}
	place := m.Place(p)
	b.Run("OfMap", func(b *testing.B) {
		for b.Loop() {
			m.Place(p)
		}
	})
	b.Run("OfECEF", func(b *testing.B) {
		for b.Loop() {
			m.PlaceOfECEF(place.ECEF)
		}
	})
	b.Run("Euler", func(b *testing.B) {
		for b.Loop() {
			place.Euler(Attitude{1, 0.1, -0.05})
		}
	})
}
