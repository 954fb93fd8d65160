package feature

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/klauspost/compress/zlib"
	"github.com/paulmach/orb"
	"google.golang.org/protobuf/encoding/protowire"
)

// The format's own limits, in bytes.
const maxBlobHeader, maxBlob = 64 << 10, 32 << 20

var errDamagedPBF = errors.New("it is damaged; copy or download it again")

// pbf decodes OpenStreetMap's protocol buffers, whose field numbers are those of fileformat.proto and osmformat.proto. The
// osmpbf package is not used because it needs libz whenever cgo is on, and panics in its own goroutines on a bad string index.
type pbf struct {
	osmVisitor
	err error // the first

	// Of the current block.
	strings              []string
	granularity          int64 // nanodegrees
	latOffset, lonOffset int64

	// Buffers, used again for each element.
	tags                   tags
	keys, values, ids, aux []int64
	members                []member
}

// field is one of a message's fields, which has a number or bytes.
type field struct {
	number uint64
	bytes  []byte
}

func (f field) signed() int64 { return protowire.DecodeZigZag(f.number) }

func (p *pbf) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *pbf) fields(rest []byte) iter.Seq2[protowire.Number, field] {
	return func(yield func(protowire.Number, field) bool) {
		for len(rest) > 0 && p.err == nil {
			number, kind, size := protowire.ConsumeTag(rest)
			var f field
			if size > 0 {
				switch rest = rest[size:]; kind {
				case protowire.VarintType:
					f.number, size = protowire.ConsumeVarint(rest)
				case protowire.BytesType:
					f.bytes, size = protowire.ConsumeBytes(rest)
				default:
					size = protowire.ConsumeFieldValue(number, kind, rest)
				}
			}
			if size < 0 {
				p.fail(errDamagedPBF)
				return
			}
			if rest = rest[size:]; !yield(number, f) {
				return
			}
		}
	}
}

// numbers decodes a packed list into a buffer.
func (p *pbf) numbers(buffer []int64, packed []byte) []int64 {
	for buffer = buffer[:0]; len(packed) > 0; {
		number, size := protowire.ConsumeVarint(packed)
		if size < 0 {
			p.fail(errDamagedPBF)
			break
		}
		buffer, packed = append(buffer, int64(number)), packed[size:]
	}
	return buffer
}

// sums decodes a packed list of signed differences.
func (p *pbf) sums(buffer []int64, packed []byte) []int64 {
	buffer = p.numbers(buffer, packed)
	var sum int64
	for i, difference := range buffer {
		sum += protowire.DecodeZigZag(uint64(difference))
		buffer[i] = sum
	}
	return buffer
}

func (p *pbf) text(index int64) string {
	if index < 0 || index >= int64(len(p.strings)) {
		p.fail(errDamagedPBF)
		return ""
	}
	return p.strings[index]
}

func scanPBF(r io.Reader, v osmVisitor) error {
	p := &pbf{osmVisitor: v, tags: tags{}}
	var stored, unpacked bytes.Buffer
	read := func(size, limit uint64) []byte {
		stored.Reset()
		if size > limit {
			p.fail(errDamagedPBF)
		} else if _, err := io.CopyN(&stored, r, int64(size)); err != nil {
			p.fail(err)
		}
		return stored.Bytes()
	}
	for p.err == nil {
		var headerSize uint32
		if err := binary.Read(r, binary.BigEndian, &headerSize); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		header := p.message(read(uint64(headerSize), maxBlobHeader))
		kind := string(header[1].bytes)
		switch block := p.unpack(read(header[3].number, maxBlob), &unpacked); kind {
		case "OSMHeader":
			p.header(block)
		case "OSMData":
			p.block(block)
		case "":
			p.fail(errDamagedPBF) // such as the zeros at the end of an unfinished download
		}
	}
	return p.err
}

func (p *pbf) unpack(blob []byte, buffer *bytes.Buffer) []byte {
	for number, f := range p.fields(blob) {
		switch number {
		case 1:
			return f.bytes
		case 3:
			buffer.Reset()
			r, err := zlib.NewReader(bytes.NewReader(f.bytes))
			if err == nil {
				_, err = buffer.ReadFrom(io.LimitReader(r, maxBlob+1))
			}
			if err != nil || buffer.Len() > maxBlob {
				p.fail(errDamagedPBF)
			}
			return buffer.Bytes()
		case 4, 5, 6, 7:
			p.fail(errors.New(`it is not compressed with zlib, as PBF usually is; rewrite it with "osmium cat"`))
		}
	}
	return nil
}

