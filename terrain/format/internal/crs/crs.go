// Package crs recognises the coordinate systems that Opfor reads: degrees and UTM, on WGS84, NAD83 or ETRS89. The three datums
// are within two metres of each other, and are taken as one.
package crs

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/format/internal/input"
	"github.com/opfor/opfor/terrain/geo"
)

// Foreign is the error for a system that Opfor does not read. With it comes the system to convert to.
type Foreign struct{ Name string }

func (f Foreign) Error() string {
	return fmt.Sprintf("it is in %s, and Opfor reads only degrees or UTM on WGS84, NAD83 or ETRS89", f.Name)
}

// EPSG returns the code of a system on WGS84.
func EPSG(c geo.CRS) int {
	switch {
	case c.Zone == 0:
		return 4326
	case c.South:
		return 32700 + c.Zone
	}
	return 32600 + c.Zone
}

// geographic lists WGS84, ETRS89, and NAD83 with its realisations: each system's code, and then its datum's.
var geographic = []int{4326, 4979, 6326, 4258, 6258, 4269, 6269, 4152, 6152, 4759, 6759, 6318, 1116, 4617, 6140}

// utmSeries lists runs of codes for consecutive zones.
var utmSeries = []struct {
	code, first, last int // the code is the first zone's
	south             bool
	foreignDatum      string
}{
	{code: 32601, first: 1, last: 60},              // WGS84
	{code: 32701, first: 1, last: 60, south: true}, // WGS84
	{code: 25828, first: 28, last: 38},             // ETRS89
	{code: 3040, first: 28, last: 37},              // ETRS89, northing first
	{code: 26901, first: 1, last: 23},              // NAD83
	{code: 3740, first: 10, last: 19},              // NAD83(HARN)
	{code: 3708, first: 1, last: 19},               // NAD83(NSRS2007)
	{code: 6330, first: 1, last: 19},               // NAD83(2011)
	{code: 26701, first: 1, last: 22, foreignDatum: "NAD27"},
	{code: 23028, first: 28, last: 38, foreignDatum: "ED50"},
}

// FromEPSG returns the system with a code, or for a datum's code its degrees. The error is a Foreign.
func FromEPSG(code int) (geo.CRS, error) {
	if slices.Contains(geographic, code) {
		return geo.CRS{}, nil
	}
	for _, series := range utmSeries {
		if c := (geo.CRS{Zone: series.first + code - series.code, South: series.south}); c.Zone >= series.first && c.Zone <= series.last {
			if series.foreignDatum != "" {
				return c, Foreign{fmt.Sprintf("%v on %s (EPSG:%d)", c, series.foreignDatum, code)}
			}
			return c, nil
		}
	}
	return geo.CRS{}, Foreign{fmt.Sprintf("EPSG:%d", code)}
}

// Mercator holds the parameters of a transverse Mercator projection, in degrees and metres.
type Mercator struct{ Meridian, Latitude, Scale, Easting, Northing float64 }

// UTM returns the zone that has these parameters, if any has.
func (m Mercator) UTM() (geo.CRS, bool) {
	zone := (m.Meridian + 183) / 6
	if zone != math.Round(zone) || zone < 1 || zone > 60 || m.Latitude != 0 || math.Abs(m.Scale-0.9996) > 1e-9 ||
		m.Easting != 500e3 || m.Northing != 0 && m.Northing != 10000e3 {
		return geo.CRS{}, false
	}
	return geo.CRS{Zone: int(zone), South: m.Northing != 0}, true
}

var (
	wktName      = regexp.MustCompile(`^\s*\w+\["([^"]*)"`)
	wktDatum     = regexp.MustCompile(`DATUM\["[^"]*(WGS.?(19)?84|WORLD.GEODETIC.SYSTEM.1984|NAD.?(19)?83|NORTH.AMERICAN.(DATUM.)?1983|ETRS.?(19)?89|EUROPEAN.TERRESTRIAL.REFERENCE.SYSTEM.1989)`)
	wktParameter = regexp.MustCompile(`PARAMETER\["(\w+)",\s*([-+.\dE]+)`)
	wktMetres    = regexp.MustCompile(`UNIT\["MET(ER|RE)"`)
)

// FromWKT returns the system that a .prj file describes. The error is a Foreign.
func FromWKT(text string) (geo.CRS, error) {
	foreign := Foreign{"the system that its .prj describes"}
	if m := wktName.FindStringSubmatch(text); m != nil {
		foreign.Name = strconv.Quote(m[1])
	}
	text, _, _ = strings.Cut(strings.ToUpper(text), "VERT") // a vertical system has its own datum and unit
	var c geo.CRS
	ok := strings.Contains(text, "GEOGCS[")
	if strings.Contains(text, "PROJCS[") {
		p := map[string]float64{}
		for _, m := range wktParameter.FindAllStringSubmatch(text, -1) {
			p[m[1]], _ = strconv.ParseFloat(m[2], 64)
		}
		if ok = strings.Contains(text, `"TRANSVERSE_MERCATOR"`) && wktMetres.MatchString(text); ok {
			c, ok = Mercator{p["CENTRAL_MERIDIAN"], p["LATITUDE_OF_ORIGIN"], p["SCALE_FACTOR"], p["FALSE_EASTING"], p["FALSE_NORTHING"]}.UTM()
		}
	}
	if !ok || !wktDatum.MatchString(text) {
		return c, foreign
	}
	return c, nil
}

// Missing is the error for a file that does not say what system it is in.
type Missing struct{}

func (Missing) Error() string { return "it does not say what coordinate system it is in" }

// Beside returns the system in the .prj beside a file. Without one, the error is Missing.
func Beside(file input.File) (geo.CRS, error) {
	prj, ok := file.Sibling(".prj")
	if !ok {
		return geo.CRS{}, fmt.Errorf("%w, as %s.prj is not beside it", Missing{}, file.Stem())
	}
	text, err := prj.ReadAll(input.File.OpenText)
	if err != nil {
		return geo.CRS{}, prj.Blame(err)
	}
	return FromWKT(string(text))
}

// Holds reports whether coordinates are possible in a system. Longitudes may run to 360°, and a world's grid a little past the poles.
func Holds(c geo.CRS, p r2.Vec) bool {
	if c.Zone == 0 {
		return math.Abs(p.X) <= 361 && math.Abs(p.Y) <= 90.001
	}
	return math.Abs(p.X-500e3) <= 2500e3 && math.Abs(p.Y) <= 12000e3
}
