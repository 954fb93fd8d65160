package feature

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/paulmach/orb"

	"github.com/opfor/opfor/terrain/format/internal/crs"
	"github.com/opfor/opfor/terrain/format/internal/input"
)

// Shape types. Those with heights or measures are these plus 10 or 20, and add their values at a record's end.
const (
	nullShape       = 0
	pointShape      = 1
	lineShape       = 3
	polygonShape    = 5
	multiPointShape = 8
	multiPatchShape = 31
)

var (
	le              = binary.LittleEndian
	errDamagedShape = errors.New("it is damaged; copy the file again")
)

func (l *Layer) readShapefile(file input.File) error {
	// Without a .prj, degrees are assumed until a coordinate shows otherwise.
	system, systemErr := crs.Beside(file)
	if errors.As(systemErr, new(crs.Missing)) {
		l.notef("it has no .prj, and is taken as degrees on WGS84")
	} else if systemErr != nil {
		return convert(file, systemErr)
	}
	attributes, err := openTable(file)
	if err != nil {
		return err
	}
	defer attributes.close()
	shp, err := file.Open()
	if err != nil {
		return err
	}
	defer shp.Close()

	r := bufio.NewReader(shp)
	var header [100]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return err
	}
	// Lengths are in 16-bit words, most significant byte first, unlike all else.
	size := func(b []byte) int64 { return 2 * int64(binary.BigEndian.Uint32(b)) }
	var record bytes.Buffer
	for left, count := size(header[24:])-int64(len(header)), 1; left > 0; count++ {
		var head [8]byte
		if _, err := io.ReadFull(r, head[:]); err != nil {
			return err
		}
		record.Reset()
		if _, err := io.CopyN(&record, r, size(head[4:])); err != nil {
			return err
		}
		left -= int64(len(head) + record.Len())
		t, deleted, err := attributes.next()
		if err != nil {
			return err
		}
		shape, err := decodeShape(record.Bytes())
		if err == nil && !deleted {
			err = l.addRecord(t, system, shape)
		}
		if systemErr != nil && errors.As(err, new(crs.Missing)) {
			return convert(file, systemErr)
		}
		if err != nil {
			return fmt.Errorf("shape %d: %w", count, err)
		}
	}
	return nil
}

func decodeShape(record []byte) (orb.Geometry, error) {
	const countsAt = 4 + 4*8 // after the type and the bounding box
	if len(record) < 4 {
		return nil, errDamagedShape
	}
	kind := le.Uint32(record)
	switch {
	case kind == nullShape:
		return nil, nil
	case kind == multiPatchShape:
		return nil, errors.New("it is a 3D model (a multipatch); export the layer's footprints as polygons")
	case kind%10 == pointShape:
		points, err := decodePoints(record[4:], 1)
		return orb.MultiPoint(points), err
	case kind%10 == multiPointShape && len(record) >= countsAt+4:
		points, err := decodePoints(record[countsAt+4:], le.Uint32(record[countsAt:]))
		return orb.MultiPoint(points), err
	case kind%10 != lineShape && kind%10 != polygonShape || len(record) < countsAt+8:
		return nil, errDamagedShape
	}
	partCount, rest := int64(le.Uint32(record[countsAt:])), record[countsAt+8:]
	if 4*partCount > int64(len(rest)) {
		return nil, errDamagedShape
	}
	points, err := decodePoints(rest[4*partCount:], le.Uint32(record[countsAt+4:]))
	if err != nil {
		return nil, err
	}
	lines := make(orb.MultiLineString, partCount)
	for i := partCount - 1; i >= 0; i-- {
		start := int64(le.Uint32(rest[4*i:]))
		if start >= int64(len(points)) {
			return nil, errDamagedShape
		}
		lines[i], points = points[start:], points[:start:start]
	}
	if kind%10 == lineShape {
		return lines, nil
	}
	return polygonsOf(lines), nil
}

func decodePoints(data []byte, count uint32) ([]orb.Point, error) {
	if 16*int64(count) > int64(len(data)) {
		return nil, errDamagedShape
	}
	points := make([]orb.Point, count)
	for i := range points {
		points[i] = orb.Point{math.Float64frombits(le.Uint64(data[16*i:])), math.Float64frombits(le.Uint64(data[16*i+8:]))}
	}
	return points, nil
}

// polygonsOf sorts rings by their direction: outlines run clockwise. A hole in nothing is an outline that was drawn backwards.
func polygonsOf(lines orb.MultiLineString) orb.MultiPolygon {
	var outlines, holes []orb.Ring
	for _, line := range lines {
		if ring := orb.Ring(line); ring.Orientation() == orb.CW {
			outlines = append(outlines, ring)
		} else {
			holes = append(holes, ring)
		}
	}
	polygons, strays := nest(outlines, holes)
	for _, ring := range strays {
		polygons = append(polygons, orb.Polygon{ring})
	}
	return polygons
}
