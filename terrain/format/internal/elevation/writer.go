package elevation

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/klauspost/compress/zlib"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/crs"
)

// EncodeGeoTIFF returns a grid's own posts as a GeoTIFF of the plainest kind, for other people's software: 32-bit floats in
// deflated strips, with no predictor.
func EncodeGeoTIFF(g terrain.Grid) []byte {
	const stripBytes = 256 << 10
	file := bytes.NewBuffer(append(make([]byte, 0, stripBytes), "II*\x00\x00\x00\x00\x00"...))
	rowsPerStrip := max(stripBytes/(4*g.Cols), 1)
	var offsets, sizes []uint32
	var strip []byte
	deflater := zlib.NewWriter(file)
	for top := g.Rows; top > 0; top -= rowsPerStrip {
		strip = strip[:0]
		for y := top - 1; y >= max(top-rowsPerStrip, 0); y-- {
			for _, height := range g.Heights[y*g.Cols:][:g.Cols] {
				strip = le.AppendUint32(strip, math.Float32bits(height))
			}
		}
		start := file.Len()
		deflater.Reset(file)
		_, _ = deflater.Write(strip) // writing to memory cannot fail
		deflater.Close()
		offsets, sizes = append(offsets, uint32(start)), append(sizes, uint32(file.Len()-start))
	}

	model, system := uint16(modelProjected), uint16(keyProjected)
	if g.CRS.Zone == 0 {
		model, system = modelGeographic, keyGeographic
	}
	w := directoryWriter{file: file.Bytes()}
	w.add(tagWidth, typeLong, uint32(g.Cols))
	w.add(tagHeight, typeLong, uint32(g.Rows))
	w.add(tagBits, typeShort, uint16(32))
	w.add(tagCompression, typeShort, uint16(deflated))
	w.add(tagPhotometric, typeShort, uint16(1))
	w.add(tagStripOffsets, typeLong, offsets)
	w.add(tagBands, typeShort, uint16(1))
	w.add(tagRowsPerStrip, typeLong, uint32(rowsPerStrip))
	w.add(tagStripSizes, typeLong, sizes)
	w.add(tagSampleFormat, typeShort, uint16(floatSamples))
	w.add(tagPixelScale, typeDouble, []float64{g.Step.X, g.Step.Y, 0})
	w.add(tagTiePoints, typeDouble, []float64{0, 0, 0, g.Origin.X - g.Step.X/2, g.Origin.Y + (float64(g.Rows)-0.5)*g.Step.Y, 0})
	w.add(tagGeoKeys, typeShort, []uint16{
		1, 1, 0, 3, // the version, and the number of keys
		keyModel, 0, 1, model,
		keyRasterType, 0, 1, pixelIsArea,
		system, 0, 1, uint16(crs.EPSG(g.CRS)),
	})
	return w.finish()
}

// directoryWriter ends a TIFF file with its tags, which must be added in order of number.
type directoryWriter struct {
	file, entries []byte
	count         uint16
}

func (w *directoryWriter) add(tag, kind uint16, numbers any) {
	value, _ := binary.Append(nil, le, numbers) // numbers of a fixed size cannot fail
	w.count++
	w.entries = le.AppendUint16(le.AppendUint16(w.entries, tag), kind)
	w.entries = le.AppendUint32(w.entries, uint32(len(value))/uint32(typeSizes[kind]))
	if len(value) > 4 {
		value = le.AppendUint32(nil, w.place(value))
	}
	w.entries = append(w.entries, append(value, 0, 0)[:4]...)
}

// place appends data at an even offset, and returns that.
func (w *directoryWriter) place(data []byte) uint32 {
	w.file = append(append(w.file, make([]byte, len(w.file)%2)...), data...)
	return uint32(len(w.file) - len(data))
}

func (w *directoryWriter) finish() []byte {
	const noNextImage = 0
	start := w.place(le.AppendUint32(append(le.AppendUint16(nil, w.count), w.entries...), noNextImage))
	le.PutUint32(w.file[4:], start)
	return w.file
}
