package dis

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/federate/internal/stage"
	"github.com/opfor/opfor/terrain/geo"
)

// heard is an Entity State PDU, read and dead-reckoned as the standard has it, with none of the code under test.
type heard []byte

func (h heard) float(at int) float64 {
	return float64(math.Float32frombits(binary.BigEndian.Uint32(h[at:])))
}

func (h heard) vector(at int) r3.Vec {
	return r3.Vec{X: h.float(at), Y: h.float(at + 4), Z: h.float(at + 8)}
}

func (h heard) age(pastHour float64) float64 {
	sent := float64(binary.BigEndian.Uint32(h[4:])>>1) * 3600 / (1 << 31)
	return math.Remainder(pastHour-sent, 3600)
}

func (h heard) position(t float64) r3.Vec {
	double := func(at int) float64 { return math.Float64frombits(binary.BigEndian.Uint64(h[at:])) }
	p := r3.Vec{X: double(48), Y: double(56), Z: double(64)}
	if h[88] != 1 {
		p = r3.Add(p, r3.Scale(t, h.vector(36)))
	}
	if h[88] == 4 {
		p = r3.Add(p, r3.Scale(t*t/2, h.vector(104)))
	}
	return p
}

// spun returns the matrix of a turn by the length of a vector about its direction.
func spun(v r3.Vec) mat.Matrix {
	var m mat.Dense
	m.Exp(mat.NewDense(3, 3, []float64{0, -v.Z, v.Y, v.Z, 0, -v.X, -v.Y, v.X, 0}))
	return &m
}

func oriented(psi, theta, phi float64, then r3.Vec) mat.Matrix {
	var m mat.Dense
	m.Product(spun(r3.Vec{Z: psi}), spun(r3.Vec{Y: theta}), spun(r3.Vec{X: phi}), spun(then))
	return &m
}

// degreesFrom returns the single turn between the dead-reckoned orientation and another.
func (h heard) degreesFrom(e geo.Euler, t float64) float64 {
	if h[88] != 4 {
		t = 0
	}
	var between mat.Dense
	between.Mul(oriented(h.float(72), h.float(76), h.float(80), r3.Scale(t, h.vector(116))).T(),
		oriented(float64(e.Psi), float64(e.Theta), float64(e.Phi), r3.Vec{}))
	return math.Acos(min((between.Trace()-1)/2, 1)) * 180 / math.Pi
}

func TestAReceiverStaysWithinTheThresholds(t *testing.T) {
	scene := stage.Scene()
	for _, speed := range []float64{0.5, 1, 20} {
		frame := stage.Frame(stage.Unit{Type: "M1A2", Count: 3}, stage.Unit{Type: "F-16C", Count: 2})
		for i, pace := range []float64{0, 4, 15, 280, 280} {
			// Far from the origin, where the map's north and scale are not the earth's.
			frame.Entities[i].Position, frame.Entities[i].Velocity = r3.Vec{X: 300e3, Y: 200e3, Z: 400 + pace*20}, r3.Vec{Y: pace}
		}
		latest, sent := map[uint16]heard{}, 0
		numbering, epoch := federate.NewNumbering(1, 1), time.Date(2026, 5, 1, 12, 59, 57, 0, time.UTC)
		publisher := federate.NewPublisher(scene, numbering, nil)
		s := newSender(Options{Omit: []pdu.Type{pdu.TypeTransmitter, pdu.TypeIFF, pdu.TypeEmission}}.withDefaults(), newTimebase(Clock{kind: relative}, epoch), func(datagram []byte, _ time.Time) {
			latest[binary.BigEndian.Uint16(datagram[16:])] = append(heard(nil), datagram...)
			sent++
		})
		random := rand.New(rand.NewPCG(1, 2))
		var worstMetres, worstDegrees, worstTurret float64
		const ticks = 1200
		for range ticks {
			for i := range frame.Entities[:4] { // the last flies straight and level
				manoeuvre(&frame.Entities[i], random)
			}
			stage.Tick(frame)
			now := time.Duration(float64(frame.Time) / speed)
			s.advance(now)
			publisher.Tell(s, frame, nil, federate.Moment{Now: now, Rate: speed})
			s.finish()
			for _, e := range frame.Entities {
				h, place := latest[uint16(e.ID)], scene.Map.Place(e.Position)
				age := h.age(now.Seconds() - 3)
				worstMetres = max(worstMetres, r3.Norm(r3.Sub(h.position(age), place.ECEF)))
				worstDegrees = max(worstDegrees, h.degreesFrom(place.Euler(e.Attitude), age))
				if h[19] > 0 {
					worstTurret = max(worstTurret, math.Abs(math.Remainder(h.float(152)+h.float(168)*age-float64(e.Turret), 2*math.Pi))*180/math.Pi)
				}
			}
		}
		t.Logf("speed %v: %d PDUs; worst %.3f m, %.2f°, turret %.2f°", speed, sent, worstMetres, worstDegrees, worstTurret)
		// Errors are taken at each tick, so none of them is the tick's own; the margin is for the geoid and the curve of the earth.
		if worstMetres > 1.2 || worstDegrees > 3.15 || worstTurret > 3.01 || sent > ticks*len(frame.Entities)/8 {
			t.Errorf("at speed %v the receiver is too far out, or was told too much", speed)
		}
	}
}

// manoeuvre changes, every few seconds, how an entity turns, climbs, leans and traverses.
func manoeuvre(e *cgf.Entity, random *rand.Rand) {
	e.Attitude.Pitch = min(max(e.Attitude.Pitch+geo.Angle(random.NormFloat64())*geo.Degree/3, -25*geo.Degree), 25*geo.Degree)
	e.Attitude.Roll = min(max(e.Attitude.Roll+geo.Angle(random.NormFloat64())*geo.Degree/3, -25*geo.Degree), 25*geo.Degree)
	if random.IntN(40) == 0 {
		e.TurnRate, e.TurretRate = geo.Angle(random.IntN(3)-1)*8*geo.Degree, geo.Angle(random.IntN(3)-1)*20*geo.Degree
		e.Velocity.Z = r3.Norm(e.Velocity) * (random.Float64() - 0.5) / 5
	}
}
