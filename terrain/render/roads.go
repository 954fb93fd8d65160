package render

import (
	"image/color"

	"github.com/opfor/opfor/terrain"
)

type roadStyle struct {
	fill, casing color.NRGBA
	pixels       float64 // the least width, seen from near
	farthest     float64 // metres a pixel, beyond which the class is left out
	dash         float64 // pixels; 0 for a cased road
}

var roadStyles = [...]roadStyle{
	terrain.Highway: {fill: color.NRGBA{226, 122, 88, 255}, casing: color.NRGBA{140, 62, 44, 255}, pixels: 3.2, farthest: 5000},
	terrain.Main:    {fill: color.NRGBA{250, 208, 106, 255}, casing: color.NRGBA{150, 108, 48, 255}, pixels: 2.6, farthest: 600},
	terrain.Minor:   {fill: color.NRGBA{255, 255, 252, 255}, casing: color.NRGBA{120, 112, 104, 255}, pixels: 1.8, farthest: 110},
	terrain.Track:   {casing: color.NRGBA{104, 84, 62, 215}, pixels: 1, farthest: 30, dash: 7},
	terrain.Path:    {casing: color.NRGBA{84, 76, 70, 190}, pixels: 0.8, farthest: 10, dash: 3},
}

var bridgeInk = color.NRGBA{40, 36, 34, 255}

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
		s.paint(style.casing)
	}
	for _, roads := range classes[:terrain.Path] {
		for _, road := range roads {
			if road.Bridge && s.scale < farthestBridges {
				s.dash(road.Lines[0], width(road)+4*thinning, solid)
			}
		}
	}
	s.paint(bridgeInk)
	for class := terrain.Track; ; class-- {
		for _, road := range classes[class] {
			if !road.Tunnel && width(road) >= 1 && (class != terrain.Track || road.Bridge) {
				s.stroke(road.Lines[0], width(road))
			}
		}
		s.paint(roadStyles[min(class, terrain.Minor)].fill)
		if class == terrain.Highway {
			return
		}
	}
}

// solid is a dash longer than any line: it gives a line square ends.
const solid = 1e9
