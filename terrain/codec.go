package terrain

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
	"github.com/paulmach/orb"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// Stored ground is the magic word, a byte of version, and then a storedGround as CBOR under zstd. Recordings hold it, so
// the stored types must never change without a new version.
const (
	magic         = "OPFORGROUND"
	formatVersion = 1
	maxStored     = 4 << 30 // bytes, unpacked
)

type storedGround struct {
	_        struct{} `cbor:",toarray"`
	Origin   [2]float64
	Bounds   [4]float64
	Grids    []storedGrid
	Features []storedFeature
	Points   []byte // of all features in turn: signed varints, each longitude and latitude less the last, in snapped units
}

type storedGrid struct {
	_            struct{} `cbor:",toarray"`
	Name         string
	Zone         int
	South        bool
	Origin, Step [2]float64
	Cols, Rows   int
	PerMetre     float32 // heights times this are whole numbers; 0 if they are stored as their bits
	Heights      []byte  // signed varints: each less its prediction
}

type storedFeature struct {
	_                    struct{} `cbor:",toarray"`
	Kind, Class          uint8
	Bridge, Tunnel, Ford bool
	Name                 string
	Width, Height        float64
	Parts                []storedPart
}

type storedPart struct {
	_      struct{} `cbor:",toarray"`
	Filled bool
	Points []int // in each line
}

// MarshalBinary returns the ground in a compact form, from which Unmarshal builds a terrain that gives the same answers.
func (t *Terrain) MarshalBinary() ([]byte, error) {
	s := t.source
	stored := storedGround{
		Origin: [2]float64{s.Origin.Lat, s.Origin.Lon},
		Bounds: [4]float64{t.bounds.Min.X, t.bounds.Min.Y, t.bounds.Max.X, t.bounds.Max.Y},
	}
	for i := range s.Grids {
		stored.Grids = append(stored.Grids, storeGrid(&s.Grids[i]))
	}
	stored.storeFeatures(s.Features)
	plain, err := cbor.Marshal(stored)
	if err != nil {
		return nil, err
	}
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true))
	if err != nil {
		return nil, err
	}
	return packer.EncodeAll(plain, append([]byte(magic), formatVersion)), nil
}

// Unmarshal builds the terrain that MarshalBinary stored.
func Unmarshal(data []byte) (*Terrain, error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(data) == 0 {
		return nil, errors.New("not stored ground")
	}
	if data[0] != formatVersion {
		return nil, fmt.Errorf("the ground is stored in format %d, and this release reads %d; use a newer release", data[0], formatVersion)
	}
	source, err := restore(data[1:])
	if err != nil {
		return nil, fmt.Errorf("the stored ground is damaged: %w", err)
	}
	return New(source)
}

func restore(packed []byte) (Source, error) {
	unpacker, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxStored))
	if err != nil {
		return Source{}, err
	}
	defer unpacker.Close()
	plain, err := unpacker.DecodeAll(packed, nil)
	if err != nil {
		return Source{}, err
	}
	decoder, err := cbor.DecOptions{MaxArrayElements: math.MaxInt32, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	if err != nil {
		return Source{}, err
	}
	var stored storedGround
	if err := decoder.Unmarshal(plain, &stored); err != nil {
		return Source{}, err
	}
	source := Source{
		Origin: geo.LatLon{Lat: stored.Origin[0], Lon: stored.Origin[1]},
		Bounds: r2.NewBox(stored.Bounds[0], stored.Bounds[1], stored.Bounds[2], stored.Bounds[3]),
		Grids:  make([]Grid, len(stored.Grids)),
	}
	for i := range stored.Grids {
		if source.Grids[i], err = stored.Grids[i].restore(); err != nil {
			return Source{}, err
		}
	}
	source.Features, err = stored.restoreFeatures()
	return source, err
}

// varints reads numbers until they run out.
type varints struct {
	rest  []byte
	short bool
}

var errShort = errors.New("it holds fewer numbers than it claims")

func (v *varints) next() int64 {
	x, n := binary.Varint(v.rest)
	if n <= 0 {
		v.short = true
		return 0
	}
	v.rest = v.rest[n:]
	return x
}

// wholeScale returns the least power of two, up to 256, that makes every height a whole number; or else 0.
func wholeScale(heights []float32) float32 {
	scale := float32(1)
	for _, h := range heights {
		for h*scale != float32(int32(h*scale)) {
			if scale *= 2; scale > 256 {
				return 0
			}
		}
	}
	return scale
}

