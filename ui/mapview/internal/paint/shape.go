package paint

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain/geo"
)

// Pen is a way of drawing lines.
type Pen struct {
	Ink   color.NRGBA
	Width float64
	Dash  float64 // the length of a dash and its gap; 0 for a solid line
}

// visible returns the shares of the way from a to b between which a segment is within a margin of the picture.
func (s *Surface) visible(a, b r2.Vec, margin float64) (from, to float64) {
	to = 1
	for _, axis := range [...][3]float64{{a.X, b.X, float64(s.Rect.Max.X)}, {a.Y, b.Y, float64(s.Rect.Max.Y)}} {
		start, run, high := axis[0], axis[1]-axis[0], axis[2]+margin
		if run != 0 {
			t, u := (-margin-start)/run, (high-start)/run
			from, to = max(from, min(t, u)), min(to, max(t, u))
		} else if start < -margin || start > high {
			return 1, 0
		}
	}
	return from, to
}

// Line draws a smooth line through some points.
func (s *Surface) Line(pen Pen, points ...r2.Vec) {
	travelled := 0.0
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		length := geo.Distance(a, b)
		from, to := s.visible(a, b, pen.Width)
		switch {
		case !(from <= to) || length == 0:
		case pen.Dash == 0:
			s.segment(geo.Lerp(a, b, from), geo.Lerp(a, b, to), pen)
		default:
			for d := from*length - math.Mod(travelled+from*length, pen.Dash); d < to*length; d += pen.Dash {
				if end := d + 0.65*pen.Dash - pen.Width; end > 0 {
					s.segment(geo.Lerp(a, b, max(d/length, 0)), geo.Lerp(a, b, min(end/length, 1)), pen)
				}
			}
		}
		travelled += length
	}
}

// segment inks each pixel by its distance from the segment, which makes the ends round.
func (s *Surface) segment(a, b r2.Vec, pen Pen) {
	reach, length := pen.Width/2+0.5, max(geo.Distance(a, b), 1e-9)
	along := r2.Scale(1/length, r2.Sub(b, a))
	ink, strength := opaque(pen.Ink), float64(pen.Ink.A)+1
	left, right := max(min(a.X, b.X)-reach, 0), min(max(a.X, b.X)+reach, float64(s.Rect.Max.X))
	slanted := math.Abs(along.Y) > 1e-6
	slope, spread := along.X/along.Y, reach/math.Abs(along.Y)
	for y := max(int(min(a.Y, b.Y)-reach), 0); y < min(int(max(a.Y, b.Y)+reach)+1, s.Rect.Max.Y); y++ {
		dy, first, last := float64(y)+0.5-a.Y, left, right
		if slanted {
			first, last = max(first, a.X+dy*slope-spread), min(last, a.X+dy*slope+spread)
		}
		row := s.row(y)
		for x, end := int(first+0.5), int(last+0.5); x < end; x++ {
			dx := float64(x) + 0.5 - a.X
			away := math.Abs(dx*along.Y - dy*along.X)
			if t := dx*along.X + dy*along.Y; t < 0 || t > length {
				beyond := max(-t, t-length)
				away = math.Sqrt(away*away + beyond*beyond)
			}
			if cover := reach - away; cover >= 1 {
				row[x] = over(row[x], dim(ink, uint32(strength)))
			} else if cover > 0 {
				row[x] = over(row[x], dim(ink, uint32(cover*strength)))
			}
		}
	}
}

// Fill inks the inside of a polygon. Its edge is not smoothed, so outline it.
func (s *Surface) Fill(ink color.NRGBA, corners ...r2.Vec) {
	if len(corners) < 3 {
		return
	}
	bounds := geo.Line(corners).Bounds()
	for y := max(Whole(bounds.Min).Y, 0); y < min(Whole(bounds.Max).Y+1, s.Rect.Max.Y); y++ {
		middle, a := float64(y)+0.5, corners[len(corners)-1]
		s.crossings = s.crossings[:0]
		for _, b := range corners {
			if a.Y < middle != (b.Y < middle) {
				s.crossings = append(s.crossings, min(max(a.X+(middle-a.Y)/(b.Y-a.Y)*(b.X-a.X)+0.5, 0), float64(s.Rect.Max.X)))
			}
			a = b
		}
		slices.Sort(s.crossings)
		for i := 1; i < len(s.crossings); i += 2 {
			span(s.row(y)[int(s.crossings[i-1]):int(s.crossings[i])], ink)
		}
	}
}

// Disc fills a circle, whose edge fades over so many pixels: 1 for a sharp one.
func (s *Surface) Disc(center r2.Vec, radius, fade float64, ink color.NRGBA) {
	reach, pixel := radius+0.5, opaque(ink)
	corner := r2.Vec{X: reach, Y: reach}
	low, high := Whole(r2.Sub(center, corner)), Whole(r2.Add(center, corner))
	for y := max(low.Y, 0); y < min(high.Y+1, s.Rect.Max.Y); y++ {
		row, dy := s.row(y), float64(y)+0.5-center.Y
		for x := max(low.X, 0); x < min(high.X+1, len(row)); x++ {
			dx := float64(x) + 0.5 - center.X
			if cover := (reach - math.Sqrt(dx*dx+dy*dy)) / fade; cover > 0 {
				row[x] = over(row[x], dim(pixel, uint32(min(cover, 1)*(float64(ink.A)+1))))
			}
		}
	}
}

// Circle returns a closed line round a centre, with corners too slight to see.
func Circle(center r2.Vec, radius float64) geo.Line {
	corners := make(geo.Line, min(13+int(5*math.Sqrt(radius)), 720))
	for i := range corners {
		corners[i] = r2.Add(center, r2.Scale(radius, geo.Angle(2*math.Pi*float64(i)/float64(len(corners)-1)).Direction()))
	}
	return corners
}
