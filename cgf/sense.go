package cgf

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

const (
	// lookPeriod is one sweep of a unit's sensors.
	lookPeriod = 2 * time.Second
	// A sensor whose range against a target is R finds it at r, in one look, with probability glimpse × (R²/r² - 1).
	glimpse = 0.06
	// That is scaled by cued where it knows where to look, and by peripheral outside its sector.
	cued       = 4
	peripheral = 0.25
	// flashTime is how long a shot gives the shooter away.
	flashTime = 4 * time.Second
	// contactLife is how long a contact is kept after it was last seen.
	contactLife = 90 * time.Second
)

// eye is one sensor of one member, for the length of a look.
type eye struct {
	at        r3.Vec
	boresight r2.Vec
	sector    float64 // the cosine of half its width
	reach     float64 // metres
	keenness  float64
	dice      dice
	member    EntityID
	radar     bool
	detects   [catalog.DomainCount]bool
}

// signature returns the share of an optical sensor's range at which an entity shows.
func signature(a actor, flags bodyFlags) float64 {
	s := a.kind.signature
	if flags&airborne != 0 {
		return s
	}
	if flags&flashing != 0 {
		return min(2*s, 1)
	}
	s *= postures[a.Posture].signature
	if a.Velocity.X == 0 && a.Velocity.Y == 0 {
		s *= 0.8
	}
	if a.sign.Surface == terrain.Wood {
		s *= 0.45
	}
	return s
}

func (t *turn) looksNow() bool { return t.Tick()%t.ticks(lookPeriod) == t.u.LookAt }

// look is a unit's round of all that it does every two seconds.
func (t *turn) look() {
	if t.u.Eliminated {
		return
	}
	if len(t.members) == 0 {
		t.u.Center = t.whereabouts()
	}
	t.sense()
	t.readReports()
	t.ageContacts()
	t.report()
	t.watchForObstacles()
	t.steady()
	t.checkSupplies()
	t.u.Fight.Reassign = true
}

// whereabouts returns where a unit that has nobody on the ground is: with its first passenger or subordinate that lives.
func (t *turn) whereabouts() r2.Vec {
	p, found := t.u.Center, false
	t.descend(t.u, func(u *unit) {
		for _, id := range u.Members {
			if b := t.body(id); !found && b != nil && b.flags&wrecked == 0 {
				p, found = b.flat(), true
			}
		}
	})
	return p
}

// sense looks for every enemy in range. The cheap tests come first, and a sight line is walked only for a look that would succeed.
func (t *turn) sense() {
	u := t.u
	for i := range u.Contacts {
		*t.known.At(u.Contacts[i].Entity) = int32(i + 1)
	}
	surface, sky := t.openEyes()
	t.clouds = t.clouds[:0]
	for _, c := range t.state.Frame.Smoke {
		if geo.Distance(geo.Flat(c.Center), u.Center) < max(surface, sky)+c.Radius {
			t.clouds = append(t.clouds, c)
		}
	}
	if enemy := u.Force.enemy(); enemy != Other {
		t.sweep(&t.surface, surface, enemy)
		t.sweep(&t.sky, sky, enemy)
	}
	for i := range u.Contacts {
		c := &u.Contacts[i]
		c.Visible = c.Visible && c.Seen == t.now
	}
}

// enemy returns the force that this one fights, or Other.
func (f Force) enemy() Force {
	switch f {
	case Friendly:
		return Opposing
	case Opposing:
		return Friendly
	default:
		return Other
	}
}

// openEyes readies the members' sensors, and returns how far from the unit's centre they reach on the surface and in the sky.
func (t *turn) openEyes() (surface, sky float64) {
	t.eyes = t.eyes[:0]
	for _, a := range t.members {
		boresight := a.drive.Forward
		if a.Turret != 0 {
			boresight = (a.Attitude.Heading + a.Turret).Direction()
		}
		keenness := glimpse * skills[t.u.Difficulty.Skill].spotting * (1 - 0.7*float64(a.gunner.Suppression))
		off := geo.Distance(a.flat(), t.u.Center)
		for i := range a.kind.Sensors {
			s := &a.kind.Sensors[i]
			e := eye{
				at: a.eye(), boresight: boresight, sector: math.Cos(float64(s.Sector) / 2), reach: t.reach[s.Band].of(s), keenness: keenness,
				dice: t.dice.of(uint32(a.ID), forDetection) + dice(i), member: a.ID, radar: s.Band == catalog.Radar, detects: s.Detects,
			}
			// A crew uses the better of its sights, not both at once.
			if n := len(t.eyes) - 1; n >= 0 && t.eyes[n].member == a.ID && t.eyes[n].radar == e.radar && t.eyes[n].detects == e.detects {
				if e.reach > t.eyes[n].reach {
					t.eyes[n] = e
				}
			} else {
				t.eyes = append(t.eyes, e)
			}
			if s.Detects[catalog.Land] || s.Detects[catalog.Sea] {
				surface = max(surface, e.reach+off)
			}
			if s.Detects[catalog.Air] {
				sky = max(sky, e.reach+off)
			}
		}
	}
	return surface, sky
}

func (t *turn) sweep(g *grid, radius float64, enemy Force) {
	if radius == 0 {
		return
	}
	x, y, limit := float32(t.u.Center.X), float32(t.u.Center.Y), float32(radius*radius)
	for run := range g.around(t.u.Center, radius) {
		for i := range run {
			if b := &run[i]; b.force == enemy && (b.x-x)*(b.x-x)+(b.y-y)*(b.y-y) < limit {
				t.lookAt(b)
			}
		}
	}
}

