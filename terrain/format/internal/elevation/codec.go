package elevation

import (
	"bufio"
	"bytes"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/tiff/lzw"
)

// Values of the compression tag.
const (
	uncompressed = 1
	lzwCoded     = 5
	deflated     = 8
	packBits     = 32773
	oldDeflated  = 32946
	zstdCoded    = 50000
)

// An unpacker opens one compressed block after another.
type unpacker func(block io.Reader) (io.Reader, error)

// A codec makes an unpacker for one goroutine.
type codec func() unpacker

// checksummed marks a block that is verified when it is read to its end.
type checksummed struct{ io.Reader }

var codecs = map[int]codec{
	uncompressed: simply(func(r io.Reader) io.Reader { return r }),
	lzwCoded:     simply(func(r io.Reader) io.Reader { return lzw.NewReader(r, lzw.MSB, 8) }),
	packBits:     simply(func(r io.Reader) io.Reader { return &packBitsReader{packed: bufio.NewReader(r)} }),
	deflated:     newInflater,
	oldDeflated:  newInflater,
	zstdCoded:    newZstdUnpacker,
}

var foreignCodecs = map[int]string{6: "JPEG", 7: "JPEG", 34712: "JPEG 2000", 34887: "LERC", 34925: "LZMA", 50001: "WebP", 50002: "JPEG XL"}

func simply(open func(io.Reader) io.Reader) codec {
	return func() unpacker { return func(block io.Reader) (io.Reader, error) { return open(block), nil } }
}

// newInflater keeps one decoder for all blocks, as a file may have a strip for every row.
func newInflater() unpacker {
	var inflater io.Reader
	return func(block io.Reader) (_ io.Reader, err error) {
		if used, ok := inflater.(zlib.Resetter); ok {
			err = used.Reset(block, nil)
		} else {
			inflater, err = zlib.NewReader(block)
		}
		return checksummed{inflater}, err
	}
}

func newZstdUnpacker() unpacker {
	// With a concurrency of one the decoder starts no goroutine, and so needs no closing.
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	return func(block io.Reader) (io.Reader, error) {
		if err != nil {
			return nil, err
		}
		return checksummed{decoder}, decoder.Reset(block)
	}
}

// packBitsReader expands runs: a count n is followed by n+1 bytes or, if negative, by one byte to repeat 1-n times.
type packBitsReader struct {
	packed *bufio.Reader
	run    bytes.Buffer
}

func (p *packBitsReader) Read(out []byte) (int, error) {
	for p.run.Len() == 0 {
		header, err := p.packed.ReadByte()
		switch n := int(int8(header)); {
		case err != nil, n == -128:
		case n >= 0:
			_, err = io.CopyN(&p.run, p.packed, int64(n+1))
		default:
			var b byte
			b, err = p.packed.ReadByte()
			for range 1 - n {
				p.run.WriteByte(b)
			}
		}
		if err != nil {
			return 0, err
		}
	}
	return p.run.Read(out)
}
