package federate_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/internal/stage"
	"github.com/opfor/opfor/terrain/geo"
)

func distance(a, b r3.Vec) float64 { return r3.Norm(r3.Sub(a, b)) }

func TestDeadReckoningMatchesThePublishedVectors(t *testing.T) {
	rows := 0
	for line := range strings.Lines(string(stage.Read(t, stage.Data(t, "dis/dead-reckoning.tsv")[0]))) {
		var algorithm federate.Algorithm
		var position, degrees r3.Vec
		if _, err := fmt.Sscan(line, &algorithm, &position.X, &position.Y, &position.Z, &degrees.X, &degrees.Y, &degrees.Z); err != nil {
			continue
		}
		rows++
		sign := 1.0
		if algorithm >= federate.FPB {
			sign = -1
		}
		got := federate.Motion{
			Algorithm: algorithm, Position: r3.Scale(sign, r3.Vec{X: -6378137, Y: -5, Z: -10}),
			Velocity: r3.Vec{X: 30, Y: 35, Z: 40}, Acceleration: r3.Vec{X: -80, Y: -85, Z: -90},
			Orientation:     geo.Euler{Psi: 15 * geo.Degree, Theta: 20 * geo.Degree, Phi: 25 * geo.Degree},
			AngularVelocity: r3.Scale(sign*float64(geo.Degree), r3.Vec{X: 60, Y: 65, Z: 70}),
		}.After(0.5)
		angles := r3.Vec{X: got.Orientation.Psi.Degrees(), Y: got.Orientation.Theta.Degrees(), Z: got.Orientation.Phi.Degrees()}
		if distance(got.Position, position) > 0.01 || distance(angles, degrees) > 0.01 {
			t.Errorf("algorithm %d: got %.2f %.2f, want %.2f %.2f", algorithm, got.Position, angles, position, degrees)
		}
	}
	if rows != 8 {
		t.Errorf("read %d vectors", rows)
	}
}

func TestRotatingBodyAlgorithmsHoldWithNoRotation(t *testing.T) {
	for _, spin := range []float64{0, 1e-12, 1e-5} {
		m := federate.Motion{
			Algorithm: federate.RVB, Velocity: r3.Vec{X: 10}, Acceleration: r3.Vec{X: 2},
			Orientation: geo.Euler{Psi: 90 * geo.Degree}, AngularVelocity: r3.Vec{Z: spin},
		}
		if got := m.After(3).Position; !(distance(got, r3.Vec{Y: 39}) < 0.01) {
			t.Errorf("spin %v: at %v", spin, got)
		}
	}
}

func TestStaticAndUnknownAlgorithmsStayPut(t *testing.T) {
	for _, algorithm := range []federate.Algorithm{0, federate.Static, 10, 255} {
		m := federate.Motion{Algorithm: algorithm, Velocity: r3.Vec{X: 10}, Acceleration: r3.Vec{X: 2}, AngularVelocity: r3.Vec{Z: 1}}
		if got := m.After(3); got != (federate.Motion{Algorithm: algorithm}) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestRollingWithTheNoseAlongTheEarthsAxis(t *testing.T) {
	// With theta at -90°, psi and phi turn about the same axis, and only their sum has a meaning.
	m := federate.Motion{Algorithm: federate.RPW, Orientation: geo.Euler{Psi: 0.2, Theta: -math.Pi / 2}, AngularVelocity: r3.Vec{X: 0.5}}
	got := m.After(1).Orientation
	if math.Abs(float64((got.Psi+got.Phi-0.7).Wrap())) > 1e-6 || math.Abs(float64(got.Theta+math.Pi/2)) > 1e-6 {
		t.Errorf("got %+v", got)
	}
}
