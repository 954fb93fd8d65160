package federate

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// Screen is a smoke screen, as a sphere.
type Screen struct {
	ID        ID
	Type      catalog.EntityType
	Gone      bool
	Unchanged bool   // it is a heartbeat
	Center    r3.Vec // ECEF
	Radius    float64
	Velocity  r3.Vec // ECEF; only sent
}

// screen is a cloud as peers were last told it.
type screen struct {
	id ID
	cgf.Cloud
	beat time.Duration
}

// screenDrift is how many metres a cloud moves before peers are told.
const screenDrift = 5

// tellScreens follows the frame's clouds. They have no names, but keep their order, size and end, which tells them apart.
func (p *Publisher) tellScreens(to Audience, frame *cgf.Frame, at Moment) {
	tell := func(s *screen, gone, unchanged bool) {
		place := p.scene.Map.Place(s.Center)
		to.Screen(&Screen{
			ID: s.id, Type: p.scene.Types.Smoke(), Gone: gone, Unchanged: unchanged, Center: place.ECEF, Radius: s.Radius,
			Velocity: place.VectorToECEF(r3.Scale(at.Rate, geo.Raised(frame.Weather.Wind, 0))),
		})
	}
	end := func(ended []screen) {
		for i := range ended {
			tell(&ended[i], true, false)
			p.numbering.giveBack(ended[i].id)
		}
	}
	old := p.screens
	p.screens = p.screens[:0] // it never catches up with old, which is read ahead of it
	for _, c := range frame.Smoke {
		if c.Remote && p.remotes != nil {
			continue
		}
		s := screen{Cloud: c}
		if i := slices.IndexFunc(old, func(s screen) bool {
			return s.Radius == c.Radius && (s.Until == c.Until || c.Key != 0 && s.Key == c.Key)
		}); i >= 0 {
			end(old[:i])
			s, old = old[i], old[i+1:]
		} else {
			end(old)
			if s.id, old = p.numbering.borrow(), nil; s.id == (ID{}) {
				break
			}
		}
		if still := within(r3.Sub(c.Center, s.Center), screenDrift); !still || at.Now >= s.beat {
			s.Cloud = c
			tell(&s, false, still && s.beat != 0)
			s.beat = at.Now + p.scene.Heartbeat
		}
		p.screens = append(p.screens, s)
	}
	end(old)
}
