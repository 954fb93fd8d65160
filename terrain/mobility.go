package terrain

import "math"

// Mobility is a way of getting about. It decides which ground can be crossed, and how fast.
type Mobility uint8

// The mobility classes.
const (
	Foot Mobility = iota
	Wheeled
	Tracked
	Amphibious
	Ship
	mobilities = iota
)

var mobilityNames = names[Mobility]{"mobility", []string{"foot", "wheeled", "tracked", "amphibious", "ship"}}

func (m Mobility) String() string { return mobilityNames.name(m) }

// MarshalText returns the class's name.
func (m Mobility) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads a class's name, in any letter case.
func (m *Mobility) UnmarshalText(text []byte) error { return mobilityNames.parse(m, text) }

// Surface is what the ground is like underfoot.
type Surface uint8

// The surfaces. A trail is an unpaved track or a path.
const (
	Open Surface = iota
	Road
	Trail
	Wood
	Marsh
	Building
	Water
	Bridge
	Ford
	surfaces = iota
)

var surfaceNames = names[Surface]{"surface", []string{"open", "road", "trail", "wood", "marsh", "building", "water", "bridge", "ford"}}

func (s Surface) String() string { return surfaceNames.name(s) }

// MarshalText returns the surface's name.
func (s Surface) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a surface's name, in any letter case.
func (s *Surface) UnmarshalText(text []byte) error { return surfaceNames.parse(s, text) }

// levelPace is the share of road speed on level ground. The figures are notional.
var levelPace = [mobilities][surfaces]float64{
	Foot:       {Open: 0.85, Road: 1, Trail: 0.95, Wood: 0.6, Marsh: 0.35, Bridge: 1, Ford: 0.3},
	Wheeled:    {Open: 0.4, Road: 1, Trail: 0.6, Wood: 0.1, Bridge: 1, Ford: 0.12},
	Tracked:    {Open: 0.65, Road: 1, Trail: 0.8, Wood: 0.25, Marsh: 0.15, Bridge: 1, Ford: 0.2},
	Amphibious: {Open: 0.65, Road: 1, Trail: 0.8, Wood: 0.25, Marsh: 0.2, Water: 0.1, Bridge: 1, Ford: 0.2},
	Ship:       {Water: 1, Bridge: 1},
}

var maxGrade = [mobilities]float64{Foot: 1, Wheeled: 0.35, Tracked: 0.6, Amphibious: 0.6, Ship: math.Inf(1)}

// MaxGrade returns the steepest natural ground, as rise over run in any direction, that the class can be on.
func (m Mobility) MaxGrade() float64 { return maxGrade[m] }

// Graded reports whether the surface is built or level, so that the lie of the land around it stops nobody. Elevation data
// is too coarse to show a road's cuttings and embankments.
func (s Surface) Graded() bool {
	return 1<<s&(1<<Road|1<<Trail|1<<Water|1<<Bridge|1<<Ford) != 0
}

// Pace returns the share of road speed that the class makes on a surface, or 0 where it cannot go. The grade is rise over run
// along the travel.
func (m Mobility) Pace(s Surface, grade float64) float64 {
	pace := levelPace[m][s]
	if s == Water || m == Ship {
		return pace
	}
	steepness := math.Abs(grade) / maxGrade[m]
	if steepness > 1 {
		if !s.Graded() {
			return 0
		}
		steepness = 1
	}
	// Uphill and down are told apart by arithmetic, since a branch would be mispredicted half of the time.
	down := steepness * float64(int(math.Float64bits(grade)>>63))
	return pace * (1 - 0.6*down*down) / (1 + 4*(steepness-down))
}
