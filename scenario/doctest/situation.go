package doctest

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"go.yaml.in/yaml/v3"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

// MaxSeeds is the most seeds that one situation is played over.
const MaxSeeds = 1000

const (
	usualSeeds    = 10
	usualDuration = 10 * time.Minute
	// usualMargin is the play area round a situation's places. It leaves room for a flanking move.
	usualMargin = "3.5km"
)

// chart is the map of every situation, so that point(x, y) means the same in a test as in its runs.
var chart = geo.NewMap(geo.LatLon{Lat: 50, Lon: 11.55})

// situation is what a test asks to have played.
type situation struct {
	scenario *scenario.Scenario
	seeds    int
	duration time.Duration
}

// shortSides are the sides that a situation can give as just a list of units.
var shortSides = []struct{ key, name, force string }{{"blue", "Blue", "friendly"}, {"red", "Red", "opposing"}, {"civilians", "Civilians", "neutral"}}

// readSituation loads the scenario that a table describes or names. Its problems with the table itself are at the test's file.
func readSituation(file string, table behavior.Value) (*situation, error) {
	if table.Kind != behavior.Table {
		return nil, errors.New("a situation is a table with keys, such as { red = { ... }, blue = { ... } }")
	}
	seeds, err := setting(table, "seeds", behavior.CountType)
	if err == nil && seeds.Given() && (seeds.Number < 1 || seeds.Number > MaxSeeds) {
		err = fmt.Errorf("seeds: give from 1 to %d", MaxSeeds)
	}
	duration, durationErr := setting(table, "duration", behavior.DurationType)
	if err = cmp.Or(err, durationErr); err != nil {
		return nil, err
	}

	var s *scenario.Scenario
	if named := table.Get("scenario"); named.Given() {
		s, err = loadNamed(file, named.String(), table.Keys)
	} else {
		s, err = loadDescribed(file, table)
	}
	if err != nil {
		return nil, err
	}
	return &situation{s, cmp.Or(int(seeds.Number), usualSeeds), cmp.Or(duration.Duration(), s.Duration, usualDuration)}, nil
}

func setting(table behavior.Value, key string, kind behavior.Type) (behavior.Value, error) {
	v, err := (&behavior.Param{Type: kind, Optional: true}).Accept(table.Get(key), behavior.Names{})
	if err != nil {
		return v, fmt.Errorf("%s: %w", key, err)
	}
	return v, nil
}

func loadNamed(file, name string, keys []behavior.Value) (*scenario.Scenario, error) {
	for _, key := range keys {
		if !slices.Contains([]string{"scenario", "seeds", "duration"}, key.Text) {
			return nil, fmt.Errorf("%s: a situation that names a scenario takes only seeds and duration", key)
		}
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(file), name)
	}
	return scenario.Load(name)
}

func loadDescribed(file string, table behavior.Value) (*scenario.Scenario, error) {
	var t translator
	document := t.data("", table).(map[string]any)
	if err := t.expand(document); err != nil {
		return nil, err
	}
	text, err := yaml.Marshal(document)
	if err != nil {
		return nil, err
	}
	// Nobody sees this text, so its lines would mislead.
	unsaved := filepath.Clean(file) + ".yaml"
	s, err := scenario.LoadText(unsaved, string(text))
	var problems problem.List
	problems.Include(err, file, 0)
	for i := range problems {
		if p := &problems[i]; p.File == unsaved {
			p.File, p.Line = file, 0
		}
	}
	return s, problems.Err()
}

// translator turns Lua's data into a scenario's.
type translator struct {
	graphics []any // made for lines and areas that have no name
}

// data returns a value as YAML would hold it under a key.
func (t *translator) data(key string, v behavior.Value) any {
	switch v.Kind {
	case behavior.Boolean:
		return v.True()
	case behavior.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(v.Number, 'f', -1, 64)}
	case behavior.Point:
		return position(v.Points[0])
	case behavior.Line, behavior.Area:
		return t.outline(key, v)
	case behavior.List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = t.data("", item)
		}
		return items
	case behavior.Table:
		entries := map[string]any{}
		for i, key := range v.Keys {
			entries[key.String()] = t.data(key.Text, v.Items[i])
		}
		return entries
	}
	return v.String()
}

// outline returns a place's corners where a scenario takes those, and otherwise the name of a graphic that has them.
func (t *translator) outline(key string, place behavior.Value) any {
	corners := make([]any, len(place.Points))
	for i, p := range place.Points {
		corners[i] = position(p)
	}
	shape := "line"
	if place.Kind == behavior.Area {
		shape = "area"
	}
	if key == shape || len(corners) == 1 {
		return corners
	}
	name := fmt.Sprintf("%s %d", cmp.Or(key, shape), len(t.graphics)+1)
	t.graphics = append(t.graphics, map[string]any{"name": name, shape: corners})
	return name
}

func position(p r2.Vec) string {
	at := chart.Unproject(p)
	return fmt.Sprintf("%.9f, %.9f", at.Lat, at.Lon)
}

// expand replaces a situation's short forms by what they stand for.
func (t *translator) expand(document map[string]any) error {
	take := func(key string) any {
		defer delete(document, key)
		return document[key]
	}
	add := func(key string, items ...any) {
		list, isList := document[key].([]any)
		if !isList && document[key] != nil {
			list = []any{document[key]}
		}
		document[key] = append(list, items...)
	}
	take("seeds")
	take("duration")
	add("graphics", t.graphics...)
	for _, side := range shortSides {
		if units := take(side.key); units != nil {
			add("sides", map[string]any{"name": side.name, "force": side.force, "units": units})
		}
	}

	ground, features := take("ground"), take("features")
	if document["terrain"] != nil {
		if ground != nil || features != nil {
			return errors.New("give either terrain, or ground and features")
		}
		return nil
	}
	generate := map[string]any{"flat": true}
	if options, ok := ground.(map[string]any); ok {
		generate = options
	} else if ground != nil && ground != "flat" {
		return errors.New(`ground is "flat", or a table for generated country, such as { seed = 3, size = "12km" }`)
	}
	generate["center"] = position(r2.Vec{})
	terrain := map[string]any{"generate": generate, "features": features}
	if generate["size"] == nil {
		terrain["margin"] = usualMargin
	}
	document["terrain"] = terrain
	return nil
}
