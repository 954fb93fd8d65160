package render

import "github.com/opfor/opfor/terrain"

type roadStyle struct {
	pixels   float64 // the least width, seen from near
	farthest float64 // metres a pixel, beyond which the class is left out
	dash     float64 // pixels; 0 for a cased road
}

var roadStyles = [...]roadStyle{
	terrain.Highway: {pixels: 3.2, farthest: 5000},
	terrain.Main:    {pixels: 2.6, farthest: 600},
	terrain.Minor:   {pixels: 1.8, farthest: 110},
	terrain.Track:   {pixels: 1, farthest: 30, dash: 7},
	terrain.Path:    {pixels: 0.8, farthest: 10, dash: 3},
}

// drawRoads draws every casing before any fill, so that junctions are open, and the lesser roads first.
func (s *sheet) drawRoads() {
	const farthestBridges = 45 // metres a pixel
	var classes [len(roadStyles)][]*terrain.Shape
	for _, road := range s.shapes[terrain.KindRoad] {
		if s.scale <= roadStyles[road.Class].farthest {
			classes[road.Class] = append(classes[road.Class], road)
		}
	}
	thinning := min(max(1.15-s.scale/70, 0.4), 1)
	width := func(road *terrain.Shape) float64 {
		return max(road.Width/s.scale, roadStyles[road.Class].pixels*thinning)
	}

	for class := len(classes) - 1; class >= 0; class-- {
		style := roadStyles[class]
		for _, road := range classes[class] {
			switch {
			case style.dash > 0:
				s.dash(road.Lines[0], style.pixels*min(max(3/s.scale, 1), 2), style.dash)
			case road.Tunnel:
				s.dash(road.Lines[0], width(road), 4)
			case width(road) < 1:
				s.stroke(road.Lines[0], 0.6)
			default:
				s.stroke(road.Lines[0], width(road)+max(1.4*thinning, min(width(road)/5, 2.4)))
			}
		}
		s.paint(s.inks.casing[class])
	}
	for _, roads := range classes[:terrain.Path] {
		for _, road := range roads {
			if road.Bridge && s.scale < farthestBridges {
				s.dash(road.Lines[0], width(road)+4*thinning, solid)
			}
		}
	}
	s.paint(s.inks.bridge)
	for class := terrain.Track; ; class-- {
		for _, road := range classes[class] {
			if !road.Tunnel && width(road) >= 1 && (class != terrain.Track || road.Bridge) {
				s.stroke(road.Lines[0], width(road))
			}
		}
		s.paint(s.inks.fill[class])
		if class == terrain.Highway {
			return
		}
	}
}

// solid is a dash longer than any line: it gives a line square ends.
const solid = 1e9
