package interchange

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

// mapperFile is a scenario of ORBAT Mapper.
type mapperFile struct {
	Name, Description, StartTime loose
	Sides                        []struct {
		mapperUnit
		StandardIdentity loose
		Groups           []mapperUnit
	}
	Layers, LayerStack []struct {
		Name, Kind      loose
		Features, Items []mapperItem
	}
	Events []json.RawMessage
}

type mapperUnit struct {
	ID, Name, ShortName, SIDC loose
	Location                  json.RawMessage
	State                     []mapperState
	SubUnits                  []mapperUnit
	Equipment                 []struct {
		Name  loose
		Count float64
	}
}

type mapperState struct {
	T, SIDC  loose
	Location json.RawMessage // null takes the unit off the map
}

type mapperItem struct {
	feature
	Name, Kind, GraphicKind, SIDC loose
	ControlPoints                 json.RawMessage
	Meta, GeometryMeta            struct {
		Name   loose
		Radius float64 // metres
	}
}

// mapperTime reads a time that is written out, or given in milliseconds.
func mapperTime(text loose) time.Time {
	if milliseconds, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return time.UnixMilli(milliseconds).UTC()
	}
	t, _ := time.Parse(time.RFC3339, string(text)) // what has no time holds from the start
	return t
}

func (s *Source) readMapper(data []byte, moment time.Time) error {
	var file mapperFile
	if err := decodeJSON(data, &file); err != nil {
		return err
	}
	s.Format, s.name, s.description = "ORBAT Mapper", string(file.Name), string(file.Description)
	if s.start = moment; moment.IsZero() {
		s.start = mapperTime(file.StartTime)
	}
	changes := 0
	var walk func(units []mapperUnit, side *side, parent *unit)
	walk = func(units []mapperUnit, side *side, parent *unit) {
		for i := range units {
			u := s.add(string(units[i].ID), string(cmp.Or(units[i].Name, units[i].ShortName)), false)
			u.side, u.parent = side, parent
			changes += s.readMapperUnit(u, &units[i], moment.IsZero())
			walk(units[i].SubUnits, side, u)
		}
	}
	for _, written := range file.Sides {
		side := &side{id: string(written.ID), name: string(written.Name)}
		if force, ok := mapperForces[written.StandardIdentity]; ok {
			side.force = &force
		}
		s.sides = append(s.sides, side)
		for _, group := range written.Groups {
			if len(group.SubUnits) > 0 {
				heading := s.addHeading(string(group.ID), string(group.Name))
				heading.side = side
				walk(group.SubUnits, side, heading)
			}
		}
		walk(written.SubUnits, side, nil)
	}
	// Historians often draw both parties as friends, in different colours.
	if len(s.sides) == 2 && file.Sides[0].StandardIdentity == "3" && file.Sides[1].StandardIdentity == "3" {
		s.sides[1].force = new(cgf.Opposing)
		s.guessf("%s: both sides are drawn as friends; this one is taken to be the opposing force", s.sides[1].name)
	}

	for _, layer := range slices.Concat(file.Layers, file.LayerStack) {
		if layer.Kind != "" && layer.Kind != "overlay" {
			s.dropf("%s: a %s layer is not imported", layer.Name, layer.Kind)
		}
		for _, item := range slices.Concat(layer.Features, layer.Items) {
			s.readMapperItem(&item)
		}
	}
	s.dropCount(changes, "later moves and changes of units")
	s.dropCount(len(file.Events), "events of the timeline")
	return nil
}

var mapperForces = map[loose]cgf.Force{"2": cgf.Friendly, "3": cgf.Friendly, "4": cgf.Neutral, "5": cgf.Opposing, "6": cgf.Opposing}

// readMapperUnit reads a unit as it is at the start, and returns how many later states it has. With ahead, one that is not
// yet on the map takes its first position.
func (s *Source) readMapperUnit(u *unit, written *mapperUnit, ahead bool) (later int) {
	location, code := written.Location, written.SIDC
	given := func(location json.RawMessage) bool { return len(location) > 0 && string(location) != "null" }
	slices.SortStableFunc(written.State, func(a, b mapperState) int { return mapperTime(a.T).Compare(mapperTime(b.T)) })
	for _, state := range written.State {
		switch t := mapperTime(state.T); {
		case !t.After(s.start):
			if code = cmp.Or(state.SIDC, code); len(state.Location) > 0 {
				location = state.Location
			}
		case ahead && !given(location) && given(state.Location):
			location = state.Location
			s.guessf("%s: it has no position at the start, and takes its first, of %s", u.name, t.Format("2006-01-02 15:04"))
		default:
			later++
		}
	}
	if s.setSymbol(u, string(code)); given(location) {
		at, err := lonLat(location)
		s.setPosition(u, at, err)
	}
	for _, held := range written.Equipment {
		if held.Count >= 1 {
			u.holdings = append(u.holdings, holding{string(held.Name), int(min(held.Count, scenario.MaxEntities))})
		}
	}
	return later
}

func (s *Source) readMapperItem(item *mapperItem) {
	g := graphic{name: cmp.Or(string(item.Name), string(item.Meta.Name), item.property("name")), shape: scenario.Line}
	g.Identity, g.Symbol = string(item.ID), string(item.SIDC)
	radius := max(item.Meta.Radius, item.GeometryMeta.Radius)
	switch {
	case item.ControlPoints != nil:
		for _, word := range []string{"area", "zone", "objective", "position"} {
			if strings.Contains(string(item.GraphicKind), word) {
				g.shape = scenario.Area
			}
		}
		var err error
		g.points, err = lonLats(item.ControlPoints)
		s.addGraphic(g, err)
	case item.Geometry == nil:
		s.dropf("%s: its kind, %s, is not a graphic", g.name, cmp.Or(item.Kind, "unknown"))
	case radius > 0:
		const corners = 36
		center, err := lonLat(item.Geometry.Coordinates)
		chart := geo.NewMap(center)
		for i := range corners {
			g.points = append(g.points, chart.Unproject(r2.Scale(radius, geo.Angle(2*math.Pi*float64(i)/corners).Direction())))
		}
		g.shape = scenario.Area
		s.addGraphic(g, err)
	default:
		s.addGeometry(g, item.Geometry)
	}
}
