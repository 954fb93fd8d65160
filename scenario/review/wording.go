package review

import (
	"math"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

func number(n int) string { return humanize.Comma(int64(n)) }

// count writes "1 shot" or "1,200 shots".
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return number(n) + " " + many
}

func distance(metres float64) string { return number(int(math.Round(metres/10)*10)) + " m" }

// direction names the point of the compass nearest to that of a vector.
func direction(v r2.Vec) string {
	points := [...]string{"north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"}
	return points[int(geo.Bearing(v).Compass()/45+0.5)%len(points)]
}

// grid writes a place as an MGRS reference to ten metres, as it is spoken.
func grid(ground *geo.Map, p r2.Vec) string {
	reference := ground.Unproject(p).MGRS()
	n := len(reference)
	if n < 10 {
		return reference
	}
	return reference[:n-10] + " " + reference[n-10:n-6] + " " + reference[n-5:n-1]
}

// aside writes a reason as the end of a sentence, whatever its grammar.
func aside(reason string) string {
	if reason == "" {
		return ""
	}
	return ": " + strings.TrimSuffix(reason, ".")
}

// roleName writes a role as it is spoken.
func roleName(role catalog.Role) string {
	switch role {
	case catalog.IFV, catalog.APC, catalog.SAM, catalog.UAV, catalog.ShortRangeAirDefence:
		return strings.ToUpper(role.String())
	default:
		return strings.NewReplacer("at-", "anti-tank ", "manpads-", "air-defence ", "-", " ").Replace(role.String())
	}
}

// fate says what damage has done to an entity.
func (c *cast) fate(m *member, damage cgf.Damage) string {
	if c.isPerson(m) {
		return [...]string{cgf.Intact: "unhurt", cgf.MobilityKill: "wounded", cgf.FirepowerKill: "wounded", cgf.Destroyed: "killed"}[damage]
	}
	return [...]string{cgf.Intact: "intact", cgf.MobilityKill: "immobilised", cgf.FirepowerKill: "disarmed", cgf.Destroyed: "destroyed"}[damage]
}
