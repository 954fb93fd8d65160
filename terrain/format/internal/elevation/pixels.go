package elevation

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"

	"github.com/opfor/opfor/terrain/format/internal/input"
)

// Values of the predictor and sample format tags.
const (
	noPredictor, horizontalPredictor, floatPredictor = 1, 2, 3
	unsignedSamples, signedSamples, floatSamples     = 1, 2, 3
)

// pixels is how a TIFF file stores its first band: in blocks, which are tiles or strips, from the north-west.
type pixels struct {
	meaning
	cols, rows     int
	block          image.Point // a block's size, in posts
	offsets, sizes []float64   // of each block in the file
	codec          codec
	predictor      int
	bigEndian      bool
	sampleSize     int // bytes
	samplesPerPost int
	sample         func([]byte) float64 // decodes one, least significant byte first
}

var le = binary.LittleEndian

// sampleTypes has a decoder for each sample format and width in bits.
var sampleTypes = map[[2]float64]func([]byte) float64{
	{unsignedSamples, 8}:  func(b []byte) float64 { return float64(b[0]) },
	{unsignedSamples, 16}: func(b []byte) float64 { return float64(le.Uint16(b)) },
	{unsignedSamples, 32}: func(b []byte) float64 { return float64(le.Uint32(b)) },
	{signedSamples, 8}:    func(b []byte) float64 { return float64(int8(b[0])) },
	{signedSamples, 16}:   func(b []byte) float64 { return float64(int16(le.Uint16(b))) },
	{signedSamples, 32}:   func(b []byte) float64 { return float64(int32(le.Uint32(b))) },
	{signedSamples, 64}:   func(b []byte) float64 { return float64(int64(le.Uint64(b))) },
	{floatSamples, 32}:    func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) },
	{floatSamples, 64}:    func(b []byte) float64 { return math.Float64frombits(le.Uint64(b)) },
}

func (r *Raster) newPixels(d directory, fileSize int64) (*pixels, error) {
	bits, compression := d.number(tagBits, 1), int(d.number(tagCompression, uncompressed))
	p := &pixels{
		cols: r.Cols, rows: r.Rows,
		block:   image.Pt(r.Cols, int(min(d.number(tagRowsPerStrip, MaxSide), float64(r.Rows)))),
		offsets: d.numbers[tagStripOffsets], sizes: d.numbers[tagStripSizes],
		codec: codecs[compression], predictor: int(d.number(tagPredictor, noPredictor)),
		bigEndian: d.order == binary.BigEndian, sampleSize: int(bits / 8), samplesPerPost: int(d.number(tagBands, 1)),
		sample: sampleTypes[[2]float64{d.number(tagSampleFormat, unsignedSamples), bits}],
	}
	if offsets, tiled := d.numbers[tagTileOffsets]; tiled {
		p.block = image.Pt(int(d.number(tagTileWidth, 0)), int(d.number(tagTileHeight, 0)))
		p.offsets, p.sizes = offsets, d.numbers[tagTileSizes]
	}
	if d.number(tagPlanar, 1) != 1 {
		p.samplesPerPost = 1 // the first band's blocks come first
	}
	if compression == uncompressed || compression == packBits {
		p.predictor = noPredictor // these ignore the tag
	}
	switch {
	case p.codec == nil:
		name := cmp.Or(foreignCodecs[compression], fmt.Sprint("method ", compression))
		return nil, r.convert(fmt.Errorf("it is compressed with %s, and Opfor reads only LZW, deflate, PackBits and ZSTD", name))
	case p.sample == nil || p.samplesPerPost > 8:
		return nil, r.convert(fmt.Errorf("it has %d samples of %g bits for each post, of a type that Opfor does not read", p.samplesPerPost, bits))
	case min(p.block.X, p.block.Y, p.samplesPerPost, p.predictor) < 1 || max(p.block.X, p.block.Y) > MaxSide || p.predictor > floatPredictor:
		return nil, errDamagedTIFF
	}
	return p, p.checkBlocks(float64(fileSize))
}

