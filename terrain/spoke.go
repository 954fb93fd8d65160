package terrain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// spoke goes outwards from an eye, and keeps the horizon: the least rise of a ray that clears all that it has passed. Places
// along it are shares of its length, and rises are metres over that length.
type spoke struct {
	a, b         r2.Vec // on the map
	length       float64
	cover        *cover
	datum        profile // the level ray from the eye
	targetHeight float64
	seen         []uint8
	each         float64 // between samples
	next         int     // the first sample not yet marked

	horizon float64
	// The highest stretches of trees above the horizon, highest first. They are too few as yet to block a ray.
	trees  [16]treetop
	ntrees int
	sliver float64 // metres of trees, held back until there are enough to be worth a place

	// The piece in hand.
	layer        *layer
	start, delta r2.Vec // the whole spoke on the layer's grid, were it straight there
}

type treetop struct{ rise, metres float64 }

func (s *spoke) at(share float64) r2.Vec { return r2.Add(s.start, r2.Scale(share, s.delta)) }

// ground returns the metres from the level ray up to the ground.
func (s *spoke) ground(share float64) float64 {
	if s.layer == nil {
		return -s.datum.at(share)
	}
	return s.layer.height(s.at(share)) - s.datum.at(share)
}

// cross marks the samples in a piece, a stride at a time. A stride whose slab is below the horizon is all dead ground.
func (s *spoke) cross(p piece) {
	if !(p.span.from < p.span.to) {
		return
	}
	if s.layer = p.layer; p.layer == nil {
		s.mark(p.span, false)
		return
	}
	s.delta = r2.Scale(1/(p.span.to-p.span.from), r2.Sub(p.b, p.a))
	s.start = r2.Sub(p.a, r2.Scale(p.span.from, s.delta))
	n := stridesOf(r2.Sub(p.b, p.a))
	half := (p.span.to - p.span.from) / float64(2*n)
	for i := range n {
		middle := p.span.from + float64(2*i+1)*half
		slab, top := p.layer.slabAt(s.at(middle))
		top += max(s.targetHeight, canopyUnit*float64(slab.canopy))
		tilt := s.horizon + 2*middle*s.datum.sag - float64(slab.x)*s.delta.X - float64(slab.y)*s.delta.Y
		if part := (span{middle - half, middle + half}); s.datum.at(middle)+s.horizon*middle-math.Abs(tilt)*half > top {
			s.next = s.after(part.to)
		} else {
			s.mark(part, slab.canopy != 0)
		}
	}
}

// after returns the first sample beyond a place.
func (s *spoke) after(share float64) int { return int(share*float64(len(s.seen)-1)+1e-6) + 1 }

// mark marks the samples in a span, and raises the horizon by the ground and by what stands on it.
func (s *spoke) mark(part span, covered bool) {
	const (
		near      = 8 // samples. A small rise near the eye hides much, so the ground there is tried more often
		nearSteps = 4
	)
	var w walk
	var m material
	var screen span
	if covered {
		if screen, covered = part.clip(s.a, s.b, s.cover.box); covered {
			w.start(s.cover, s.a, s.b, screen)
			m, screen, covered = w.next(screens)
		}
	}
	for last := s.after(part.to); s.next <= last; s.next++ {
		share := min(float64(s.next)*s.each, part.to)
		for covered && screen.from < share {
			s.stand(m, span{screen.from, min(screen.to, share)})
			if screen.from = share; screen.to <= share {
				m, screen, covered = w.next(screens)
			}
		}
		if s.next <= near {
			for k := 1.0; k < nearSteps; k++ {
				if between := (float64(s.next) - k/nearSteps) * s.each; between > part.from && between < part.to {
					s.raise(s.ground(between), between)
				}
			}
		}
		if s.next == last {
			break
		}
		ground := s.ground(share)
		if ground+s.targetHeight >= s.horizon*share {
			s.seen[s.next] = 1
			s.raise(ground, share)
		}
	}
}

// raise lifts the horizon to pass over a height.
func (s *spoke) raise(height, share float64) {
	if height > s.horizon*share {
		s.horizon = height / share
	}
}

// stand raises the horizon by a span of building or wood.
func (s *spoke) stand(m material, part span) {
	height := float64(materials[m].height)
	if m >= lowestBuilding {
		if from := max(part.from, windowDepth/s.length); from < part.to {
			s.raise(s.ground(from)+height, from)
			s.raise(s.ground(part.to)+height, part.to)
		}
		return
	}
	if s.sliver += (part.to - part.from) * s.length; s.sliver < 1.1*woodDepth/float64(len(s.trees)) {
		return
	}
	middle := part.at(0.5)
	top := treetop{(s.ground(middle) + height) / middle, s.sliver}
	s.sliver = 0
	if !(top.rise > s.horizon) {
		return
	}
	i := min(s.ntrees, len(s.trees)-1)
	s.ntrees = i + 1
	for ; i > 0 && s.trees[i-1].rise < top.rise; i-- {
		s.trees[i] = s.trees[i-1]
	}
	s.trees[i] = top
	var metres float64
	for i, t := range s.trees[:s.ntrees] {
		if metres += t.metres; metres > woodDepth || t.rise <= s.horizon {
			s.horizon, s.ntrees = max(s.horizon, t.rise), i
			return
		}
	}
}
