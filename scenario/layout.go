package scenario

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// position gives every unit its place and heading. Those with no position of their own are laid out from their parent's.
func (l *loader) position() {
	for i := range l.Units {
		u, d := &l.Units[i], &l.drafts[i]
		if u.At, d.atLine = nowhere, d.entry.At.Line; d.atLine > 0 {
			u.At = l.point(u.Name, d.entry.At)
		}
		d.laidOut = d.atLine == 0 && !d.entry.Has("at") && !d.entry.Unplaced
	}
	// Subordinates come after their parent, so the one pass measures from the bottom up and the next places from the top down.
	offsets := make([]r2.Vec, len(l.Units))
	footprints := make([]r2.Box, len(l.Units))
	for i := len(l.Units) - 1; i >= 0; i-- {
		footprints[i] = l.arrange(&l.Units[i], footprints, offsets)
	}
	anchored := make([]bool, len(l.Units))
	for i := range l.Units {
		u, d := &l.Units[i], &l.drafts[i]
		if anchored[i] = !d.laidOut; d.laidOut && u.Parent != 0 {
			parent := l.Unit(u.Parent)
			ahead := parent.Heading.Direction()
			right := r2.Vec{X: ahead.Y, Y: -ahead.X}
			u.At = r2.Add(parent.At, r2.Add(r2.Scale(offsets[i].X, right), r2.Scale(offsets[i].Y, ahead)))
			anchored[i], d.atLine = anchored[u.Parent-1], l.draft(u.Parent).atLine
			l.extent.add(u.At)
		}
		if !anchored[i] && len(u.Entities) > 0 && !d.carried && !d.entry.Flawed {
			top := u
			for l.draft(top.ID).templated {
				top = l.Unit(top.Parent)
			}
			if !l.draft(top.ID).entry.Flawed {
				l.reportf(top.Line, "%s: give it a position with at", top.Name)
			}
		}
		l.face(u)
	}

	for i := range l.Units {
		if u := &l.Units[i]; u.MountedIn != 0 {
			u.At, u.Heading = l.Unit(u.MountedIn).At, l.Unit(u.MountedIn).Heading
		}
	}
	for i := len(l.Units) - 1; i >= 0; i-- {
		if u := &l.Units[i]; !anchored[i] && len(u.Entities) == 0 && u.endUnit > u.ID+1 {
			u.At = l.Units[i+1].At
			l.face(u)
		}
	}
}

// face turns a unit's true heading into one on the map.
func (l *loader) face(u *Unit) {
	if !somewhere(u.At) {
		return
	}
	var heading geo.Angle
	assign(&heading, (*geo.Angle)(l.draft(u.ID).settings.Heading))
	place := l.places.chart.Place(geo.Raised(u.At, 0))
	u.Heading = (heading - place.Convergence()).Wrap()
}

// arrange sets the offsets of a unit's subordinates, and returns the ground that it covers with them. Both are measured from its
// leader, with X to the right and Y ahead.
//
// The subordinates that fight take up the unit's formation, behind its own members if it has any. Its headquarters and support
// stand in a row behind them.
func (l *loader) arrange(u *Unit, footprints []r2.Box, offsets []r2.Vec) r2.Box {
	var covered extent
	if len(u.Entities) > 0 {
		covered = extent{u.Footprint(l.Catalog), true}
	}
	var front, rear []*Unit
	for _, sub := range l.subordinates(u) {
		switch d := l.draft(sub.ID); {
		case !d.laidOut || d.carried:
		case l.supports(sub) && u.Formation != cgf.Column:
			rear = append(rear, sub)
		default:
			front = append(front, sub)
		}
	}

	formation := cmp.Or(u.Formation, cgf.Wedge)
	if len(u.Entities) > 0 && formation != cgf.Column {
		formation = cgf.Line
	}
	for _, rank := range []struct {
		units     []*Unit
		formation cgf.Formation
	}{{front, formation}, {rear, cgf.Line}} {
		var placed extent
		for i, sub := range rank.units {
			box := footprints[sub.ID-1]
			offsets[sub.ID-1] = station(rank.formation, i, box, placed.box)
			placed.add(r2.Add(box.Min, offsets[sub.ID-1]))
			placed.add(r2.Add(box.Max, offsets[sub.ID-1]))
		}
		if !placed.begun {
			continue
		}
		var back r2.Vec
		if covered.begun {
			back.Y = covered.box.Min.Y - placed.box.Max.Y
		}
		for _, sub := range rank.units {
			offsets[sub.ID-1] = r2.Add(offsets[sub.ID-1], back)
		}
		covered.add(r2.Add(placed.box.Min, back))
		covered.add(r2.Add(placed.box.Max, back))
	}
	return covered.box
}

// station returns the offset of a formation's next unit, whose footprint is box, clear of those already placed.
func station(formation cgf.Formation, index int, box, placed r2.Box) r2.Vec {
	if index == 0 {
		return r2.Vec{}
	}
	if formation == cgf.Column {
		return r2.Vec{Y: placed.Min.Y - box.Max.Y}
	}
	offset := r2.Vec{X: placed.Max.X - box.Min.X}
	if formation == cgf.EchelonLeft || formation != cgf.EchelonRight && index%2 == 0 {
		offset.X = placed.Min.X - box.Max.X
	}
	switch setBack := 0.5 * max(offset.X, -offset.X); formation {
	case cgf.Line:
	case cgf.Vee:
		offset.Y = setBack
	default:
		offset.Y = -setBack
	}
	return offset
}

var supportRoles = []catalog.Role{catalog.Truck, catalog.Howitzer, catalog.Mortar, catalog.SAM, catalog.Engineer, catalog.Supply}

// supports reports whether a unit belongs behind those that fight.
func (l *loader) supports(u *Unit) bool {
	leader := l.leader(u)
	return strings.HasSuffix(strings.ToUpper(u.Name), "HQ") || leader != nil && slices.Contains(supportRoles, leader.Role)
}
