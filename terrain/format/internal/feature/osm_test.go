package feature

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/opfor/opfor/terrain"
)

// In these tests a node's ID gives its place: 1203 is at longitude 12, latitude 3.
func way(id int, tags string, nodes ...int) string {
	text := fmt.Sprintf(`<way id="%d">`, id)
	for _, n := range nodes {
		text += fmt.Sprintf(`<nd ref="%d"/>`, n)
	}
	return text + tagged(tags) + "</way>"
}

// multipolygon takes negative IDs for inner ways.
func multipolygon(tags string, ways ...int) string {
	text := `<relation id="1">`
	for _, id := range ways {
		text += fmt.Sprintf(`<member type="way" ref="%d" role="%s"/>`, max(id, -id), map[bool]string{true: "inner", false: "outer"}[id < 0])
	}
	return text + tagged(tags+" type=multipolygon") + "</relation>"
}

func tagged(tags string) (text string) {
	for tag := range strings.FieldsSeq(tags) {
		key, value, _ := strings.Cut(tag, "=")
		text += fmt.Sprintf(`<tag k="%s" v="%s"/>`, key, value)
	}
	return text
}

// lattice is the nodes from 0 to 20 degrees each way.
func lattice() (text string) {
	for i := range 21 * 21 {
		text += fmt.Sprintf(`<node id="%d" lon="%d" lat="%d"/>`, 100*(i/21)+i%21, i/21, i%21)
	}
	return text
}

func box(west, south, east, north float64) orb.Bound {
	return orb.Bound{Min: orb.Point{west, south}, Max: orb.Point{east, north}}
}

func extractXML(t *testing.T, area, near orb.Bound, elements ...string) *Layer {
	t.Helper()
	l, text := &Layer{area: area}, "<osm>"+strings.Join(elements, "")+"</osm>"
	if err := l.extract(near, func(v osmVisitor) error { return scanXML(strings.NewReader(text), v) }); err != nil {
		t.Fatal(err)
	}
	return l
}

func areaOf(features []terrain.Feature) (sum float64) {
	for _, f := range features {
		sum += planar.Area(f.Geometry)
	}
	return sum
}

func TestMultipolygonsAreAssembled(t *testing.T) {
	halves := way(1, "", 101, 901, 909) + way(2, "", 101, 109, 909) // of a square of 64, running against each other
	hole, islet := way(3, "", 303, 703, 707, 307, 303), way(4, "", 404, 604, 606, 406, 404)
	outline := way(5, "natural=water", 101, 901, 909, 109, 101)
	for name, c := range map[string]struct {
		text string
		area float64
	}{
		"ways in any direction":    {halves + multipolygon("natural=water", 2, 1), 64},
		"a pond on an island":      {halves + hole + islet + multipolygon("natural=water", 4, -3, 1, 2), 64 - 16 + 4},
		"tags on the outline":      {outline + hole + multipolygon("", 5, -3), 48},
		"tags on both":             {outline + hole + multipolygon("natural=water", 5, -3), 48},
		"a park around a lake":     {outline + hole + multipolygon("leisure=park", 5, -3), 64},
		"sides outside the file":   {way(6, "", 101, 501) + way(7, "", 109, 509) + way(8, "", 601, 901, 909, 609) + multipolygon("natural=water", 6, 7, 8, 99), 64},
		"an outline left unclosed": {way(9, "natural=water", 101, 901, 909), 0},
	} {
		if got := areaOf(extractXML(t, World, World, lattice(), c.text).Features); got != c.area {
			t.Errorf("%s: got an area of %g, want %g", name, got, c.area)
		}
	}
}

func TestRoadIsPartedWhereItsNodesAreMissing(t *testing.T) {
	got := extractXML(t, World, World, lattice(), way(1, "highway=track", 101, 201, 9999, 401, 501), `<way id="2" action="delete"><nd ref="101"/><nd ref="202"/>`+tagged("highway=track")+"</way>")
	want := []terrain.Feature{{Class: terrain.Track, Geometry: orb.LineString{{1, 1}, {2, 1}}}, {Class: terrain.Track, Geometry: orb.LineString{{4, 1}, {5, 1}}}}
	if diff := cmp.Diff(want, got.Features); diff != "" {
		t.Error(diff)
	}
}

