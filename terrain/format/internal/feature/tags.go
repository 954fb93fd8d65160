package feature

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/opfor/opfor/terrain"
)

// tags are a shape's attributes, with keys in lower case.
type tags map[string]string

// verdict is what attributes say of a shape.
type verdict uint8

const (
	untold     verdict = iota // nothing
	irrelevant                // that it is something that Opfor has no use for
	relevant
	coastline // that it is the sea's edge, with the land on its left
)

// Widths in metres, where the data gives none. Water under 5 m wide stops nobody.
const (
	streamWidth = 2
	ditchWidth  = 1
	storey      = 3 // metres high
)

// noKind is the kind of a shape that is no feature.
const noKind = ^terrain.Kind(0)

func road(class terrain.RoadClass) terrain.Feature {
	return terrain.Feature{Kind: terrain.KindRoad, Class: class}
}

var highways = index(map[string]terrain.Feature{
	"motorway motorway_link trunk trunk_link":                                    road(terrain.Highway),
	"primary primary_link secondary secondary_link":                              road(terrain.Main),
	"tertiary tertiary_link unclassified residential living_street service road": road(terrain.Minor),
	"track track_grade1 track_grade2 track_grade3 track_grade4 track_grade5":     road(terrain.Track),
	"path footway cycleway bridleway steps pedestrian":                           road(terrain.Path),
	"ford": {Kind: terrain.KindFord},
})

// meanings gives, for OpenStreetMap's keys in order of precedence, the feature that each value stands for.
var meanings = []struct {
	key    string
	values map[string]terrain.Feature
}{
	{"highway", highways},
	{"waterway", index(map[string]terrain.Feature{
		"river riverbank canal tidal_channel": {Kind: terrain.KindRiver},
		"stream":                              {Kind: terrain.KindRiver, Width: streamWidth},
		"ditch drain":                         {Kind: terrain.KindRiver, Width: ditchWidth},
	})},
	{"water", index(map[string]terrain.Feature{"river canal": {Kind: terrain.KindRiver}})},
	{"natural", index(map[string]terrain.Feature{
		"water":             {Kind: terrain.KindLake},
		"wood":              {Kind: terrain.KindWood},
		"wetland marsh mud": {Kind: terrain.KindMarsh},
	})},
	{"landuse", index(map[string]terrain.Feature{"forest": {Kind: terrain.KindWood}, "reservoir": {Kind: terrain.KindLake}})},
	{"ford", index(map[string]terrain.Feature{"yes stepping_stones": {Kind: terrain.KindFord}})},
	{"place", index(map[string]terrain.Feature{"city town village hamlet suburb": {Kind: terrain.KindPlace}})},
}

// faccCodes are the feature codes of military vector data, such as VMap and MGCP.
var faccCodes = index(map[string]terrain.Feature{
	"ap030":             road(terrain.Minor),
	"ap010":             road(terrain.Track),
	"ap050":             road(terrain.Path),
	"aq040":             {Kind: terrain.KindRoad, Class: terrain.Minor, Bridge: true},
	"aq130":             {Kind: terrain.KindRoad, Class: terrain.Minor, Tunnel: true},
	"bh140 bh020":       {Kind: terrain.KindRiver},
	"bh030":             {Kind: terrain.KindRiver, Width: ditchWidth},
	"bh080 bh082 bh130": {Kind: terrain.KindLake},
	"ba040":             {Kind: terrain.KindSea},
	"ec015 ec030":       {Kind: terrain.KindWood},
	"bh095 ed010 ed020": {Kind: terrain.KindMarsh},
	"al013 al015":       {Kind: terrain.KindBuilding},
	"bh070":             {Kind: terrain.KindFord},
})

// nameWords are the words in a file's name that suggest what it holds.
var nameWords = index(map[string]terrain.Kind{
	"road street highway":   terrain.KindRoad,
	"river stream waterway": terrain.KindRiver,
	"lake water":            terrain.KindLake,
	"sea ocean":             terrain.KindSea,
	"wood forest woodland":  terrain.KindWood,
	"marsh marshe wetland":  terrain.KindMarsh,
	"building":              terrain.KindBuilding,
	"ford":                  terrain.KindFord,
	"place":                 terrain.KindPlace,
})

// index gives each of the words in a key its own entry.
func index[T any](groups map[string]T) map[string]T {
	entries := map[string]T{}
	for words, value := range groups {
		for word := range strings.FieldsSeq(words) {
			entries[word] = value
		}
	}
	return entries
}

// kindInName reads the last word of a name, as that says what the thing is: Lake District roads are roads, and road signs are not.
func kindInName(name string) *terrain.Kind {
	words := nameWord.FindAllString(nameSuffixes.ReplaceAllString(strings.ToLower(name), ""), -1)
	if len(words) == 0 {
		return nil
	}
	if kind, ok := nameWords[strings.TrimSuffix(words[len(words)-1], "s")]; ok {
		return &kind
	}
	return nil
}