// checkBlocks makes sure that the file has the blocks for the size that it claims.
func (p *pixels) checkBlocks(fileSize float64) error {
	count := p.across() * ((p.rows + p.block.Y - 1) / p.block.Y)
	if have := min(len(p.offsets), len(p.sizes)); have < count {
		return fmt.Errorf("it claims %d by %d posts, but lists %d of their %d blocks: %w", p.cols, p.rows, have, count, errDamagedTIFF)
	}
	for i, size := range p.sizes[:count] {
		// No codec here does better than this, even on a plain.
		const bestRatio = 40_000
		if end := p.offsets[i] + size; end > fileSize {
			return fmt.Errorf("it has %.0f bytes, and its heights run to %.0f or more: %w", fileSize, end, input.ErrCutShort)
		}
		if !(size >= 0 && p.offsets[i] >= 0) || size > 0 && size*bestRatio < float64(p.rowsIn(i/p.across())*p.block.X*p.sampleSize) {
			return fmt.Errorf("it claims %d by %d posts, which its %.0f bytes cannot hold: %w", p.cols, p.rows, fileSize, errDamagedTIFF)
		}
	}
	return nil
}

func (p *pixels) across() int { return (p.cols + p.block.X - 1) / p.block.X }

// rowsIn returns how many rows of the image lie in a row of blocks.
func (p *pixels) rowsIn(down int) int { return min(p.block.Y, p.rows-down*p.block.Y) }

// read fills a patch from the blocks that it touches. It works a row at a time, as one strip may be a whole file.
func (p *pixels) read(file *io.SectionReader, patch Patch) error {
	unpack := p.codec()
	line := make([]byte, p.block.X*p.samplesPerPost*p.sampleSize)
	spare := make([]byte, len(line))
	for down := (p.rows - patch.Max.Y) / p.block.Y; down*p.block.Y < p.rows-patch.Min.Y; down++ {
		for along := patch.Min.X / p.block.X; along*p.block.X < patch.Max.X; along++ {
			i := down*p.across() + along
			if p.sizes[i] == 0 {
				continue // a sparse file leaves out its voids
			}
			block, err := unpack(io.NewSectionReader(file, int64(p.offsets[i]), int64(p.sizes[i])))
			if err == nil {
				err = p.readBlock(block, along, down, patch, line, spare)
			}
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				err = errors.New("it ends early")
			}
			if err != nil {
				return fmt.Errorf("block %d of its heights is damaged (%w); copy the file again", i, err)
			}
		}
	}
	return nil
}

func (p *pixels) readBlock(block io.Reader, along, down int, patch Patch, line, spare []byte) error {
	west, postSize := along*p.block.X, p.samplesPerPost*p.sampleSize
	for i := range p.rowsIn(down) {
		if _, err := io.ReadFull(block, line); err != nil {
			return err
		}
		row := patch.Row(p.rows - 1 - down*p.block.Y - i)
		if row == nil {
			continue
		}
		samples := p.restore(line, spare)
		for x := max(west, patch.Min.X); x < min(west+p.block.X, patch.Max.X); x++ {
			row[x-patch.Min.X] = p.height(p.sample(samples[(x-west)*postSize:]))
		}
	}
	// Deflate and ZSTD test their checksums at the end, after any rows that pad a tile.
	if _, checked := block.(checksummed); checked {
		_, err := io.Copy(io.Discard, io.LimitReader(block, int64(p.block.Y)*int64(len(line))))
		return err
	}
	return nil
}

// restore undoes the predictor on a row, and returns its samples least significant byte first, in line or in spare.
func (p *pixels) restore(line, spare []byte) []byte {
	size := p.sampleSize
	if p.predictor == floatPredictor {
		// The row is differences between bytes, with every sample's most significant byte first, then every sample's next.
		for i := p.samplesPerPost; i < len(line); i++ {
			line[i] += line[i-p.samplesPerPost]
		}
		count := len(line) / size
		for plane := range size {
			for i, b := range line[plane*count:][:count] {
				spare[i*size+size-1-plane] = b
			}
		}
		return spare
	}
	if p.bigEndian {
		for sample := range slices.Chunk(line, size) {
			slices.Reverse(sample)
		}
	}
	if p.predictor == horizontalPredictor {
		back := p.samplesPerPost * size
		for start := back; start < len(line); start += size {
			var sum uint
			for i := start; i < start+size; i++ {
				sum = sum>>8 + uint(line[i]) + uint(line[i-back])
				line[i] = byte(sum)
			}
		}
	}
	return line
}
