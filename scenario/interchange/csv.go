package interchange

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/terrain/geo"
)

var orbatHeadings = headingsOf(
	"name unit unitname 名称 单位", "parent superior parentunit 上级", "side 阵营", "type equipment template 类型 装备",
	"count quantity qty 数量", "position location at grid mgrs utm 位置 坐标", "latitude lat 纬度", "longitude lon long lng 经度",
	"id uuid", "symbol sidc", "dis distype", "echelon", "heading", "force",
)

func (s *Source) readCSV(data []byte) error {
	t, err := readSheet(data, orbatHeadings, "name")
	if errors.Is(err, errNoHeader) {
		return errors.New("this is not MSDL, C2SIM, ORBAT Mapper JSON, GeoJSON or KML, nor CSV with a header row such as name,parent,side,type,count,position")
	} else if err != nil {
		return err
	}
	s.Format = "CSV"
	for _, heading := range t.unread {
		s.dropf("the column %q is not read%s", heading, problem.Suggest(heading, slices.Collect(maps.Keys(orbatHeadings))))
	}
	sides := map[string]*side{}
	commanders := map[string]bool{}
	for _, r := range t.rows {
		commanders[scenario.KeyOf(t.cell(r, "parent"))] = t.cell(r, "parent") != ""
	}
	var superiors []string
	for _, r := range t.rows {
		// A position typed without quotes spills into the next cell.
		if i, ok := t.columns["position"]; ok && len(r.cells) == t.width+1 {
			joined := r.cells[i] + ", " + r.cells[i+1]
			if _, err := geo.Parse(joined); err == nil {
				r.cells = slices.Replace(r.cells, i, i+2, joined)
			}
		}
		switch {
		case len(r.cells) > t.width:
			s.dropf("line %d has more cells than the header; put quotes round a cell that has a comma", r.line)
			continue
		case !t.describes(r) && !commanders[scenario.KeyOf(t.cell(r, "name"))]:
			s.dropf("line %d, %.40q, has no side, parent, type or position, and is taken for a remark", r.line, strings.Join(r.cells, " "))
			continue
		}
		u := s.readRow(t, r)
		superiors = append(superiors, t.cell(r, "parent"))
		name := t.word(r, "side")
		if name == "" {
			continue
		}
		if u.side = sides[scenario.KeyOf(name)]; u.side == nil {
			u.side = &side{name: name}
			sides[scenario.KeyOf(name)], s.sides = u.side, append(s.sides, u.side)
		}
		if word := t.word(r, "force"); word != "" {
			var force cgf.Force
			if err := force.UnmarshalText([]byte(word)); err != nil {
				s.dropf("%s: its force: %v", u.name, err)
			} else {
				u.side.force = &force
			}
		}
	}
	s.linkByName(superiors, sides)
	return nil
}

// describes reports whether a row says anything of a unit, as a total or a footnote does not.
func (t *sheet) describes(r row) bool {
	given := func(meaning string) bool { return t.cell(r, meaning) != "" }
	return len(r.cells) > 1 && slices.ContainsFunc([]string{"side", "parent", "type", "symbol", "dis", "position", "latitude"}, given)
}

func (s *Source) readRow(t *sheet, r row) *unit {
	u := s.add(t.cell(r, "id"), t.cell(r, "name"), false)
	u.kind = t.word(r, "type")
	s.setSymbol(u, t.word(r, "symbol"))
	s.setDIS(u, t.word(r, "dis"))
	s.setCount(u, t.word(r, "count"))
	s.setEchelon(u, t.word(r, "echelon"))
	s.setFacing(u, t.word(r, "heading"))
	position, latitude, longitude := t.word(r, "position"), t.word(r, "latitude"), t.word(r, "longitude")
	if position == "" && (latitude == "") != (longitude == "") {
		s.dropf("%s: its position needs both a latitude and a longitude", u.name)
		return u
	}
	if position == "" {
		position = strings.TrimSpace(strings.ReplaceAll(latitude+" "+longitude, ",", "."))
	}
	if position != "" {
		at, err := geo.Parse(position)
		s.setPosition(u, at, err)
	}
	return u
}

// linkByName gives each unit the parent that its row names: by name, as Parent/Name, or by identity. Of namesakes in its side, it
// takes the nearest above.
func (s *Source) linkByName(superiors []string, sides map[string]*side) {
	type key struct {
		side *side // nil for any
		name string
	}
	rows := map[key][]int{}
	for i, u := range s.units {
		names := []string{scenario.KeyOf(u.name), scenario.KeyOf(superiors[i] + "/" + u.name), scenario.KeyOf(u.Identity)}
		for _, name := range slices.Compact(names) {
			rows[key{nil, name}] = append(rows[key{nil, name}], i)
			if u.side != nil {
				rows[key{u.side, name}] = append(rows[key{u.side, name}], i)
			}
		}
	}
	for i, u := range s.units {
		name := scenario.KeyOf(tidy(superiors[i]))
		found := rows[key{u.side, name}]
		if len(found) == 0 {
			found = rows[key{nil, name}]
		}
		switch above, _ := slices.BinarySearch(found, i); {
		case name == "" || name == "-":
		case len(found) > 0:
			if u.parent = s.units[found[max(above-1, 0)]]; len(found) > 1 {
				s.guessf("%s: %d units are called %q; the nearest above it is taken as its parent", u.name, len(found), superiors[i])
			}
		case sides[name] != nil:
			u.side = cmp.Or(u.side, sides[name])
		default:
			u.parentRef = superiors[i] // for organise to report
		}
	}
}
