package recording

import (
	"encoding/binary"
	"errors"
	"math"
	"sync"

	"github.com/klauspost/compress/zstd"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
)

// The kinds of chunk.
const (
	keyChunk        = "key"    // samples that start from nothing
	tracksChunk     = "tracks" // samples that carry on from the chunk before
	eventsChunk     = "events"
	inputsChunk     = "inputs"
	trafficChunk    = "traffic"
	checkpointChunk = "checkpoint"
	terrainChunk    = "terrain"
)

// partSize is the most of a terrain or checkpoint that goes into one row, in bytes: SQLite holds several copies of a row.
const partSize = 1 << 20

// chunk is a row of the chunks table, less its data. Whatever it holds past the last tick belongs to another history.
type chunk struct {
	id          int64 // 0 stands for rows that are lost
	kind        string
	first, last cgf.Tick
}

var errGarbled = errors.New("garbled data")

var (
	// One for the ticks, and one for the terrain or a checkpoint. Neither constructor fails with these options.
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(2),
			zstd.WithAllLitEntropyCompression(true), zstd.WithZeroFrames(true))
		return e
	})
	expander = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(4<<30))
		return d
	})
)

// addChunk stores data that is already compressed.
func (s *store) addChunk(attempt int, c chunk, packed []byte) {
	s.chunks++
	s.add("chunks", s.chunks, attempt, c.kind, c.first, c.last, packed)
}

// packed returns a chunk's data as it is stored.
func (r *Reader) packed(id int64) (data []byte, err error) {
	err = r.db.QueryRow("SELECT data FROM chunks WHERE id = ?", id).Scan(&data)
	return data, err
}

// expand joins the data of chunks and expands it. Its checksum has then been verified.
func (r *Reader) expand(ids ...int64) ([]byte, error) {
	var packed []byte
	for _, id := range ids {
		part, err := r.packed(id)
		if err != nil {
			return nil, err
		}
		packed = append(packed, part...)
	}
	if len(packed) == 0 {
		return nil, errGarbled
	}
	return expander().DecodeAll(packed, nil)
}

// stepsPerMetre sets the precision of stored positions.
const stepsPerMetre = 10

func steps(metres float64) int32 { return int32(math.Floor(metres*stepsPerMetre + 0.5)) }

func metres(steps int32) float64 { return float64(steps) / stepsPerMetre }

func appendUint[T ~uint8 | ~uint16 | ~uint32 | ~int](b []byte, v T) []byte {
	return binary.AppendUvarint(b, uint64(v))
}

func appendInt(b []byte, v int32) []byte { return binary.AppendVarint(b, int64(v)) }

func appendBytes[T string | []byte](b []byte, v T) []byte { return append(appendUint(b, len(v)), v...) }

// appendPosition writes a position as its difference from base, which then becomes that position.
func appendPosition(b []byte, p r3.Vec, base *[3]int32) []byte {
	for i, v := range [3]int32{steps(p.X), steps(p.Y), steps(p.Z)} {
		b, base[i] = appendInt(b, v-base[i]), v
	}
	return b
}

// cursor reads what the append functions wrote. Past the end, or in garbled data, it gives zeros and sets bad.
type cursor struct {
	data []byte
	bad  bool
}

func (c *cursor) more() bool { return len(c.data) > 0 }

func (c *cursor) fail() { c.data, c.bad = nil, true }

func (c *cursor) uint() uint64 {
	v, n := binary.Uvarint(c.data)
	if n <= 0 {
		c.fail()
		return 0
	}
	c.data = c.data[n:]
	return v
}

func (c *cursor) int64() int64 {
	v := c.uint()
	return int64(v>>1) ^ -int64(v&1)
}

func (c *cursor) int() int32 { return int32(c.int64()) }

// count reads a number of items that each take at least a byte.
func (c *cursor) count() int {
	n := c.uint()
	if n > uint64(len(c.data)) {
		c.fail()
		return 0
	}
	return int(n)
}

func (c *cursor) bytes() []byte {
	n := c.count()
	b := c.data[:n:n]
	c.data = c.data[n:]
	return b
}

func (c *cursor) position(base *[3]int32) r3.Vec {
	for i := range base {
		base[i] += c.int()
	}
	return r3.Vec{X: metres(base[0]), Y: metres(base[1]), Z: metres(base[2])}
}
