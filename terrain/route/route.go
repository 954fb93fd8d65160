package route

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// Mode says what a route should be best at.
type Mode uint8

// The modes.
const (
	Fastest   Mode = iota // the least time, on or off roads
	ByRoad                // keeps to roads, the larger the better, and leaves them only to save a long way
	Concealed             // keeps out of sight of the request's threats wherever the ground allows
)

var modeNames = []string{"fastest", "road", "concealed"}

func (m Mode) String() string {
	if int(m) >= len(modeNames) {
		return fmt.Sprintf("mode %d", uint8(m))
	}
	return modeNames[m]
}

// MarshalText returns the mode's name.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads a mode's name, in any letter case.
func (m *Mode) UnmarshalText(text []byte) error {
	i := slices.Index(modeNames, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("no route mode %q; use one of %s", text, strings.Join(modeNames, ", "))
	}
	*m = Mode(i)
	return nil
}

// Request asks for one route. It is plain data.
type Request struct {
	From, To r2.Vec
	Mobility terrain.Mobility
	Mode     Mode
	Threats  []r2.Vec   // the places that a Concealed route hides from
	Avoid    []geo.Area // never entered; a route that starts inside one leaves it by the shortest way
}

// Effort estimates the microseconds that Find takes on a prepared planner. It depends on the request alone, so a queue that
// budgets by it repeats exactly.
func (r Request) Effort() float64 {
	const longestRoute = 150 // km; any further is searched on a coarser sheet, for about the same work

	// Fitted to BenchmarkEffort on generated ground 100 km across. Small play areas have finer sheets, and take up to twice as long.
	km := geo.Distance(r.From, r.To) / 1000
	if !(km < longestRoute) {
		km = longestRoute
	}
	effort := 25 + 52*math.Pow(km, 1.4)
	if r.Mode == Concealed && len(r.Threats) > 0 {
		effort += (200 + 300*float64(min(len(r.Threats), mostThreats))) * min(km, 20)
	}
	if len(r.Avoid) > 0 {
		effort += 100 + 170*min(km, 3) + 5*float64(len(r.Avoid))
	}
	return effort
}

// Route is a way from one place to another. Every leg is passable.
type Route struct {
	Line   geo.Line // at least two points
	OnRoad []bool   // for each leg, whether it follows a road or trail
	Cost   float64  // the metres that could be driven at road speed in the same time
}

// ErrNoRoute says that the goal cannot be reached.
var ErrNoRoute = errors.New("no route")

// waypoint is a point of a route in the making.
type waypoint struct {
	at      r2.Vec
	passage passage // of the leg that ends here
}

// passage is how a leg is made. Only legs across country may be reshaped.
type passage uint8

const (
	acrossCountry passage = iota
	byRoad
	byLane
)