func TestLargeFileGivesWhatASmallOneWould(t *testing.T) {
	area := box(9.5, 9.5, 11.5, 11.5)
	ways := way(1, "highway=primary", 110, 1010, 2010) + way(2, "highway=primary", 101, 202) + way(3, "", 101, 1901, 1919) + way(4, "", 101, 119, 1919) +
		way(5, "building=yes", 1111, 1511, 1515, 1111) + multipolygon("landuse=forest", 3, 4)
	want := extractXML(t, area, World, lattice(), ways).Features
	if len(want) != 3 {
		t.Fatalf("got %v, want a road, a building and the wood around them", want)
	}
	for name, text := range map[string]string{
		"nodes first":      lattice() + ways,
		"ways first":       ways + lattice(),
		"nodes both sides": `<node id="7777" lat="-5" lon="-5"/>` + ways + lattice(),
	} {
		if diff := cmp.Diff(want, extractXML(t, area, area, text).Features); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestSeaLiesToTheRightOfTheCoastline(t *testing.T) {
	coast := func(id int, nodes ...int) string { return way(id, "natural=coastline", nodes...) }
	island := coast(9, 1208, 1408, 1410, 1210, 1208)
	for name, c := range map[string]struct {
		text      string
		low       bool
		area      float64 // of the 100 in the box
		wet       orb.Point
		looseEnds int
	}{
		"going north":           {text: coast(2, 810, 820) + coast(1, 800, 810), area: 70, wet: orb.Point{14, 10}},
		"going south":           {text: coast(1, 820, 800), area: 30, wet: orb.Point{6, 10}},
		"in two extracts":       {text: coast(1, 820, 800) + coast(2, 820, 800), area: 30, wet: orb.Point{6, 10}},
		"with an island":        {text: coast(1, 800, 820) + island, area: 66, wet: orb.Point{11, 9}},
		"an island alone":       {text: island, area: 96, wet: orb.Point{6, 6}},
		"an island on the edge": {text: coast(1, 1308, 1708, 1710, 1310, 1308), area: 96, wet: orb.Point{6, 6}},
		"a strait":              {text: coast(1, 800, 820) + coast(2, 1020, 1000), area: 20, wet: orb.Point{9, 10}},
		"an isthmus":            {text: coast(1, 820, 800) + coast(2, 1000, 1020), area: 80, wet: orb.Point{6, 10}},
		"a bay":                 {text: coast(1, 1800, 1808, 1008, 1010, 1810, 1820), area: 10, wet: orb.Point{12, 9}},
		"an inland sea":         {text: coast(1, 808, 810, 1010, 1008, 808), area: 4, wet: orb.Point{9, 9}},
		"far inland":            {text: coast(1, 1800, 1820)},
		"far out at sea":        {text: coast(1, 200, 220), low: true, area: 100, wet: orb.Point{9, 9}},
		"a line that stops":     {text: coast(1, 1000, 1013), area: 50, wet: orb.Point{14, 14}, looseEnds: 1},
		"in a smaller extract":  {text: `<bounds minlon="5" maxlon="9" minlat="8" maxlat="12"/>` + coast(1, 607, 613), area: 12, wet: orb.Point{8, 10}},
	} {
		area := box(5, 5, 15, 15)
		sea, looseEnds := extractXML(t, area, World, c.text, lattice()).Coast.Sea(area, func() bool { return c.low })
		wet := slices.ContainsFunc(sea, func(f terrain.Feature) bool { return planar.PolygonContains(f.Geometry.(orb.Polygon), c.wet) })
		if got := areaOf(sea); math.Abs(got-c.area) > 1e-9 || wet != (c.area > 0) || looseEnds != c.looseEnds {
			t.Errorf("%s: got %g of sea with %d loose ends, want %g with %d: %v", name, got, looseEnds, c.area, c.looseEnds, sea)
		}
	}
}

// encode makes a protocol buffer of field numbers, each followed by a number, a string, a message or a packed list.
func encode(fields ...any) (b []byte) {
	for pair := range slices.Chunk(fields, 2) {
		number := protowire.Number(pair[0].(int))
		var contents []byte
		switch value := pair[1].(type) {
		case int:
			b = protowire.AppendVarint(protowire.AppendTag(b, number, protowire.VarintType), uint64(value))
			continue
		case string:
			contents = []byte(value)
		case []byte:
			contents = value
		case []uint64:
			for _, v := range value {
				contents = protowire.AppendVarint(contents, v)
			}
		}
		b = protowire.AppendBytes(protowire.AppendTag(b, number, protowire.BytesType), contents)
	}
	return b
}

// plainPBF is a file with what the usual writers leave out: no compression, a node by itself, and its own units and offsets.
// Signed numbers are doubled, which is their zigzag code.
func plainPBF() (file []byte) {
	block := encode(
		1, encode(1, "", 1, "highway", 1, "track", 1, "ford", 1, "yes", 1, "type", 1, "multipolygon", 1, "natural", 1, "wood"),
		2, encode(1, encode(1, 2*1, 2, []uint64{3}, 3, []uint64{4}, 8, 0, 9, 0)),
		2, encode(2, encode(1, []uint64{2 * 2, 2 * 1}, 8, []uint64{0, 2 * 500}, 9, []uint64{2 * 250, 0}, 10, []uint64{0, 0})),
		2, encode(3, encode(1, 7, 2, []uint64{1}, 3, []uint64{2}, 8, []uint64{2 * 1, 2 * 1, 2 * 1})),
		2, encode(4, encode(1, 1, 2, []uint64{5, 7}, 3, []uint64{6, 8}, 8, []uint64{0}, 9, []uint64{2 * 7}, 10, []uint64{1})),
		17, 1_000_000, 19, 50_000_000_000, 20, 11_000_000_000)
	for _, part := range []struct {
		kind     string
		contents []byte
	}{{"OSMHeader", encode(4, "DenseNodes")}, {"OSMData", block}} {
		blob := encode(1, part.contents)
		header := encode(1, part.kind, 3, len(blob))
		file = slices.Concat(file, binary.BigEndian.AppendUint32(nil, uint32(len(header))), header, blob)
	}
	return file
}

func extractPBF(file []byte, near orb.Bound) (*Layer, error) {
	l := &Layer{area: World}
	return l, l.extract(near, func(v osmVisitor) error { return scanPBF(bytes.NewReader(file), v) })
}

func TestPBFHonoursItsUnitsAndOffsets(t *testing.T) {
	want := []terrain.Feature{
		{Kind: terrain.KindFord, Geometry: orb.Point{11, 50}},
		{Class: terrain.Track, Geometry: orb.LineString{{11, 50}, {11.25, 50}, {11.25, 50.5}}},
		{Kind: terrain.KindWood, Geometry: orb.Polygon{{{11, 50}, {11.25, 50}, {11.25, 50.5}, {11, 50}}}},
	}
	for _, near := range []orb.Bound{World, box(10.9, 49.9, 11.1, 50.1)} {
		got, err := extractPBF(plainPBF(), near)
		if diff := cmp.Diff(want, got.Features); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func FuzzPBF(f *testing.F) {
	f.Add(plainPBF())
	f.Fuzz(func(t *testing.T, file []byte) {
		l, _ := extractPBF(file, box(10.9, 49.9, 11.1, 50.1))
		for _, feature := range l.Features {
			if !World.Pad(1e-9).Contains(feature.Geometry.Bound().Max) {
				t.Fatalf("got %v", feature)
			}
		}
	})
}
