package interchange

import (
	"slices"
	"strconv"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
)

// text returns a key with a value, or with none for an empty one.
func text(key, value string) tree.Pair {
	if value == "" {
		return tree.Pair{Key: key}
	}
	return tree.Pair{Key: key, Value: tree.Text(value)}
}

// label is text for what must not be taken for a number.
func label(key, value string) tree.Pair {
	if value == "" {
		return tree.Pair{Key: key}
	}
	return tree.Pair{Key: key, Value: tree.Name(value)}
}

func when(condition bool, value string) string {
	if condition {
		return value
	}
	return ""
}

func (h holding) pairs() []tree.Pair {
	return []tree.Pair{text("type", h.kind), text("count", when(h.count > 0, strconv.Itoa(h.count)))}
}

// makeupPairs returns the keys that say what a unit is made of. Those that it lacks have no value.
func (u *unit) makeupPairs() []tree.Pair {
	var first holding
	members := tree.Pair{Key: "members"}
	if len(u.makeup) > 0 {
		first = u.makeup[0]
	}
	if len(u.makeup) > 1 {
		var items []*tree.Node
		for _, h := range u.makeup[1:] {
			items = append(items, tree.Map(h.pairs()...))
		}
		members.Value = tree.List(items...)
	}
	return append(first.pairs(), members)
}

const highestFlight = 30e3 // metres

// givenPairs returns the keys that are written only if the source has them.
func (u *unit) givenPairs() []tree.Pair {
	at := ""
	if u.at != nil {
		at = u.at.String()
	}
	return []tree.Pair{
		text("at", at), text("heading", u.facing), text("formation", u.formation),
		text("altitude", when(u.domain == catalog.Air && u.height >= 1 && u.height < highestFlight, strconv.Itoa(int(u.height))+"m")),
		text("echelon", when(u.echelon != catalog.NoEchelon, u.echelon.String())),
		label("symbol", u.Symbol), text("dis", when(u.dis != catalog.EntityType{}, u.dis.String())), label("id", u.Identity),
	}
}

// needsPlace reports whether a unit, or one that would be laid out from it, has equipment.
func (u *unit) needsPlace() bool {
	return len(u.makeup) > 0 || slices.ContainsFunc(u.below, func(sub *unit) bool { return sub.at == nil && sub.needsPlace() })
}

// pairs returns the keys of a graphic but its name. Those that it lacks have no value.
func (g *graphic) pairs() (pairs []tree.Pair) {
	for _, shape := range []scenario.Shape{scenario.Point, scenario.Line, scenario.Area} {
		pair := tree.Pair{Key: string(shape)}
		if shape == g.shape {
			items := make([]*tree.Node, len(g.points))
			for i, at := range g.points {
				items[i] = tree.Text(at.String())
			}
			if pair.Value = items[0]; shape != scenario.Point {
				pair.Value = tree.List(items...)
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
