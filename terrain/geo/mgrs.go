package geo

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// squareSide is the side, in metres, of the square that a grid reference's two letters name.
const squareSide = 100e3

// lettering gives a grid zone's letters for columns and rows of squares, and the number of the first of each.
type lettering struct {
	cols, rows         string
	firstCol, firstRow int
}

var polarLettering = map[byte]lettering{
	'A': {"JKLPQRSTUXYZ", "ABCDEFGHJKLMNPQRSTUVWXYZ", 8, 8},
	'B': {"ABCFGHJKLPQR", "ABCDEFGHJKLMNPQRSTUVWXYZ", 20, 8},
	'Y': {"RSTUXYZ", "ABCDEFGHJKLMNP", 13, 13},
	'Z': {"ABCFGHJ", "ABCDEFGHJKLMNP", 20, 13},
}

func (u UTM) lettering() lettering {
	if u.Zone == 0 {
		return polarLettering[u.Band]
	}
	return lettering{
		cols:     [3]string{"STUVWXYZ", "ABCDEFGH", "JKLMNPQR"}[u.Zone%3],
		rows:     [2]string{"FGHJKLMNPQRSTUVABCDE", "ABCDEFGHJKLMNPQRSTUV"}[u.Zone%2],
		firstCol: 1,
	}
}

// MGRS returns the grid reference of the one-metre square that holds the position, as in "32UPA8274041740".
// It is empty for a value that is no position.
func (p LatLon) MGRS() string {
	if !(math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 720) {
		return ""
	}
	u := p.UTM()
	// References truncate. The micrometre keeps a position on a grid line from falling short of it by rounding error.
	east, north := int(u.Easting+1e-6), int(u.Northing+1e-6)
	if u.south() {
		north = min(north, falseNorthing-1)
	}
	letters := u.lettering()
	col := letters.cols[min(east/squareSide-letters.firstCol, len(letters.cols)-1)]
	row := letters.rows[(north/squareSide-letters.firstRow)%len(letters.rows)]
	return fmt.Sprintf("%s%c%c%05d%05d", u.gridZone(), col, row, east%squareSide, north%squareSide)
}

// fromMGRS returns the centre of the square that two letters and two equally long runs of digits name in a grid zone.
func fromMGRS(u UTM, square, easting, northing string) (LatLon, error) {
	if len(easting) != len(northing) {
		return LatLon{}, fmt.Errorf("a grid reference needs as many digits of easting as of northing, not %d and %d", len(easting), len(northing))
	}
	letters := u.lettering()
	col, row := strings.IndexByte(letters.cols, square[0]), strings.IndexByte(letters.rows, square[1])
	noSquare := fmt.Errorf("grid zone %s has no square %s", u.gridZone(), square)
	if col < 0 || row < 0 {
		return LatLon{}, noSquare
	}
	// The digits are a decimal fraction of the square; a further 5 is the middle of what they leave open.
	within := func(digits string) float64 {
		share, _ := strconv.ParseFloat("0."+digits+"5", 64)
		return share
	}
	u.Easting = (float64(letters.firstCol+col) + within(easting)) * squareSide
	u.Northing = (float64(letters.firstRow+row) + within(northing)) * squareSide
	if u.Zone == 0 {
		return u.LatLon(), nil
	}
	// Row letters repeat every 2,000 km; the band tells which is meant. A square may straddle the band's edge.
	for ; u.Northing < falseNorthing; u.Northing += float64(len(letters.rows)) * squareSide {
		if u.nearBand(squareSide) {
			return u.LatLon(), nil
		}
	}
	return LatLon{}, noSquare
}