// lookAt gives each eye its chance at one enemy, until one sees it.
func (t *turn) lookAt(b *body) {
	var contact *Contact
	if i := t.known.Get(b.id); i > 0 {
		contact = &t.u.Contacts[i-1]
	}
	if b.flags&wrecked != 0 && (contact == nil || contact.Destroyed) {
		return
	}
	// Whoever saw it last time is still watching it, and needs only the sight line.
	var watcher EntityID
	if contact != nil && contact.Visible {
		watcher = contact.Observer
	}
	attention := 1.0
	if contact != nil || b.flags&flashing != 0 {
		attention = cued
	}
	k, peak := &t.kinds[b.kind], b.peak()
	first := 0
	if watcher != 0 {
		first = max(slices.IndexFunc(t.eyes, func(e eye) bool { return e.member == watcher }), 0)
	}
	for i := range t.eyes {
		if i += first; i >= len(t.eyes) {
			i -= len(t.eyes)
		}
		e := &t.eyes[i]
		reach := e.reach * float64(b.signature)
		if e.radar || e.member == watcher {
			// Keeping still or low hides from a search, not from those who have it in their sights.
			reach = max(reach, e.reach*k.signature)
		}
		offset := r3.Sub(peak, e.at)
		range2, reach2 := r3.Norm2(offset), reach*reach
		if range2 >= reach2 || !e.detects[k.domain] {
			continue
		}
		if e.member != watcher {
			// The draw is scaled by the square of the range, to save a division.
			draw, chance := e.dice.uniform(uint64(b.id))*range2, attention*e.keenness*(reach2-range2)
			if e.radar {
				chance *= cued
			}
			if draw >= chance || draw >= chance*peripheral && r2.Dot(geo.Flat(offset), e.boresight) < e.sector*math.Sqrt(range2) {
				continue
			}
		}
		if t.sees(e.at, peak, e.radar, t.clouds) {
			t.sight(contact, b, e, math.Sqrt(range2), reach)
			return
		}
	}
}

func (t *turn) sees(from, to r3.Vec, radar bool, clouds []Cloud) bool {
	t.out.stats.SightLines++
	var clear bool
	if radar {
		clear = t.config.Terrain.RadarSight(from, to)
	} else {
		clear = t.config.Terrain.Sight(from, to) && !obscured(clouds, from, to)
	}
	if clear {
		t.out.stats.ClearSightLines++
	}
	return clear
}

// errorShare is how far off a contact's position may be, as a share of its range, by level.
var errorShare = [...]float64{Spotted: 0.03, Recognized: 0.01, Identified: 0.003}

// sight makes or renews a contact.
func (t *turn) sight(c *Contact, b *body, e *eye, distance, reach float64) {
	u, k := t.u, &t.kinds[b.kind]
	if c == nil {
		c = t.addContact(Contact{Entity: b.id, Domain: k.domain})
	}
	// Near things are plain at once; far ones become so with watching. Radar alone never tells the type.
	dice := e.dice.of(uint32(b.id), forContact)
	level := Spotted
	switch {
	case distance < 0.35*reach:
		level = Identified
	case distance < 0.65*reach || b.flags&flashing != 0:
		level = Recognized
	}
	if c.Visible && c.Level < Identified && dice.uniform(0) < 0.25 {
		level = max(level, c.Level+1)
	}
	if e.radar {
		level = min(level, Recognized)
	}
	raised := level > c.Level
	c.Level = max(c.Level, level)
	if c.Level >= Recognized {
		c.Role = k.Role
	}
	if c.Level == Identified {
		c.Type = b.kind
	}
	miss := errorShare[c.Level] * distance
	c.Position = r2.Add(b.flat(), r2.Scale(miss*math.Sqrt2, r2.Vec{X: dice.uniform(1) - 0.5, Y: dice.uniform(2) - 0.5}))
	c.Error, c.Velocity, c.Seen, c.Visible, c.Observer, c.From, c.Unreported = float32(miss), b.velocity(), t.now, true, e.member, 0, true
	switch {
	case b.flags&wrecked != 0:
		t.strikeOff(c)
	case raised || c.Destroyed:
		c.Destroyed, u.Radio.News = false, true
		t.raise(Event{Kind: Detected, Entity: e.member, Target: b.id, Level: c.Level, At: geo.Raised(c.Position, float64(b.top))})
	}
}

// addContact may be called between sense and ageContacts, while known indexes the contacts.
func (t *turn) addContact(c Contact) *Contact {
	t.u.Contacts = append(t.u.Contacts, c)
	*t.known.At(c.Entity) = int32(len(t.u.Contacts))
	return &t.u.Contacts[len(t.u.Contacts)-1]
}

// strikeOff marks a contact as destroyed. It is kept until it ages, so that the news travels and old reports do not revive it.
func (t *turn) strikeOff(c *Contact) {
	if !c.Destroyed {
		t.raise(Event{Kind: Lost, Target: c.Entity, Other: c.From, Reason: "it was destroyed"})
	}
	c.Destroyed, c.Visible, c.Unreported, t.u.Radio.News = true, false, true, true
}

func (t *turn) ageContacts() {
	contacts, kept := t.u.Contacts, 0
	for i := range contacts {
		c := &contacts[i]
		*t.known.At(c.Entity) = 0
		if t.now-c.Seen < contactLife {
			if kept != i {
				contacts[kept] = *c
			}
			kept++
		} else if !c.Destroyed {
			t.raise(Event{Kind: Lost, Target: c.Entity, Reason: "it was not seen again"})
		}
	}
	t.u.Contacts = contacts[:kept]
}

func (u *unit) contact(id EntityID) *Contact {
	for i := range u.Contacts {
		if u.Contacts[i].Entity == id {
			return &u.Contacts[i]
		}
	}
	return nil
}
