package render

import (
	"image/color"

	"github.com/opfor/opfor/terrain"
)

// Style says how a map is drawn. Its zero value shows everything, as on paper.
type Style struct {
	Dark   bool
	Hidden Layer
}

// Layer is a set of the kinds of thing that a map shows.
type Layer uint8

// The layers.
const (
	Shading Layer = 1 << iota
	Contours
	Cover // woods and marsh
	Water
	Buildings
	Roads
	PlaceNames
)

var layers = [...]Layer{
	terrain.KindRoad: Roads, terrain.KindRiver: Water, terrain.KindLake: Water, terrain.KindSea: Water, terrain.KindFord: Water,
	terrain.KindWood: Cover, terrain.KindMarsh: Cover, terrain.KindBuilding: Buildings, terrain.KindPlace: PlaceNames,
}

// Margin returns the colour of what lies off the ground.
func (s Style) Margin() color.NRGBA {
	ink := s.inks().margin
	ink.A = 255
	return ink
}

// inks are the colours of a style.
type inks struct {
	wood, marsh, reed, water, bank, ford, building, bridge color.NRGBA
	contour, height, name, waterName, halo                 color.NRGBA
	margin                                                 color.NRGBA // over what lies outside the play area
	fill, casing                                           [terrain.Path + 1]color.NRGBA
	tints                                                  *tints
	highlight                                              float32 // how much a slope that faces the light is brightened
}

func (s Style) inks() *inks {
	if s.Dark {
		return &night
	}
	return &day
}

var day = inks{
	wood: color.NRGBA{178, 209, 156, 255}, marsh: color.NRGBA{203, 226, 212, 255}, reed: color.NRGBA{104, 160, 190, 255},
	water: color.NRGBA{158, 202, 228, 255}, bank: color.NRGBA{84, 146, 194, 255}, ford: color.NRGBA{222, 236, 238, 255},
	building: color.NRGBA{84, 74, 72, 235}, bridge: color.NRGBA{40, 36, 34, 255},
	contour: color.NRGBA{156, 104, 58, 255}, height: color.NRGBA{134, 84, 42, 255},
	name: color.NRGBA{38, 34, 32, 255}, waterName: color.NRGBA{40, 100, 160, 255}, halo: color.NRGBA{250, 248, 238, 150},
	margin:    color.NRGBA{226, 226, 222, 215},
	fill:      [...]color.NRGBA{{226, 122, 88, 255}, {250, 208, 106, 255}, {255, 255, 252, 255}, {255, 255, 252, 255}, {}},
	casing:    [...]color.NRGBA{{140, 62, 44, 255}, {150, 108, 48, 255}, {120, 112, 104, 255}, {104, 84, 62, 215}, {84, 76, 70, 190}},
	tints:     newTints([][3]float32{{229, 237, 211}, {242, 240, 218}, {241, 232, 208}, {235, 222, 201}, {240, 234, 226}}),
	highlight: 1,
}

var night = inks{
	wood: color.NRGBA{36, 62, 50, 255}, marsh: color.NRGBA{38, 60, 66, 255}, reed: color.NRGBA{66, 110, 136, 255},
	water: color.NRGBA{30, 62, 94, 255}, bank: color.NRGBA{62, 116, 164, 255}, ford: color.NRGBA{120, 150, 170, 255},
	building: color.NRGBA{132, 134, 142, 235}, bridge: color.NRGBA{190, 192, 196, 255},
	contour: color.NRGBA{114, 106, 92, 255}, height: color.NRGBA{168, 152, 122, 255},
	name: color.NRGBA{214, 218, 222, 255}, waterName: color.NRGBA{128, 176, 220, 255}, halo: color.NRGBA{24, 28, 32, 150},
	margin:    color.NRGBA{22, 25, 29, 215},
	fill:      [...]color.NRGBA{{176, 112, 80, 255}, {164, 140, 84, 255}, {112, 118, 126, 255}, {112, 118, 126, 255}, {}},
	casing:    [...]color.NRGBA{{70, 48, 40, 255}, {66, 58, 42, 255}, {60, 64, 70, 255}, {140, 132, 118, 190}, {130, 128, 122, 160}},
	tints:     newTints([][3]float32{{44, 50, 55}, {49, 53, 57}, {55, 56, 58}, {61, 59, 59}, {70, 69, 71}}),
	highlight: 3,
}

// tints run from the valley floors to the summits.
type tints [256][3]float32

func newTints(stops [][3]float32) *tints {
	var table tints
	for i := range table {
		at := float32(i) / float32(len(table)) * float32(len(stops)-1)
		for c := range 3 {
			under, over := stops[int(at)][c], stops[int(at)+1][c]
			table[i][c] = under + (over-under)*(at-float32(int(at)))
		}
	}
	return &table
}
