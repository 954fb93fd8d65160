package author

import (
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/ui/text"
)

var (
	featureKinds = []string{"road", "river", "lake", "sea", "wood", "marsh", "building", "ford", "place"}
	roadClasses  = []string{"highway", "main", "minor", "track", "path"}
)

// outline adds a figure's points.
func (s *sheet) outline() {
	shape := edit.ShapeOf(s.node())
	if shape == scenario.Point || shape == "" {
		s.where(text.T("Position"), "point", "", scenario.Point, true)
		return
	}
	points := s.field(string(shape), "", names).lines(min(len(s.get(string(shape)).Items())+1, 20))
	points.show(strings.ReplaceAll(points.Text, separator, "\n"))
	s.row(text.T("Positions"), points)
	s.note(text.T("On the map, drag a corner to move it, drag the middle of an edge to add one, and double-click a corner to remove it."))
}

func (s *sheet) obstacle() {
	s.choice(text.T("Kind"), "kind", options(cgf.ObstacleKinds), "")
	if edit.ShapeOf(s.node()) != scenario.Area || s.get("width") != nil {
		s.text(text.T("Width"), "width", example("100m"))
	}
	if scenario.KeyOf(s.get("kind").String()) == "minefield" || s.get("mines") != nil {
		s.text(text.T("Mines"), "mines", text.T("One in 200 m²"))
	}
	s.mention(text.T("Known to"), "known_to", text.T("No side"), edit.Side)
	s.outline()
}

func (s *sheet) feature() {
	s.choice(text.T("Kind"), "kind", options(featureKinds), "")
	kind := scenario.KeyOf(s.get("kind").String())
	if kind == "road" || s.get("class") != nil || s.get("bridge") != nil || s.get("ford") != nil {
		s.choice(text.T("Class"), "class", options(roadClasses), text.Word("minor"))
		s.tick(text.T("Bridge"), "bridge")
		s.tick(text.T("Ford"), "ford")
	}
	if edit.ShapeOf(s.node()) != scenario.Area && kind != "place" {
		s.text(text.T("Width"), "width", example("10m"))
	}
	if kind == "wood" || kind == "building" {
		s.text(text.T("Height"), "height", example("15m"))
	}
	s.outline()
}
