package geo

import (
	_ "embed"
	"encoding/binary"
	"math"
	"sync"

	"github.com/klauspost/compress/zstd"
)

//go:generate go run ./internal/packgeoid /usr/share/proj/egm96_15.gtx egm96.zst

// packedGeoid is NGA's EGM96 grid, which is in the public domain. The packgeoid command describes the packing.
//
//go:embed egm96.zst
var packedGeoid []byte

// The grid's posts run east from 180° W, and north from the south pole.
const (
	geoidPerDegree = 4
	geoidCols      = 360 * geoidPerDegree
	geoidRows      = 180*geoidPerDegree + 1
)

// geoidPosts returns the grid, in centimetres.
var geoidPosts = sync.OnceValue(func() *[geoidRows][geoidCols]int16 {
	packed, err := zstd.DecodeTo(nil, packedGeoid)
	if err != nil {
		panic("geo: the embedded geoid is damaged: " + err.Error())
	}
	posts := new([geoidRows][geoidCols]int16)
	below := new([geoidCols]int16)
	for row := range posts {
		var rise int64
		for col := range geoidCols {
			change, size := binary.Varint(packed)
			packed = packed[size:]
			rise += change
			posts[row][col] = below[col] + int16(rise)
		}
		below = &posts[row]
	}
	return posts
})

// Geoid returns the metres by which sea level (EGM96) lies above the ellipsoid. Add it to a height above sea level to get the
// height that DIS and HLA use.
func Geoid(p LatLon) float64 {
	x := (WrapLongitude(p.Lon, 0) + 180) * geoidPerDegree
	y := (p.Lat + 90) * geoidPerDegree
	if !(x >= 0 && x <= geoidCols && y >= 0 && y <= geoidRows) {
		return math.NaN() // not a position
	}
	col, row := min(int(x), geoidCols-1), min(int(y), geoidRows-2)
	next := (col + 1) % geoidCols
	x, y = x-float64(col), y-float64(row)
	posts := geoidPosts()
	south := float64(posts[row][col])*(1-x) + float64(posts[row][next])*x
	north := float64(posts[row+1][col])*(1-x) + float64(posts[row+1][next])*x
	return (south*(1-y) + north*y) * 0.01
}
