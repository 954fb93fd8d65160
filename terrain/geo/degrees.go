package geo

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	hemisphereWords = strings.NewReplacer("NORTH", "N", "SOUTH", "S", "EAST", "E", "WEST", "W")
	// letteredPattern finds 50d00m43s, whose last letter is no hemisphere.
	letteredPattern = regexp.MustCompile(`(\d) ?D(?:EG)? ?(\d+) ?M ?([\d.]+) ?S`)
	decimalComma    = regexp.MustCompile(`(\d),(\d)`)
	// dashedPattern finds 50-00-43, whose dashes are no signs.
	dashedPattern = regexp.MustCompile(`(\d)-(\d\d)(?:-(\d\d))?`)

	hemisphereLast  = regexp.MustCompile(`^([^NSEW]+[NSEW])[ ,;/]*([^NSEW]+[NSEW])$`)
	hemisphereFirst = regexp.MustCompile(`^([NSEW][^NSEW]+?)[ ,;/]*([NSEW][^NSEW]+)$`)
	separated       = regexp.MustCompile(`^([^,;/]+)[,;/]([^,;/]+)$`)
	twoDegreeSigns  = regexp.MustCompile(`^([^°]+°.*?) ?([-+]?[\d.]+ ?°[^°]*)$`)
	anglePattern    = regexp.MustCompile(`^([NSEW]?) ?([-+]?) ?(\d+\.?\d*|\.\d+)` +
		`(?:(?: ?[°D:] ?| )(?:(\d+\.?\d*)(?:(?: ?['M:] ?| )(?:(\d+\.?\d*) ?"?)?)?)?)? ?([NSEW]?)$`)
)

// coordinate is a latitude or a longitude as typed.
type coordinate struct {
	degrees    float64
	hemisphere string // N, S, E, W or none
}

func (c coordinate) isLongitude() bool { return c.hemisphere == "E" || c.hemisphere == "W" }

func (c coordinate) isLatitude() bool { return c.hemisphere == "N" || c.hemisphere == "S" }

// parseDegrees reads a latitude and a longitude from text in capitals with single spaces.
func parseDegrees(text string) (LatLon, error) {
	first, second, ok := splitCoordinates(plainDegrees(text))
	if !ok {
		return LatLon{}, errNoPosition
	}
	lat, err := parseCoordinate(first)
	if err != nil {
		return LatLon{}, err
	}
	lon, err := parseCoordinate(second)
	if err != nil {
		return LatLon{}, err
	}
	if lat.isLongitude() || lon.isLatitude() {
		lat, lon = lon, lat
	}
	switch {
	case lat.isLongitude() || lon.isLatitude():
		return LatLon{}, errors.New("it needs one latitude (N or S) and one longitude (E or W)")
	case math.Abs(lat.degrees) > 1000 && math.Abs(lon.degrees) > 1000:
		return LatLon{}, errors.New(`these are not degrees; UTM needs its zone in front, as in "32U 682740 5541740"`)
	case math.Abs(lat.degrees) > 90 && math.Abs(lat.degrees) <= 180 && math.Abs(lon.degrees) <= 90 && lat.hemisphere == "":
		return LatLon{}, fmt.Errorf(`latitude %g is beyond 90°, so the two look swapped; latitude comes first: "%g, %g"`,
			lat.degrees, lon.degrees, lat.degrees)
	case math.Abs(lat.degrees) > 90:
		return LatLon{}, fmt.Errorf("latitude %g is beyond 90°", lat.degrees)
	case math.Abs(lon.degrees) > 180:
		return LatLon{}, fmt.Errorf("longitude %g is beyond 180°", lon.degrees)
	}
	return LatLon{lat.degrees, lon.degrees}, nil
}

// plainDegrees rewrites the rarer styles into the usual one.
func plainDegrees(text string) string {
	text = letteredPattern.ReplaceAllString(hemisphereWords.Replace(text), `$1°$2'$3"`)
	if strings.ContainsAny(text, "NSEW") {
		text = dashedPattern.ReplaceAllString(text, "$1 $2 $3")
	}
	// One comma between digits parts the coordinates; two, with no point about, are decimal commas.
	if !strings.Contains(text, ".") && len(decimalComma.FindAllString(text, -1)) == 2 {
		text = decimalComma.ReplaceAllString(text, "$1.$2")
	}
	return text
}

func splitCoordinates(text string) (first, second string, ok bool) {
	for _, pattern := range []*regexp.Regexp{hemisphereLast, hemisphereFirst, separated, twoDegreeSigns} {
		if m := pattern.FindStringSubmatch(text); m != nil {
			return m[1], m[2], true
		}
	}
	fields := strings.Fields(text)
	half := len(fields) / 2
	return strings.Join(fields[:half], " "), strings.Join(fields[half:], " "), half > 0 && len(fields) == 2*half
}

func parseCoordinate(text string) (coordinate, error) {
	m := anglePattern.FindStringSubmatch(strings.Join(strings.Fields(text), " "))
	if m == nil || m[1] != "" && m[6] != "" {
		return coordinate{}, errNoPosition
	}
	c, sign, parts := coordinate{hemisphere: m[1] + m[6]}, m[2], m[3:6]
	if sign == "-" && c.hemisphere != "" {
		return coordinate{}, fmt.Errorf("it has both a minus sign and %s; keep one", c.hemisphere)
	}
	if c.hemisphere != "" && parts[1] == "" {
		parts = splitCompact(parts[0])
	}
	for i, part := range parts {
		if part == "" {
			break
		}
		value, _ := strconv.ParseFloat(part, 64)
		if i > 0 && strings.Contains(parts[i-1], ".") {
			return coordinate{}, errors.New("only the last of degrees, minutes and seconds may have decimals")
		}
		if i > 0 && value >= 60 {
			return coordinate{}, fmt.Errorf("minutes and seconds are less than 60, and %s is not", part)
		}
		c.degrees += value / math.Pow(60, float64(i))
	}
	if sign == "-" || c.hemisphere == "S" || c.hemisphere == "W" {
		c.degrees = -c.degrees
	}
	return c, nil
}

// splitCompact parts degrees, minutes and seconds that are run together, as in 500043N and 01134.26E.
func splitCompact(number string) []string {
	whole, _, _ := strings.Cut(number, ".")
	switch n := len(whole); n {
	case 4, 5:
		return []string{number[:n-2], number[n-2:]}
	case 6, 7:
		return []string{number[:n-4], number[n-4 : n-2], number[n-2:]}
	}
	return []string{number}
}

// DMS returns degrees, minutes and seconds, to about 0.3 m, as in 50°00'43.20"N 11°34'15.60"E.
func (p LatLon) DMS() string {
	format := func(degrees float64, hemispheres string) string {
		hundredths, hemisphere := int(math.Round(math.Abs(degrees)*360000)), hemispheres[0]
		if degrees < 0 {
			hemisphere = hemispheres[1]
		}
		return fmt.Sprintf(`%d°%02d'%02d.%02d"%c`, hundredths/360000, hundredths/6000%60, hundredths/100%60, hundredths%100, hemisphere)
	}
	return format(p.Lat, "NS") + " " + format(p.Lon, "EW")
}
