package terrain

import "math"

// material is what covers one cell of the ground. It is finer than Surface: it knows heights, and what lies under a road.
type material uint8

const (
	open material = iota
	road
	trail
	footpath
	passage // a path through a building
	marsh
	water
	ford
	bridge  // a road over water
	viaduct // a bridge over land
	footbridge
	lowestWood                                // 1 m high, and then one for each metre
	lowestBuilding = lowestWood + tallestWood // the same up to fineBuildings, and then one for each 10 m
	materialCount  = int(math.MaxUint8) + 1
	tallestWood    = 64  // metres
	fineBuildings  = 100 // metres
)

func woodOf(height float64) material {
	return lowestWood + material(min(max(math.Round(height), 1), tallestWood)-1)
}

func buildingOf(height float64) material {
	if height > fineBuildings {
		height = fineBuildings + (height-fineBuildings)/10
	}
	return material(min(float64(lowestBuilding)+max(math.Round(height), 1)-1, math.MaxUint8))
}

// flags say what a material, or any of those in a square, does. The low bits are one for each Mobility that it stops.
type flags uint8

const (
	screens  flags = 1 << (mobilities + iota) // stands in the way of sight
	ungraded                                  // the slope of the land counts for vehicles
	pathless                                  // and on foot
)

func bars(m Mobility) flags { return 1 << m }

// properties is all that is known of a material.
type properties struct {
	height  float32 // metres
	surface Surface
	flags   flags
}

var materials = func() (table [materialCount]properties) {
	for i := range table {
		table[i] = material(i).describe()
	}
	return table
}()

func (m material) describe() properties {
	var p properties
	switch {
	case m >= lowestBuilding:
		steps := float32(m-lowestBuilding) + 1
		p = properties{steps + 9*max(steps-fineBuildings, 0), Building, screens}
	case m >= lowestWood:
		p = properties{float32(m-lowestWood) + 1, Wood, screens}
	default:
		p.surface = [...]Surface{
			open: Open, road: Road, trail: Trail, footpath: Trail, passage: Trail, marsh: Marsh, water: Water, ford: Ford,
			bridge: Bridge, viaduct: Bridge, footbridge: Bridge,
		}[m]
	}
	for who := range Mobility(mobilities) {
		if levelPace[who][p.surface] == 0 {
			p.flags |= bars(who)
		}
	}
	if !p.surface.Graded() {
		p.flags |= ungraded | pathless
	}
	switch m {
	case footpath:
		p.flags |= ungraded
	case passage:
		p.flags |= bars(Wheeled) | bars(Tracked) | bars(Amphibious)
	case viaduct:
		p.flags |= bars(Ship)
	case footbridge:
		p.flags |= bars(Wheeled) | bars(Tracked)
	}
	return p
}

// over returns what comes of laying the material on another. A road that meets water crosses it, tagged as a bridge or not.
func (m material) over(under material) material {
	wet := under == water || under == bridge || under == footbridge
	switch m {
	case ford:
		if !wet {
			return under
		}
	case footpath:
		switch {
		case wet:
			return footbridge
		case under == ford || under == marsh:
			return under
		case under >= lowestBuilding || under == passage:
			return passage
		}
	case road, trail:
		if wet {
			return bridge
		}
		if under == ford {
			return ford
		}
	case viaduct:
		if wet || under == ford {
			return bridge
		}
	}
	return m
}
