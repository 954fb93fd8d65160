package generate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
)

// Least metres between places.
const (
	villageSpacing = 2700
	townSpacing    = 10_000
)

type village struct {
	node   int
	center r2.Vec
	radius float64 // metres
	town   bool
}

// placeVillages settles the best sites first: level, dry ground with water nearby.
func (c *country) placeVillages() {
	l := c.lattice
	var sites []keyed
	for node := range l.within(c.bounds()) {
		p := c.junction(node)
		if c.inset(p) < min(400, c.half/2) || c.ashore(p) < 350 || c.waters.near(p, 130) {
			continue
		}
		drawback := 25*c.slope(p) + c.random.Float64()
		if !c.waters.near(p, 300) && !c.built.near(p, 300) {
			drawback += 0.2
		}
		sites = append(sites, keyed{float32(drawback), int32(node)})
	}
	slices.SortFunc(sites, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.node, b.node)) })

	nearVillage, nearTown := make([]bool, l.nodes()), make([]bool, l.nodes())
	claim := func(claimed []bool, center r2.Vec, radius float64) {
		for node := range l.within(around(center, radius)) {
			claimed[node] = claimed[node] || geo.Distance(l.position(node), center) < radius
		}
	}
	used := map[string]bool{}
	for _, site := range sites {
		if nearVillage[site.node] {
			continue
		}
		v := village{node: int(site.node), center: c.junction(int(site.node)), radius: c.between(160, 340), town: !nearTown[site.node]}
		claim(nearVillage, v.center, villageSpacing*c.between(0.9, 1.3))
		if v.town {
			v.radius = c.between(480, 720)
			claim(nearTown, v.center, townSpacing)
		}
		c.villages = append(c.villages, v)
		c.add(terrain.Feature{Kind: terrain.KindPlace, Name: c.newName(used), Geometry: c.point(v.center)})
	}
}

var (
	nameStarts = []string{
		"Alder", "Ash", "Bar", "Beck", "Birch", "Black", "Brad", "Bram", "Brook", "Cal", "Chal", "Clay", "Cold", "Cran", "Dal",
		"Deer", "Dun", "Eller", "Elm", "Fair", "Farn", "Fen", "Fox", "Glen", "Hart", "Hazel", "Hol", "Kel", "Kirk", "Lang",
		"Lin", "Mar", "Mel", "Moor", "Nor", "Oak", "Otter", "Pen", "Raven", "Red", "Rush", "Sal", "Sand", "Stan", "Stone",
		"Thorn", "Wal", "Wether", "Whit", "Win",
	}
	nameEnds = []string{
		"bourne", "bury", "by", "combe", "cote", "den", "field", "ford", "gate", "ham", "hurst", "ley", "mere", "stead",
		"stow", "thorpe", "ton", "well", "wick", "worth",
	}
	nameQualifiers = []string{"Great ", "Little ", "Upper ", "Lower ", "Old ", "New ", "Long ", "Market "}
)

// newName returns a name that no other place has. It qualifies one only when plain names are hard to find.
func (c *country) newName(used map[string]bool) string {
	pick := func(words []string) string { return words[c.random.IntN(len(words))] }
	for try := 0; ; try++ {
		name := pick(nameStarts) + pick(nameEnds)
		if try > 2 {
			name = pick(nameQualifiers) + name
		}
		if !used[name] {
			used[name] = true
			return name
		}
	}
}

// buildVillages branches lanes off the roads in each village, and lines them all with houses.
func (c *country) buildVillages() {
	roadsAt := map[int][]geo.Line{}
	for _, r := range c.roads {
		roadsAt[r.from] = append(roadsAt[r.from], r.line)
		back := slices.Clone(r.line)
		slices.Reverse(back)
		roadsAt[r.to] = append(roadsAt[r.to], back)
	}
	for _, v := range c.villages {
		streets := roadsAt[v.node]
		for i := 0; i < len(streets); i++ {
			streets = append(streets, c.lanesOff(streets[i], v)...)
		}
		for _, street := range streets {
			c.lineWithHouses(street, v)
		}
	}
}

// vacant reports whether there is dry, unused ground for so many metres around p.
func (c *country) vacant(p r2.Vec, metres float64) bool {
	return c.inset(p) > metres && c.ashore(p) > 60+metres && !c.waters.near(p, metres+10) && !c.built.near(p, metres)
}

func (c *country) lanesOff(street geo.Line, v village) []geo.Line {
	const (
		step  = 50 // metres between a lane's points
		clear = 40 // metres that it keeps from other streets
	)
	var lanes []geo.Line
	for i := 1; i < len(street)-1 && geo.Distance(street[i], v.center) < 0.6*v.radius; i++ {
		if c.random.Float64() > 0.45 {
			continue
		}
		heading := geo.Bearing(r2.Sub(street[i+1], street[i-1])) + geo.Angle(c.random.IntN(2)*2-1)*90*geo.Degree
		lane, bend := geo.Line{street[i]}, geo.Angle(c.between(-7, 7))*geo.Degree
		for n := 2 + c.random.IntN(5); n > 0; n, heading = n-1, heading+bend {
			p := r2.Add(lane[len(lane)-1], r2.Scale(step, heading.Direction()))
			if !c.vacant(p, clear) || geo.Distance(p, v.center) > v.radius {
				break
			}
			lane = append(lane, p)
		}
		if len(lane) > 2 {
			lanes = append(lanes, lane)
			c.addRoad(road{line: lane, class: terrain.Minor})
		}
	}
	return lanes
}

func (c *country) lineWithHouses(street geo.Line, v village) {
	for _, side := range []float64{-1, 1} {
		for along, end := c.between(5, 20), min(street.Length(), 1.4*v.radius); along < end-5; along += c.between(24, 34) {
			front := street.Along(along)
			out := geo.Distance(front, v.center) / v.radius
			if c.random.Float64() < 0.08+0.9*ramp(out, 0.7, 1.4) {
				continue
			}
			length, depth, height := c.between(11, 17), c.between(8, 11), c.between(6, 9)
			if v.town && out < 0.4 {
				length, depth, height = length+4, depth+3, c.between(9, 16)
			}
			axis := r2.Unit(r2.Sub(street.Along(along+5), front))
			center := r2.Add(front, r2.Scale(side*(c.between(13, 19)+depth/2), leftOf(axis)))
			if !c.vacant(center, length/2+4) {
				continue
			}
			u, w := r2.Scale(length/2, axis), r2.Scale(depth/2, leftOf(axis))
			a, b := r2.Sub(center, u), r2.Add(center, u)
			c.built.add(geo.Line{geo.Lerp(a, b, 0.25), geo.Lerp(a, b, 0.75)}, depth)
			outline := geo.Line{r2.Sub(a, w), r2.Sub(b, w), r2.Add(b, w), r2.Add(a, w)}
			c.add(terrain.Feature{Kind: terrain.KindBuilding, Height: math.Round(height), Geometry: c.polygon(outline)})
		}
	}
}
