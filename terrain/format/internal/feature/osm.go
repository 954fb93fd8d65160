package feature

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/paulmach/orb"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/input"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// wholeFileSize is the size in bytes up to which it is quicker to hold all of a file than to read it three times.
	wholeFileSize = 16 << 20
	// osmMargin is how many degrees beyond the area a node may lie and still bring in its ways, which may have none inside.
	osmMargin = 0.1
	// maxNodes is the most nodes that are held for one area.
	maxNodes = 50_000_000
	// osmUnits is the number of OpenStreetMap's whole units in a degree.
	osmUnits = 1e7
)

type node struct {
	id       int64
	lon, lat int32 // osmUnits
}

func (n node) point() orb.Point {
	return orb.Point{float64(n.lon) / osmUnits, float64(n.lat) / osmUnits}
}

type member struct {
	way   int64
	inner bool
}

// osmVisitor receives a file's elements, whose tags and slices last only for the call. Kinds with no function are skipped.
type osmVisitor struct {
	bounds   func(orb.Bound)
	node     func(node, tags) error
	way      func(id int64, nodes []int64, t tags)
	relation func(members []member, t tags)
}

type osmScanner func(io.Reader, osmVisitor) error

// element is a way or a relation that is a feature.
type element struct {
	feature terrain.Feature
	coast   bool
	members []member
}

// extract is the part of an OpenStreetMap file that bears on an area.
type extract struct {
	layer      *Layer
	near       orb.Bound // nodes outside are at first passed over
	passed     bool      // some were
	sifting    bool      // and so ways are being passed over too
	disordered bool      // and then came more nodes, as in some of Overpass's answers, which those ways may have had
	nodes      []node
	sorted     int // how many of the nodes are in order, and so can be found
	ways       map[int64][]int64
	lines      []element
	outlines   map[int64]element // closed ways that are areas by themselves
	areas      []element
}

func (l *Layer) readOSM(file input.File, scan osmScanner) error {
	size, err := file.StoredSize()
	if err != nil {
		return err
	}
	near := World
	if size > wholeFileSize {
		near = l.area.Pad(osmMargin)
	}
	open := file.Open
	if file.Format == input.OSMXML {
		open = file.OpenText
	}
	return l.extract(near, func(v osmVisitor) error {
		r, err := open()
		if err != nil {
			return err
		}
		defer r.Close()
		if err := scan(r, v); err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, r) // an archive's checksum is tested at the end
		return err
	})
}

// extract takes the features that have a node near the area, or may surround it, from a file that it scans up to three times.
func (l *Layer) extract(near orb.Bound, scan func(osmVisitor) error) error {
	e := &extract{layer: l, near: near, ways: map[int64][]int64{}, outlines: map[int64]element{}}
	bounds := func(b orb.Bound) { l.Coast.extents = append(l.Coast.extents, b.Min, b.Max) }
	if err := scan(osmVisitor{bounds, e.visitNode, e.visitWay, e.visitRelation}); err != nil {
		return err
	}
	if e.disordered {
		l.Features = nil
		return l.extract(World, scan)
	}
	for _, way := range slices.Sorted(maps.Keys(e.outlines)) {
		e.areas = append(e.areas, e.outlines[way])
	}
	if e.passed {
		if err := e.complete(scan); err != nil {
			return err
		}
	}
	e.sortNodes()
	e.build()
	return nil
}

// describe returns the feature that tags stand for, if the layer wants it.
func (e *extract) describe(t tags) (element, bool) {
	if len(t) == 0 {
		return element{}, false
	}
	f, v := t.describe()
	if v < relevant || e.layer.kind != nil && *e.layer.kind != f.Kind {
		return element{}, false
	}
	return element{feature: t.detail(f), coast: v == coastline}, true
}

func isPoint(kind terrain.Kind) bool { return kind == terrain.KindFord || kind == terrain.KindPlace }

func (e *extract) visitNode(n node, t tags) error {
	e.disordered = e.sifting
	p := n.point()
	if !World.Contains(p) {
		return fmt.Errorf("node %d is at latitude %g, longitude %g, which is nowhere", n.id, p[1], p[0])
	}
	if !e.near.Contains(orb.Point{geo.WrapLongitude(p[0], e.near.Center()[0]), p[1]}) {
		e.passed = true
		return nil
	}
	if el, ok := e.describe(t); ok && isPoint(el.feature.Kind) {
		e.layer.add(el.feature, p, false)
	}
	return e.keep(n)
}

func (e *extract) keep(n node) error {
	if len(e.nodes) == maxNodes {
		return fmt.Errorf("it has more than the limit of %d nodes in the play area; make that smaller, or use a smaller extract", maxNodes)
	}
	e.nodes = append(e.nodes, n)
	return nil
}

