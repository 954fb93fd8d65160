package geo

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var errNoPosition = errors.New(`write latitude and longitude ("50.012, 11.571" or 50°00'43"N 11°34'16"E), ` +
	`MGRS ("32UPA 8274 4174") or UTM ("32U 682740 5541740")`)

// plainSigns undoes what word processors do to a position.
var plainSigns = strings.NewReplacer("−", "-", "–", "-", "º", "°", "˚", "°", "′′", `"`, "’’", `"`, "''", `"`,
	"′", "'", "’", "'", "‘", "'", "´", "'", "″", `"`, "”", `"`, "“", `"`, "\ufeff", "")

var (
	mgrsPattern = regexp.MustCompile(`^(\d{1,2})? ?([A-Z]) ?([A-Z]{2}) ?(\d*)(?:[ ,]+(\d+))?$`)
	utmPattern  = regexp.MustCompile(`^(?:UTM )?(?:ZONE )?(\d{1,2})? ?([A-Z]|NORTH|SOUTH)[ ,]*` +
		`(\d{6,7}(?:\.\d*)?)(?: ?M?E| ?M)?[ ,]+(\d{1,8}(?:\.\d*)?)(?: ?M?N| ?M)?$`)
	squareOnlyPattern = regexp.MustCompile(`^[A-Z]{2} ?\d{2,5} ?\d{2,5}$`)
)

// Parse reads a position as people type it, in either letter case:
//
//	50.012, 11.571             decimal degrees, latitude first; also "50,012 11,571" and "N50.012 E11.571"
//	50°00'43"N 11°34'16"E      also "50 00 43 N 11 34 16 E", "50°00.72'N 11°34.26'E" and "500043N 0113416E"
//	32UPA 8274 4174            MGRS, with or without spaces: the centre of the square that it names
//	32U 682740 5541740         UTM, with a latitude band, or "north" or "south"
//
// In UTM, S is the band from 32° to 40° north if the northing lies in it, and otherwise the southern hemisphere.
func Parse(text string) (LatLon, error) {
	if p, ok := parseUsual(text); ok {
		return p, nil
	}
	p, err := parsePlain(strings.Trim(strings.Join(strings.Fields(strings.ToUpper(plainSigns.Replace(text))), " "), "()[] "))
	if err != nil {
		return LatLon{}, fmt.Errorf("%q is not a position: %w", text, err)
	}
	return p, nil
}

// parseUsual is a quick way through for "50.012, 11.571", of which a large scenario has some hundred thousand.
func parseUsual(text string) (LatLon, bool) {
	if strings.Trim(text, "0123456789.-, ") != "" {
		return LatLon{}, false
	}
	first, second, _ := strings.Cut(text, ",")
	lat, latErr := strconv.ParseFloat(first, 64)
	lon, lonErr := strconv.ParseFloat(strings.TrimPrefix(second, " "), 64)
	return LatLon{lat, lon}, latErr == nil && lonErr == nil && math.Abs(lat) <= 90 && math.Abs(lon) <= 180
}

func parsePlain(text string) (LatLon, error) {
	if m := mgrsPattern.FindStringSubmatch(text); m != nil && (m[1] != "" || m[4] != "") {
		zone, err := parseGridZone(m[1], m[2][0])
		if err != nil {
			return LatLon{}, err
		}
		easting, northing := m[4], m[5]
		if northing == "" {
			easting, northing = easting[:len(easting)/2], easting[len(easting)/2:]
		}
		return fromMGRS(zone, m[3], easting, northing)
	}
	if m := utmPattern.FindStringSubmatch(text); m != nil && (m[1] != "" || strings.Contains("ABYZ", m[2])) {
		return parseUTM(m[1], m[2], m[3], m[4])
	}
	if squareOnlyPattern.MatchString(text) {
		return LatLon{}, errors.New(`a grid reference needs its grid zone in front, as 32U is in "32UPA 8274 4174"`)
	}
	return parseDegrees(text)
}

func parseGridZone(number string, band byte) (UTM, error) {
	zone, _ := strconv.Atoi(number)
	_, polar := polarLettering[band]
	switch {
	case number == "" && polar:
	case number == "":
		return UTM{}, errNoPosition
	case zone < 1 || zone > 60:
		return UTM{}, fmt.Errorf("there is no zone %d: zones run from 1 to 60", zone)
	case strings.IndexByte(bands, band) < 0:
		return UTM{}, fmt.Errorf("there is no latitude band %c: bands run from C to X, without I and O", band)
	}
	return UTM{Zone: zone, Band: band}, nil
}

func parseUTM(zone, band, easting, northing string) (LatLon, error) {
	u, err := parseGridZone(zone, band[0])
	if err != nil {
		return LatLon{}, err
	}
	u.Easting, _ = strconv.ParseFloat(easting, 64)
	u.Northing, _ = strconv.ParseFloat(northing, 64)
	const slack = 20e3 // people carry a band a little past its edge
	switch {
	case u.Zone == 0:
	case u.Easting > 2*falseEasting || u.Northing > falseNorthing:
		return LatLon{}, errors.New("an easting has six digits, and comes before the northing")
	case band == "SOUTH" || band == "S" && !u.nearBand(slack):
		u.Band = 'M'
	case u.Band != 'N' && !u.nearBand(slack):
		return LatLon{}, fmt.Errorf("northing %s is not in latitude band %s", northing, band)
	}
	return u.LatLon(), nil
}
