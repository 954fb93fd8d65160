// Package quantity reads measurements as people write them, with their units: "20 km/h", "1h 30m", "50%".
//
// Letter case and the space before a unit make no difference. A number with no unit is refused, unless it is 0.
package quantity

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/opfor/opfor/terrain/geo"
)

// dimension is a kind of measurement.
type dimension struct {
	name, example string
	units         map[string]float64 // the size of each, in the engine's own unit
	signed        bool
}

// units builds a table from lists of spellings.
func units(sizes map[string]float64) map[string]float64 {
	table := map[string]float64{}
	for spellings, size := range sizes {
		for spelling := range strings.FieldsSeq(spellings) {
			table[spelling] = size
		}
	}
	return table
}

const degree = float64(geo.Degree)

var (
	length = dimension{name: "a length", example: "500 m or 2.5 km", units: units(map[string]float64{
		"m metre metres meter meters": 1, "km kilometre kilometres kilometer kilometers": 1000, "cm": 0.01,
		"ft foot feet": 0.3048, "mi mile miles": 1609.344, "nm nmi": 1852,
	})}
	speed = dimension{name: "a speed", example: "20 km/h, 5 m/s or 12 kt", units: units(map[string]float64{
		"m/s": 1, "km/h kph kmh": 1 / 3.6, "kt kts kn knot knots": 1852.0 / 3600, "mph": 0.44704, "ft/min": 0.3048 / 60,
	})}
	duration = dimension{name: "a duration", example: "90s, 5m or 1h 30m", units: units(map[string]float64{
		"ms": 0.001, "s sec secs second seconds": 1, "m min mins minute minutes": 60, "h hr hrs hour hours": 3600, "d day days": 86400,
	})}
	angle = dimension{name: "an angle", example: "120 deg or 0.5 mrad", signed: true, units: units(map[string]float64{
		"° deg degree degrees": degree, "rad": 1, "mrad": 0.001, "mil mils": 2 * math.Pi / 6400,
	})}
	turnRate     = dimension{name: "a rate of turn", example: "30 deg/s", units: units(map[string]float64{"°/s deg/s": degree, "rad/s": 1})}
	acceleration = dimension{name: "an acceleration", example: "2 m/s2", units: units(map[string]float64{"m/s2 m/s² m/s^2": 1, "g": 9.80665})}
)

// largest is far past any real measurement, and keeps a duration's nanoseconds within 64 bits.
const largest = 1e9

// cutNumber splits text after its leading number.
func cutNumber(text string) (number float64, rest string, ok bool) {
	rest = strings.TrimLeft(text, "+-0123456789.")
	number, err := strconv.ParseFloat(text[:len(text)-len(rest)], 64)
	return number, strings.TrimSpace(rest), err == nil
}

func (d *dimension) parse(text string) (float64, error) {
	number, unit, ok := cutNumber(strings.TrimSpace(text))
	size, known := d.units[strings.ToLower(unit)]
	switch {
	case ok && unit == "" && number == 0:
		return 0, nil
	case ok && unit == "":
		return 0, fmt.Errorf("%s has no unit; write %s such as %s", text, d.name, d.example)
	case ok && strings.HasPrefix(unit, ","):
		return 0, fmt.Errorf("the comma in %q is ambiguous; use a point for decimals, and nothing between thousands", text)
	case !ok || !known:
		return 0, fmt.Errorf("%q is not %s, such as %s", text, d.name, d.example)
	case number < 0 && !d.signed:
		return 0, fmt.Errorf("%s is negative, which %s cannot be", text, d.name)
	case math.Abs(number*size) > largest:
		return 0, fmt.Errorf("%s is too large", text)
	}
	return number * size, nil
}

// Length returns metres.
func Length(text string) (float64, error) { return length.parse(text) }

// Speed returns metres a second.
func Speed(text string) (float64, error) { return speed.parse(text) }

// Angle reads degrees, radians, milliradians or NATO mils.
func Angle(text string) (geo.Angle, error) {
	radians, err := angle.parse(text)
	return geo.Angle(radians), err
}

// Duration reads one part, such as "90s", or the sum of several, such as "1h 30m".
func Duration(text string) (time.Duration, error) {
	var seconds float64
	for rest := strings.TrimSpace(text); ; {
		_, unit, _ := cutNumber(rest)
		next := strings.TrimLeftFunc(unit, unicode.IsLetter)
		if next == unit || !strings.ContainsAny(next, "0123456789") {
			next = ""
		}
		part, err := duration.parse(rest[:len(rest)-len(next)])
		if err != nil {
			return 0, err
		}
		if seconds += part; seconds > largest {
			return 0, fmt.Errorf("%s is too large", text)
		}
		if rest = strings.TrimSpace(next); rest == "" {
			return time.Duration(math.Round(seconds * float64(time.Second))), nil
		}
	}
}

// Share reads a percentage or a fraction, and returns 0 to 1.
func Share(text string) (float64, error) {
	number, unit, ok := cutNumber(strings.TrimSpace(text))
	if unit == "%" {
		number, unit = number/100, ""
	}
	if !ok || unit != "" || number < 0 || number > 1 {
		return 0, fmt.Errorf("%q is not a share from 0%% to 100%%, such as 50%%", text)
	}
	return number, nil
}

var compass = map[string]float64{
	"north": 0, "northeast": 45, "east": 90, "southeast": 135, "south": 180, "southwest": 225, "west": 270, "northwest": 315,
}

// Heading reads a direction: an angle, a bare number of degrees, or a word such as "north-east".
func Heading(text string) (geo.Angle, error) {
	if degrees, ok := compass[strings.ToLower(strings.NewReplacer("-", "", " ", "").Replace(text))]; ok {
		return geo.Angle(degrees) * geo.Degree, nil
	}
	measured := text
	if _, unit, _ := cutNumber(strings.TrimSpace(text)); unit == "" {
		measured += "deg"
	}
	heading, err := Angle(measured)
	if err != nil || math.Abs(heading.Degrees()) > 360.001 {
		return 0, fmt.Errorf("%q is not a heading, such as 270, 4800 mils or west", text)
	}
	return heading, nil
}
