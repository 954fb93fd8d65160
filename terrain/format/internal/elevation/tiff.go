package elevation

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"
)

// TIFF tags.
const (
	tagWidth        = 256
	tagHeight       = 257
	tagBits         = 258
	tagCompression  = 259
	tagPhotometric  = 262
	tagStripOffsets = 273
	tagBands        = 277
	tagRowsPerStrip = 278
	tagStripSizes   = 279
	tagPlanar       = 284
	tagPredictor    = 317
	tagTileWidth    = 322
	tagTileHeight   = 323
	tagTileOffsets  = 324
	tagTileSizes    = 325
	tagSampleFormat = 339
	tagPixelScale   = 33550
	tagTiePoints    = 33922
	tagTransform    = 34264
	tagGeoKeys      = 34735
	tagGeoDoubles   = 34736
	tagGDALMetadata = 42112
	tagGDALNoData   = 42113
)

// TIFF field types.
const (
	typeText   = 2
	typeShort  = 3
	typeLong   = 4
	typeDouble = 12
	typeLong8  = 16
)

var typeSizes = map[uint16]uint64{typeText: 1, typeShort: 2, typeLong: 4, typeDouble: 8, typeLong8: 8}

// maxDirectory is the most bytes of tags that a file may have: enough for some millions of tiles.
const maxDirectory = 64 << 20

var errDamagedTIFF = errors.New("its TIFF header is damaged")

// directory is the tags of a TIFF file's first image. Later images are overviews or masks.
type directory struct {
	order   binary.ByteOrder
	numbers map[uint16][]float64
	texts   map[uint16]string
}

func (d directory) number(tag uint16, otherwise float64) float64 {
	if values := d.numbers[tag]; len(values) > 0 {
		return values[0]
	}
	return otherwise
}

// unsigned decodes an integer as wide as the bytes.
func (d directory) unsigned(b []byte) uint64 {
	switch len(b) {
	case 2:
		return uint64(d.order.Uint16(b))
	case 4:
		return uint64(d.order.Uint32(b))
	}
	return d.order.Uint64(b)
}

func readDirectory(file *io.SectionReader) (directory, error) {
	d := directory{order: binary.LittleEndian, numbers: map[uint16][]float64{}, texts: map[uint16]string{}}
	budget := uint64(maxDirectory)
	read := func(offset, count, size uint64) ([]byte, error) {
		if count > budget/size {
			return nil, errDamagedTIFF
		}
		if offset > uint64(file.Size()) || count*size > uint64(file.Size())-offset {
			return nil, io.ErrUnexpectedEOF
		}
		budget -= count * size
		b := make([]byte, count*size)
		_, err := io.ReadFull(io.NewSectionReader(file, int64(offset), int64(len(b))), b)
		return b, err
	}
	header, err := read(0, 16, 1)
	if err != nil {
		return d, err
	}
	if header[0] == 'M' {
		d.order = binary.BigEndian
	}
	// BigTIFF is TIFF with wider counts and offsets.
	word, countSize := uint64(4), uint64(2)
	if d.order.Uint16(header[2:]) == 43 {
		word, countSize = 8, 8
	}
	start, entrySize := d.unsigned(header[word:2*word]), 4+2*word
	count, err := read(start, 1, countSize)
	if err != nil {
		return d, err
	}
	entries, err := read(start+countSize, d.unsigned(count), entrySize)
	if err != nil {
		return d, err
	}
	for ; len(entries) > 0; entries = entries[entrySize:] {
		tag, kind := d.order.Uint16(entries), d.order.Uint16(entries[2:])
		count, value, size := d.unsigned(entries[4:4+word]), entries[4+word:entrySize], typeSizes[kind]
		if size == 0 {
			continue // no tag that matters here has another type
		}
		if count > word/size {
			if value, err = read(d.unsigned(value), count, size); err != nil {
				return d, err
			}
		}
		d.add(tag, kind, value[:count*size])
	}
	return d, nil
}

func (d directory) add(tag, kind uint16, value []byte) {
	if kind == typeText {
		d.texts[tag] = strings.Trim(string(value), "\x00 ")
		return
	}
	size := int(typeSizes[kind])
	numbers := make([]float64, len(value)/size)
	for i := range numbers {
		bits := d.unsigned(value[i*size:][:size])
		numbers[i] = float64(bits)
		if kind == typeDouble {
			numbers[i] = math.Float64frombits(bits)
		}
	}
	d.numbers[tag] = numbers
}
