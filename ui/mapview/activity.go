package mapview

import (
	"image/color"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/ui/mapview/internal/paint"
)

// Shots fade by the wall clock, so that they can be seen at any speed.
const (
	flashTime   = 1200 * time.Millisecond
	mostFlashes = 300
)

// flash is a shot, an impact or a kill.
type flash struct {
	kind     cgf.EventKind
	result   cgf.Result
	force    cgf.Force // of the firer
	from, at r2.Vec
	radius   float64 // metres of blast
	began    time.Time
}

// AddEvents shows the shots, impacts and kills among some events of the last frame given.
func (m *Map) AddEvents(events []cgf.Event) {
	f, now, v := &m.forces, time.Now(), m.camera.view()
	force := func(id cgf.UnitID) cgf.Force {
		if id == 0 || int(id) > len(f.groups) {
			return cgf.Other
		}
		return f.groups[id-1].symbol.Force
	}
	box, before := v.box(100), len(m.flashes)
	for i := range events {
		e := &events[i]
		if e.Kind != cgf.Fired && e.Kind != cgf.Detonated && (e.Kind != cgf.Damaged || e.Damage != cgf.Destroyed) {
			continue
		}
		s := flash{kind: e.Kind, result: e.Result, force: force(e.Unit), from: geo.Flat(e.From), at: geo.Flat(e.At), began: now}
		if f.catalog != nil && int(e.Weapon) < len(f.catalog.Weapons) {
			s.radius = f.catalog.Weapons[e.Weapon].Blast
		}
		// A side sees its own shots, and what lands on it; not where that came from.
		known := f.knows(s.force) || e.Kind == cgf.Detonated && f.knows(force(e.Other))
		if known && (box.Contains(s.at) || box.Contains(s.from)) {
			m.flashes = append(m.flashes, s)
		}
	}
	if len(m.flashes) > before {
		m.flashes = slices.Delete(m.flashes, 0, max(len(m.flashes)-mostFlashes, 0))
		m.pacer.request()
	}
}

// ClearEvents forgets the shots that are fading, as after a jump in time.
func (m *Map) ClearEvents() {
	m.flashes = nil
	m.pacer.request()
}

func (m *Map) drawFlashes(p *painter, now time.Time) {
	m.flashes = slices.DeleteFunc(m.flashes, func(f flash) bool { return now.Sub(f.began) >= flashTime })
	if !m.Shows(Fire) {
		return
	}
	fire, core := color.NRGBA{255, 120, 20, 255}, color.NRGBA{255, 236, 150, 255}
	size := details[m.layout.detail].size / details[0].size * p.ratio
	ink := 30000.0 // pixels of line, so that a great battle seen from close by cannot stall the map
	for _, f := range slices.Backward(m.flashes) {
		age := float64(now.Sub(f.began)) / float64(flashTime)
		at, left := p.pixel(f.at), 1-age
		switch {
		case f.kind == cgf.Fired:
			if from := p.pixel(f.from); ink > 0 {
				p.Line(p.pen(faded(p.forces[f.force%4], 0.8*left), 1.3, 0), from, at)
				ink -= min(geo.Distance(from, at), float64(p.Rect.Max.X))
			}
		case f.kind == cgf.Damaged:
			p.Line(p.pen(faded(p.bad, left), 2.5, 0), paint.Circle(at, (12+22*age)*size)...)
		case f.result == cgf.Missed || f.result == cgf.SmokeBurst:
			p.Disc(at, (3+3*age)*size, 2, faded(p.smoke, left))
		default:
			radius := min(max(f.radius/p.scale, 10*size), 60*size) * (0.7 + 0.6*age)
			p.Disc(at, radius, radius/2, faded(fire, left))
			p.Disc(at, radius/2, radius/3, faded(core, left))
		}
		p.again = true
	}
}

// trails remembers where entities have lately been.
type trails struct {
	of   cgf.Table[[]footprint]
	time time.Duration
}

type footprint struct {
	at   r2.Vec
	time time.Duration
}

// extend adds a frame. A small exercise is followed even while its tracks are hidden, so that they are there when asked for.
func (t *trails) extend(f *cgf.Frame, shown bool) {
	const (
		small   = 2000 // entities
		stride  = 30   // metres between footprints
		longest = 100  // footprints
		jump    = 2 * time.Minute
	)
	skipped := !shown && len(f.Entities) > small
	if skipped || f.Time > t.time+jump {
		t.of = cgf.Table[[]footprint]{}
	}
	t.time = f.Time
	for i := 0; !skipped && i < len(f.Entities); i++ {
		trail, at := t.of.At(f.Entities[i].ID), geo.Flat(f.Entities[i].Position)
		for len(*trail) > 0 && (*trail)[len(*trail)-1].time > f.Time {
			*trail = (*trail)[:len(*trail)-1]
		}
		if n := len(*trail); n == 0 || geo.Distance((*trail)[n-1].at, at) > stride {
			*trail = append((*trail)[max(n+1-longest, 0):], footprint{at, f.Time})
		}
	}
}

func (m *Map) drawPaths(p *painter) {
	for _, track := range m.tracks {
		if m.forces.knows(track.Force) {
			p.drawTrack(track)
		}
	}
	if m.Shows(Tracks) && len(m.tracks) == 0 {
		m.drawTrails(p)
	}
	for _, route := range m.routes {
		if line, ink := p.pixels(route.Points), p.forces[route.Force%4]; len(line) > 1 {
			p.cased(ink, 2, 12, line...)
			p.arrowhead(line[len(line)-2], line[len(line)-1], 11, ink)
		}
	}
}

// drawTrails draws the trails of the entities in view or, where they are too many to tell apart, of an even share of them.
func (m *Map) drawTrails(p *painter) {
	const most = 400
	var shown []*piece
	box := p.box(100)
	for i := range m.forces.pieces {
		if e := &m.forces.pieces[i]; e.item.Kind == EntityItem && box.Contains(e.at) && m.forces.knows(e.symbol.Force) {
			shown = append(shown, e)
		}
	}
	every := uint32(1)
	for len(shown) > most*int(every) {
		every *= 2
	}
	var points geo.Line
	for _, e := range shown {
		if e.item.ID%every == 0 || e.selected {
			points = points[:0]
			for _, step := range m.trails.of.Get(cgf.EntityID(e.item.ID)) {
				points = append(points, step.at)
			}
			points = append(points, e.at)
			p.drawTrack(Path{e.symbol.Force, points})
		}
	}
}

// drawTrack draws a line that fades towards its start.
func (p *painter) drawTrack(track Path) {
	const finest = 5 // pixels
	var from r2.Vec
	for i, point := range track.Points {
		if to := p.pixel(point); i == 0 {
			from = to
		} else if geo.Distance(from, to) > finest || i == len(track.Points)-1 {
			p.Line(p.pen(faded(p.forces[track.Force%4], 0.5+0.4*float64(i)/float64(len(track.Points))), 2, 0), from, to)
			from = to
		}
	}
}
