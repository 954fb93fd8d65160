// Package elevation reads GeoTIFF, DTED, SRTM and Esri ASCII heights, any part of a file at a time, and writes GeoTIFF.
package elevation

import (
	"errors"
	"fmt"
	"image"
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/format/internal/crs"
	"github.com/opfor/opfor/terrain/format/internal/input"
	"github.com/opfor/opfor/terrain/geo"
)

// MaxSide is the most posts that a file may have along a side.
const MaxSide = 1 << 20

// No ground is outside these heights, in metres, so a post that is must be a void, whatever its file declares.
const deepest, highest = -11500, 9000

// Void stands for a post with no height.
var Void = float32(math.NaN())

// IsVoid reports whether a post has no height.
func IsVoid(height float32) bool { return math.IsNaN(float64(height)) }

// ErrPicture is the error for an image, as a folder of terrain often holds beside its heights.
var ErrPicture = errors.New("it is a picture, such as a map sheet, a photograph or a mask, and not heights")

// Raster is a file of heights whose header has been read. Columns count from the west and rows from the south.
type Raster struct {
	File         input.File
	CRS          geo.CRS
	Origin, Step r2.Vec // the south-west post, and the spacing
	Cols, Rows   int
	Note         string // what had to be assumed, if anything

	read func(Patch) error
}

// Patch is the heights of a rectangle of posts, row by row.
type Patch struct {
	image.Rectangle
	Heights []float32
}

// NewPatch returns a patch of voids.
func NewPatch(posts image.Rectangle) Patch {
	p := Patch{posts, make([]float32, posts.Dx()*posts.Dy())}
	for i := range p.Heights {
		p.Heights[i] = Void
	}
	return p
}

// Row returns one row's heights, from Min.X; it is nil for a row outside the patch.
func (p Patch) Row(y int) []float32 {
	if y < p.Min.Y || y >= p.Max.Y {
		return nil
	}
	return p.Heights[(y-p.Min.Y)*p.Dx():][:p.Dx()]
}

// Open reads a file's header, and checks what it claims against the file's size.
func Open(file input.File) (*Raster, error) {
	r := &Raster{File: file}
	open := map[input.Format]func() error{
		input.GeoTIFF: r.openGeoTIFF, input.DTED: r.openDTED, input.SRTM: r.openSRTM, input.EsriASCII: r.openEsri,
	}[file.Format]
	if err := open(); err != nil {
		return nil, file.Blame(err)
	}
	if !(r.Step.X > 1e-9 && r.Step.Y > 1e-9) || !crs.Holds(r.CRS, r.Origin) || !crs.Holds(r.CRS, r.NorthEast()) {
		return nil, file.Blame(fmt.Errorf("its posts, from (%g, %g) and %g by %g apart, cannot be %v coordinates",
			r.Origin.X, r.Origin.Y, r.Step.X, r.Step.Y, r.CRS))
	}
	return r, nil
}

// NorthEast returns the last post's coordinates.
func (r *Raster) NorthEast() r2.Vec {
	return r2.Add(r.Origin, r2.Vec{X: float64(r.Cols-1) * r.Step.X, Y: float64(r.Rows-1) * r.Step.Y})
}

// Read returns the heights, in metres, of some of the raster's posts.
func (r *Raster) Read(posts image.Rectangle) (Patch, error) {
	patch := NewPatch(posts)
	if err := r.read(patch); err != nil {
		return Patch{}, r.File.Blame(err)
	}
	for i, height := range patch.Heights {
		if height < deepest || height > highest || height == -9999 {
			patch.Heights[i] = Void
		}
	}
	return patch, nil
}

func (r *Raster) setSize(cols, rows float64) error {
	if cols > MaxSide || rows > MaxSide {
		return fmt.Errorf("it claims %.0f by %.0f posts, and the limit is %d a side", cols, rows, MaxSide)
	}
	if !(cols >= 1 && rows >= 1) {
		return fmt.Errorf("it claims %.0f by %.0f posts, so its header is damaged", cols, rows)
	}
	r.Cols, r.Rows = int(cols), int(rows)
	return nil
}

// needBytes refuses a file that is too short to hold its posts.
func (r *Raster) needBytes(need int64) error {
	size, err := r.File.Size(need)
	if err == nil && size < need {
		return fmt.Errorf("%d by %d posts need at least %d bytes, and it has %d: %w", r.Cols, r.Rows, need, size, input.ErrCutShort)
	}
	return err
}

// assumeDegrees settles for WGS84 where no system is named and the coordinates could hardly be metres.
func (r *Raster) assumeDegrees(err error) error {
	if errors.As(err, new(crs.Missing)) && r.Step.X < 0.1 && crs.Holds(r.CRS, r.Origin) {
		r.Note = "it names no coordinate system, and is taken as degrees on WGS84"
		return nil
	}
	return r.convert(err)
}

// convert adds to an error, if any, the command that rewrites the file in a form that Opfor reads.
func (r *Raster) convert(err error) error {
	if err == nil {
		return nil
	}
	return r.Advise(err, fmt.Sprintf("-t_srs EPSG:%d -r bilinear", crs.EPSG(r.CRS)))
}

// Advise adds to an error the gdalwarp command with the options that cure it.
func (r *Raster) Advise(err error, options string) error {
	return crs.Advise(err, "gdalwarp", fmt.Sprintf("%s -ot Float32 -dstnodata -32767 -co COMPRESS=DEFLATE %s %s",
		options, r.File.GDALArgument(), input.Quote(r.File.Stem()+"-wgs84.tif")))
}
