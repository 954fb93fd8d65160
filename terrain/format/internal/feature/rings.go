package feature

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// closed returns a ring that ends where it starts.
func closed(ring orb.Ring) orb.Ring {
	if len(ring) == 0 || ring[0] == ring[len(ring)-1] {
		return ring
	}
	return append(slices.Clip(ring), ring[0])
}

func isLoop(line orb.LineString) bool { return line[0] == line[len(line)-1] }

// join links lines that share an end into the longest chains that they make. Unless directed, it turns lines round to fit.
func join(lines []orb.LineString, directed bool) (chains []orb.LineString) {
	starts, ends := map[orb.Point][]int{}, map[orb.Point][]int{}
	for i, line := range lines {
		starts[line[0]] = append(starts[line[0]], i)
		ends[line[len(line)-1]] = append(ends[line[len(line)-1]], i)
	}
	used := make([]bool, len(lines))
	take := func(at map[orb.Point][]int, p orb.Point) orb.LineString {
		for len(at[p]) > 0 {
			i := at[p][0]
			if at[p] = at[p][1:]; !used[i] {
				used[i] = true
				return lines[i]
			}
		}
		return nil
	}
	extend := func(chain orb.LineString, with, against map[orb.Point][]int) orb.LineString {
		for !isLoop(chain) {
			tip := chain[len(chain)-1]
			next := take(with, tip)
			if next == nil && !directed {
				next = take(against, tip)
			}
			if next == nil {
				break
			}
			if next[0] != tip {
				next = next.Clone()
				next.Reverse()
			}
			chain = append(chain, next[1:]...)
		}
		return chain
	}
	for i, line := range lines {
		if used[i] {
			continue
		}
		used[i] = true
		chain := extend(line.Clone(), starts, ends)
		chain.Reverse()
		chain = extend(chain, ends, starts)
		chain.Reverse()
		chains = append(chains, chain)
	}
	return chains
}

// rings joins the edges of an area. Where an extract has left some out, each gap is bridged to the nearest loose end.
func rings(edges []orb.LineString) (all []orb.Ring) {
	var open []orb.LineString
	for _, chain := range join(edges, false) {
		if isLoop(chain) {
			all = append(all, orb.Ring(chain))
		} else {
			open = append(open, chain)
		}
	}
	for len(open) > 0 {
		chain := open[0]
		open = open[1:]
		for {
			tip := chain[len(chain)-1]
			nearest, gap, backwards := -1, planar.DistanceSquared(tip, chain[0]), false
			for i, other := range open {
				start, end := planar.DistanceSquared(tip, other[0]), planar.DistanceSquared(tip, other[len(other)-1])
				if min(start, end) < gap {
					nearest, gap, backwards = i, min(start, end), end < start
				}
			}
			if nearest < 0 {
				break
			}
			if backwards {
				open[nearest].Reverse()
			}
			chain = append(chain, open[nearest]...)
			open = slices.Delete(open, nearest, nearest+1)
		}
		all = append(all, closed(orb.Ring(chain)))
	}
	return all
}

// nest puts each hole in the smallest outline that holds it, and returns the holes that none does.
func nest(outlines, holes []orb.Ring) (polygons orb.MultiPolygon, strays []orb.Ring) {
	type outline struct {
		ring  orb.Ring
		bound orb.Bound
		area  float64
	}
	sorted := make([]outline, len(outlines))
	for i, ring := range outlines {
		sorted[i] = outline{ring, ring.Bound(), math.Abs(planar.Area(ring))}
	}
	slices.SortStableFunc(sorted, func(a, b outline) int { return cmp.Compare(a.area, b.area) })
	for _, o := range sorted {
		polygons = append(polygons, orb.Polygon{o.ring})
	}
	for _, hole := range holes {
		bound := hole.Bound()
		i := slices.IndexFunc(sorted, func(o outline) bool {
			return o.bound.Contains(bound.Min) && o.bound.Contains(bound.Max) && planar.RingContains(o.ring, hole[0])
		})
		if i < 0 {
			strays = append(strays, hole)
		} else {
			polygons[i] = append(polygons[i], hole)
		}
	}
	return polygons, strays
}