func (p *pbf) header(encoded []byte) {
	for number, f := range p.fields(encoded) {
		switch need := string(f.bytes); {
		case number == 1 && p.bounds != nil:
			box := p.message(f.bytes)
			edge := func(number int) float64 { return float64(box[number].signed()) / 1e9 }
			p.bounds(orb.Bound{Min: orb.Point{edge(1), edge(4)}, Max: orb.Point{edge(2), edge(3)}})
		case number == 4 && need != "OsmSchema-V0.6" && need != "DenseNodes":
			p.fail(fmt.Errorf("it needs a reader of %.40q; use a plain extract, without history", need))
		}
	}
}

func (p *pbf) block(encoded []byte) {
	p.strings, p.granularity, p.latOffset, p.lonOffset = p.strings[:0], 100, 0, 0
	var groups [][]byte
	for number, f := range p.fields(encoded) {
		switch number {
		case 1:
			for _, text := range p.fields(f.bytes) {
				p.strings = append(p.strings, string(text.bytes))
			}
		case 2:
			groups = append(groups, f.bytes)
		case 17:
			p.granularity = int64(f.number)
		case 19:
			p.latOffset = int64(f.number)
		case 20:
			p.lonOffset = int64(f.number)
		}
	}
	for _, group := range groups {
		for number, f := range p.fields(group) {
			switch {
			case number == 1 && p.node != nil:
				own := p.element(f.bytes)
				p.visitNode(own[1].signed(), own[8].signed(), own[9].signed())
			case number == 2 && p.node != nil:
				p.denseNodes(f.bytes)
			case number == 3 && p.way != nil:
				own := p.element(f.bytes)
				p.ids = p.sums(p.ids, own[8].bytes)
				p.way(int64(own[1].number), p.ids, p.tags)
			case number == 4 && p.relation != nil:
				p.visitRelation(p.element(f.bytes))
			}
		}
	}
}

// message is a message's fields by number.
type message [11]field

func (p *pbf) message(encoded []byte) (m message) {
	for number, f := range p.fields(encoded) {
		if int(number) < len(m) {
			m[number] = f
		}
	}
	return m
}

// element decodes a node, way or relation, and sets the tags.
func (p *pbf) element(encoded []byte) message {
	m := p.message(encoded)
	p.keys, p.values = p.numbers(p.keys, m[2].bytes), p.numbers(p.values, m[3].bytes)
	clear(p.tags)
	for i := range min(len(p.keys), len(p.values)) {
		p.tags[p.text(p.keys[i])] = p.text(p.values[i])
	}
	return m
}

func (p *pbf) visitNode(id, lat, lon int64) {
	const nanodegrees = 1e9 / osmUnits
	p.fail(p.node(node{id, int32((p.lonOffset + p.granularity*lon) / nanodegrees), int32((p.latOffset + p.granularity*lat) / nanodegrees)}, p.tags))
}

func (p *pbf) denseNodes(encoded []byte) {
	m := p.message(encoded)
	p.ids, p.values, p.aux = p.sums(p.ids, m[1].bytes), p.sums(p.values, m[8].bytes), p.sums(p.aux, m[9].bytes)
	p.keys = p.numbers(p.keys, m[10].bytes)
	lats, lons, pairs := p.values, p.aux, p.keys
	if len(lats) != len(p.ids) || len(lons) != len(p.ids) {
		p.fail(errDamagedPBF)
		return
	}
	for i, id := range p.ids {
		// Each node's keys and values end in a zero.
		clear(p.tags)
		for ; len(pairs) >= 2 && pairs[0] != 0; pairs = pairs[2:] {
			p.tags[p.text(pairs[0])] = p.text(pairs[1])
		}
		pairs = pairs[min(1, len(pairs)):]
		p.visitNode(id, lats[i], lons[i])
	}
}

func (p *pbf) visitRelation(m message) {
	const wayMember = 1
	p.keys, p.ids, p.aux = p.numbers(p.keys, m[8].bytes), p.sums(p.ids, m[9].bytes), p.numbers(p.aux, m[10].bytes)
	roles, kinds := p.keys, p.aux
	p.members = p.members[:0]
	for i := range min(len(roles), len(p.ids), len(kinds)) {
		if kinds[i] == wayMember {
			p.members = append(p.members, member{p.ids[i], p.text(roles[i]) == "inner"})
		}
	}
	p.relation(p.members, p.tags)
}