// A height is predicted by the plane through its neighbours to the west, south and south-west. So what is stored is the change,
// along a row, in the rise from the row before.
func storeGrid(g *Grid) storedGrid {
	s := storedGrid{
		Name: g.Name, Zone: g.CRS.Zone, South: g.CRS.South, Cols: g.Cols, Rows: g.Rows,
		Origin: [2]float64{g.Origin.X, g.Origin.Y}, Step: [2]float64{g.Step.X, g.Step.Y},
		PerMetre: wholeScale(g.Heights), Heights: make([]byte, 0, len(g.Heights)*9/8),
	}
	south := make([]int64, g.Cols)
	for row := range g.Rows {
		var rise int64
		for col, h := range g.Heights[row*g.Cols:][:g.Cols] {
			value := int64(h * s.PerMetre)
			if s.PerMetre == 0 {
				value = int64(math.Float32bits(h))
			}
			s.Heights = binary.AppendVarint(s.Heights, value-south[col]-rise)
			rise, south[col] = value-south[col], value
		}
	}
	return s
}

func (s *storedGrid) restore() (Grid, error) {
	if s.Cols < 1 || s.Rows < 1 || s.Rows > len(s.Heights)/s.Cols {
		return Grid{}, errShort
	}
	g := Grid{
		Name: s.Name, CRS: geo.CRS{Zone: s.Zone, South: s.South}, Cols: s.Cols, Rows: s.Rows,
		Origin: r2.Vec{X: s.Origin[0], Y: s.Origin[1]}, Step: r2.Vec{X: s.Step[0], Y: s.Step[1]},
		Heights: make([]float32, 0, s.Cols*s.Rows),
	}
	in, values := varints{rest: s.Heights}, make([]int64, g.Cols)
	for range g.Rows {
		var rise int64
		for col := range values {
			rise += in.next()
			values[col] += rise
			if s.PerMetre == 0 {
				g.Heights = append(g.Heights, math.Float32frombits(uint32(values[col])))
			} else {
				g.Heights = append(g.Heights, float32(values[col])/s.PerMetre)
			}
		}
	}
	if in.short {
		return Grid{}, errShort
	}
	return g, nil
}

func (s *storedGround) storeFeatures(features []Feature) {
	var lon, lat int64
	for _, f := range features {
		stored := storedFeature{
			Kind: uint8(f.Kind), Class: uint8(f.Class), Bridge: f.Bridge, Tunnel: f.Tunnel, Ford: f.Ford,
			Name: f.Name, Width: f.Width, Height: f.Height,
		}
		for _, p := range partsOf(f.Geometry) {
			part := storedPart{Filled: p.filled}
			for _, line := range p.lines {
				part.Points = append(part.Points, len(line))
				for _, q := range line {
					s.Points = binary.AppendVarint(binary.AppendVarint(s.Points, snap(q.Lon())-lon), snap(q.Lat())-lat)
					lon, lat = snap(q.Lon()), snap(q.Lat())
				}
			}
			stored.Parts = append(stored.Parts, part)
		}
		s.Features = append(s.Features, stored)
	}
}

func (s *storedGround) restoreFeatures() ([]Feature, error) {
	var features []Feature
	var lon, lat int64
	in := varints{rest: s.Points}
	for _, f := range s.Features {
		var parts orb.Collection
		for _, p := range f.Parts {
			var lines orb.Polygon
			for _, n := range p.Points {
				if n < 0 || n > len(in.rest) {
					return nil, errShort
				}
				line := make(orb.Ring, n)
				for i := range line {
					lon, lat = lon+in.next(), lat+in.next()
					line[i] = orb.Point{float64(lon) / perDegree, float64(lat) / perDegree}
				}
				lines = append(lines, line)
			}
			if in.short || len(lines) == 0 {
				return nil, errShort
			}
			parts = append(parts, part{p.Filled, lines}.geometry())
		}
		feature := Feature{Kind(f.Kind), RoadClass(f.Class), f.Bridge, f.Tunnel, f.Ford, f.Name, f.Width, f.Height, parts}
		if len(parts) == 1 {
			feature.Geometry = parts[0]
		}
		features = append(features, feature)
	}
	return features, nil
}

func (p part) geometry() orb.Geometry {
	switch {
	case p.filled:
		return orb.Polygon(p.lines)
	case len(p.lines[0]) == 1:
		return p.lines[0][0]
	}
	return orb.LineString(p.lines[0])
}
