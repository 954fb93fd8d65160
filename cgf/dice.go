package cgf

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// dice gives draws that depend only on their key, so that they do not depend on who asks first.
type dice uint64

// purpose keeps apart the draws that one actor makes in one tick.
type purpose uint8

const (
	forScript purpose = iota
	forLookPhase
	forDetection
	forContact
	forShot
	forKill
	forWound
	forMine
	forEscape
	forMission
	forStep
)

func newDice(seed uint64, tick Tick) dice { return dice(mix(mix(seed) + uint64(tick))) }

// of narrows the dice to one actor's draws for one purpose.
func (d dice) of(actor uint32, p purpose) dice {
	return dice(mix(uint64(d) ^ (uint64(actor)<<8 | uint64(p))))
}

func (d dice) bits(n uint64) uint64 { return mix(uint64(d) + n*golden) }

// uniform returns the nth draw, from 0 up to 1.
func (d dice) uniform(n uint64) float64 { return float64(int64(d.bits(n)>>11)) / (1 << 53) }

// scatter returns a circular normal error with a standard deviation of sigma on each axis. It uses draws n and n+1.
func (d dice) scatter(n uint64, sigma float64) r2.Vec {
	radius := sigma * math.Sqrt(-2*math.Log(1-d.uniform(n)))
	return r2.Scale(radius, geo.Angle(2*math.Pi*d.uniform(n+1)).Direction())
}

const golden = 0x9e3779b97f4a7c15

// mix is the SplitMix64 output function.
func mix(x uint64) uint64 {
	x += golden
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