var (
	nameWord     = regexp.MustCompile(`[a-z]+`)
	nameSuffixes = regexp.MustCompile(`([^a-z]+(wgs|nad|etrs|epsg|utm[^a-z]*\d+[ns]|utm|lines?|areas?|polygons?|points?|v)?)+$`)
)

// describe returns the kind of feature that OpenStreetMap's tags stand for.
func (t tags) describe() (terrain.Feature, verdict) {
	if t["natural"] == "coastline" {
		return terrain.Feature{Kind: terrain.KindSea}, coastline
	}
	if t.yes("building") && t["building"] != "roof" && t["location"] != "underground" {
		return terrain.Feature{Kind: terrain.KindBuilding}, relevant
	}
	v := untold
	for _, meaning := range meanings {
		if value, ok := t[meaning.key]; ok {
			if f, ok := meaning.values[strings.ToLower(value)]; ok {
				return f, relevant
			}
			v = irrelevant
		}
	}
	return terrain.Feature{Kind: noKind}, v
}

// otherTag finds the tags that ogr2ogr packs into one attribute.
var otherTag = regexp.MustCompile(`"([^"]+)"=>"([^"]*)"`)

// describeRecord is describe for GeoJSON and shapefiles, which also come with Opfor's own attributes, Geofabrik's or military codes.
func (t tags) describeRecord() (terrain.Feature, verdict, error) {
	for _, m := range otherTag.FindAllStringSubmatch(t["other_tags"], -1) {
		t[m[1]] = m[2]
	}
	f, v := t.describe()
	if class := strings.ToLower(t["fclass"]); v == untold && class != "" {
		// Geofabrik gives an OpenStreetMap value without its key.
		v = irrelevant
		if class == "building" {
			f, v = terrain.Feature{Kind: terrain.KindBuilding}, relevant
		}
		for _, meaning := range meanings {
			if known, ok := meaning.values[class]; ok {
				f, v = known, relevant
			}
		}
	}
	if code := strings.ToLower(cmp.Or(t["f_code"], t["fcode"])); v == untold && faccCode.MatchString(code) {
		v = irrelevant
		if known, ok := faccCodes[code]; ok {
			f, v = known, relevant
		}
	}
	// Other people's files use these two names too, so a value that is not Opfor's is a mistake only beside a kind that is.
	var kind terrain.Kind
	if t["kind"] == "" || kind.UnmarshalText([]byte(t["kind"])) != nil {
		return f, v, nil
	}
	f = t.as(kind, f)
	if _, known := highways[strings.ToLower(t["class"])]; kind == terrain.KindRoad && t["class"] != "" && !known {
		err := f.Class.UnmarshalText([]byte(t["class"]))
		return f, relevant, err
	}
	return f, relevant, nil
}

// as returns a feature of a given kind, with the class that the tags give a road. The one described stands if it is of that kind.
func (t tags) as(kind terrain.Kind, described terrain.Feature) terrain.Feature {
	if described.Kind == kind {
		return described
	}
	f := terrain.Feature{Kind: kind, Class: terrain.Minor}
	class := strings.ToLower(cmp.Or(t["class"], t["type"]))
	if known, ok := highways[class]; ok && known.Kind == terrain.KindRoad {
		f.Class = known.Class
	} else {
		_ = f.Class.UnmarshalText([]byte(class)) // a class of some other scheme leaves it minor
	}
	return f
}

var faccCode = regexp.MustCompile(`^[a-z]{2}\d{3}$`)

// detail adds what else the tags say of a feature whose kind is settled.
func (t tags) detail(f terrain.Feature) terrain.Feature {
	f.Name = t["name"]
	f.Width = cmp.Or(metres(t["width"]), f.Width)
	f.Height = cmp.Or(metres(t["height"]), storey*metres(t["building:levels"]))
	switch f.Kind {
	case terrain.KindRoad:
		f.Bridge = f.Bridge || t.yes("bridge")
		f.Tunnel = f.Tunnel || t.yes("tunnel") && t["tunnel"] != "building_passage"
		f.Ford = t.yes("ford")
		return f
	case terrain.KindRiver:
		f.Tunnel = t.yes("tunnel") || t.yes("bridge") // in a culvert or on an aqueduct, it is in nobody's way
	}
	f.Class = 0
	return f
}

func (t tags) yes(key string) bool {
	switch strings.ToLower(t[key]) {
	case "", "no", "n", "false", "f", "0", "none":
		return false
	}
	return true
}

var length = regexp.MustCompile(`^\s*(\d{1,3}(?:[.,]\d*)?)\s*(m|ft|'.*)?\s*$`)

// metres reads a length such as "4.5", "4,5 m" or "15 ft". It is 0, the usual, for anything else, and for a kilometre or more.
func metres(text string) float64 {
	if text == "" {
		return 0
	}
	m := length.FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	value, _ := strconv.ParseFloat(strings.Replace(m[1], ",", ".", 1), 64)
	if m[2] != "" && m[2] != "m" {
		return value * 0.3048
	}
	return value
}
