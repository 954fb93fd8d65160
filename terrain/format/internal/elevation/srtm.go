package elevation

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"
)

var tileName = regexp.MustCompile(`([NS])(\d\d)_?([EW])(\d\d\d)`)

// openSRTM places a tile by its name and sizes it by its length, as it has no header.
func (r *Raster) openSRTM() error {
	const three, one, oneNorth = 2 * 1201 * 1201, 2 * 3601 * 3601, 2 * 1801 * 3601 // bytes, by seconds between posts
	size, err := r.File.Size(three, one, oneNorth)
	switch {
	case err != nil:
		return err
	case size == three:
		r.Cols, r.Rows = 1201, 1201
	case size == one:
		r.Cols, r.Rows = 3601, 3601
	case size == oneNorth:
		r.Cols, r.Rows = 1801, 3601
	default:
		return fmt.Errorf("it has %d bytes, where an SRTM tile has %d (3″) or %d (1″): it is cut short, or is not SRTM", size, three, one)
	}
	m := tileName.FindStringSubmatch(strings.ToUpper(r.File.Name() + " " + filepath.Base(r.File.Label)))
	if m == nil {
		return errors.New("an SRTM tile is placed by its name, which must give its south-west corner, as N49E011.hgt does")
	}
	r.Origin = r2.Vec{X: signed(m[4], m[3]), Y: signed(m[2], m[1])}
	r.Step = r2.Vec{X: 1 / float64(r.Cols-1), Y: 1 / float64(r.Rows-1)}
	r.read = r.readSRTM
	return nil
}

// signed returns whole degrees in a hemisphere.
func signed(digits, hemisphere string) float64 {
	degrees, _ := strconv.ParseFloat(digits, 64)
	if hemisphere == "S" || hemisphere == "W" {
		return -degrees
	}
	return degrees
}

func (r *Raster) readSRTM(patch Patch) error {
	file, err := r.File.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	line := make([]byte, 2*r.Cols)
	for y := r.Rows - 1; y >= 0; y-- {
		if _, err := io.ReadFull(file, line); err != nil {
			return err
		}
		row := patch.Row(y)
		for x := range row {
			row[x] = float32(int16(binary.BigEndian.Uint16(line[2*(patch.Min.X+x):])))
		}
	}
	_, err = io.Copy(io.Discard, file) // an archive's checksum is tested at the end
	return err
}