func (e *extract) sortNodes() {
	if e.sorted < len(e.nodes) {
		slices.SortStableFunc(e.nodes, func(a, b node) int { return cmp.Compare(a.id, b.id) })
		e.sorted = len(e.nodes)
	}
}

func (e *extract) find(id int64) (node, bool) {
	i, ok := slices.BinarySearchFunc(e.nodes[:e.sorted], id, func(n node, id int64) int { return cmp.Compare(n.id, id) })
	if !ok {
		return node{}, false
	}
	return e.nodes[i], true
}

func (e *extract) holds(id int64) bool {
	_, ok := e.find(id)
	return ok
}

func (e *extract) visitWay(id int64, nodes []int64, t tags) {
	if e.passed && t["natural"] != "coastline" {
		if !e.sifting {
			e.sifting = true
			e.sortNodes()
		}
		if !slices.ContainsFunc(nodes, e.holds) {
			return
		}
	}
	e.ways[id] = slices.Clone(nodes)
	el, ok := e.describe(t)
	if !ok || el.feature.Kind == terrain.KindPlace || el.feature.Kind == terrain.KindRoad && t.yes("area") {
		return
	}
	el.members = []member{{way: id}}
	switch {
	case el.coast || !isArea(el.feature.Kind) && t["waterway"] != "riverbank" && t["natural"] != "water":
		e.lines = append(e.lines, el)
	case len(nodes) > 0 && nodes[0] == nodes[len(nodes)-1]:
		e.outlines[id] = el
	}
}

func (e *extract) visitRelation(members []member, t tags) {
	if t["type"] != "multipolygon" {
		return
	}
	el, ok := e.describe(t)
	for _, m := range members {
		// In older data an area's tags are on its outline, or on both. The outline alone would fill the holes.
		if outline, tagged := e.outlines[m.way]; tagged && !m.inner {
			if !ok && len(t) == 1 {
				el, ok = outline, true
			}
			if ok && outline.feature.Kind == el.feature.Kind {
				delete(e.outlines, m.way)
			}
		}
	}
	if !ok || el.coast || !isArea(el.feature.Kind) && el.feature.Kind != terrain.KindRiver {
		return
	}
	// A wood or a lake may surround the area and have no node near it.
	if el.feature.Kind != terrain.KindBuilding || slices.ContainsFunc(members, func(m member) bool { return e.ways[m.way] != nil }) {
		el.members = slices.Clone(members)
		e.areas = append(e.areas, el)
	}
}

// complete fetches the ways, and then the nodes, that the first reading passed over and the features turn out to need.
func (e *extract) complete(scan func(osmVisitor) error) error {
	wanted := map[int64]bool{}
	for _, el := range slices.Concat(e.lines, e.areas) {
		for _, m := range el.members {
			wanted[m.way] = true
		}
	}
	err := scan(osmVisitor{way: func(id int64, nodes []int64, _ tags) {
		if wanted[id] {
			e.ways[id] = slices.Clone(nodes)
		}
	}})
	if err != nil {
		return err
	}
	e.sortNodes()
	missing := map[int64]bool{}
	for way := range wanted {
		for _, id := range e.ways[way] {
			if !e.holds(id) {
				missing[id] = true
			}
		}
	}
	return scan(osmVisitor{node: func(n node, _ tags) error {
		if missing[n.id] {
			return e.keep(n)
		}
		return nil
	}})
}

// stretches returns a way's line, parted wherever the file lacks a node.
func (e *extract) stretches(way int64) (lines []orb.LineString) {
	line := make(orb.LineString, 0, len(e.ways[way]))
	for _, id := range e.ways[way] {
		if n, ok := e.find(id); ok {
			line = append(line, n.point())
		} else if len(line) > 0 {
			lines, line = append(lines, line), nil
		}
	}
	return slices.DeleteFunc(append(lines, line), func(line orb.LineString) bool { return len(line) < 2 })
}

func (e *extract) build() {
	for _, el := range e.lines {
		e.layer.add(el.feature, orb.MultiLineString(e.stretches(el.members[0].way)), el.coast)
	}
	for _, el := range e.areas {
		var outer, inner []orb.LineString
		for _, m := range el.members {
			if m.inner {
				inner = append(inner, e.stretches(m.way)...)
			} else {
				outer = append(outer, e.stretches(m.way)...)
			}
		}
		if len(outer) == 1 && len(inner) == 0 {
			e.layer.add(el.feature, orb.Polygon{orb.Ring(outer[0])}, false) // as most are: a building
			continue
		}
		polygons, _ := nest(rings(outer), rings(inner))
		e.layer.add(el.feature, polygons, false)
	}
}
