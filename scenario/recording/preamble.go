package recording

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// addHeader stores what is known before the first tick.
func (s *store) addHeader(h Header, origin geo.LatLon) {
	s.add("about", h.Name, h.Release, strconv.FormatUint(h.Seed, 10), int64(h.Step), timeText(h.Start), timeText(h.Created),
		origin.Lat, origin.Lon, h.Settings)
	for _, g := range h.Graphics {
		s.add("graphics", g.Name, string(g.Shape), s.json(pairs(g.Points)))
	}
	for _, o := range h.Objectives {
		s.add("objectives", o.Name, o.Side, o.Description)
	}
	for _, name := range slices.Sorted(maps.Keys(h.Texts)) {
		s.add("texts", name, h.Texts[name])
	}
}

func (r *Reader) readHeader() error {
	var seed, start, created string
	var origin geo.LatLon
	err := r.db.QueryRow("SELECT name, release, seed, step_ns, start, created, origin_lat, origin_lon, settings FROM about").
		Scan(&r.Name, &r.Release, &seed, &r.Step, &start, &created, &origin.Lat, &origin.Lon, &r.Settings)
	if err != nil {
		return err
	}
	if r.Step <= 0 {
		return errors.New("its ticks have no length")
	}
	r.Map = geo.NewMap(origin)
	// These three only describe the run, and stay zero where they are absent.
	r.Seed, _ = strconv.ParseUint(seed, 10, 64)
	r.Start, _ = time.Parse(time.RFC3339Nano, start)
	r.Created, _ = time.Parse(time.RFC3339Nano, created)

	var g Graphic
	var points []byte
	r.rows("graphics", "name, shape, points", []any{&g.Name, &g.Shape, &points}, func() {
		var line [][2]float64
		if json.Unmarshal(points, &line) != nil || len(line) == 0 {
			_ = r.damaged(fmt.Sprintf("the graphic %q", g.Name))
			return
		}
		g.Points = unpair(line)
		r.Graphics = append(r.Graphics, g)
	})
	var o Objective
	r.rows("objectives", "name, side, description", []any{&o.Name, &o.Side, &o.Description}, func() {
		r.Objectives = append(r.Objectives, o)
	})
	var name, text string
	r.Texts = map[string]string{}
	r.rows("texts", "name, text", []any{&name, &text}, func() { r.Texts[name] = text })
	return nil
}

func (s *store) json(value any) string {
	text, err := json.Marshal(value)
	s.err = cmp.Or(s.err, err)
	return string(text)
}

func pairs(points []r2.Vec) [][2]float64 {
	out := make([][2]float64, len(points))
	for i, p := range points {
		out[i] = [2]float64{p.X, p.Y}
	}
	return out
}

func unpair(points [][2]float64) []r2.Vec {
	out := make([]r2.Vec, len(points))
	for i, p := range points {
		out[i] = r2.Vec{X: p[0], Y: p[1]}
	}
	return out
}

// addCatalog stores as much of the catalogue as playback, replay and review need.
func (s *store) addCatalog(c *catalog.Catalog) {
	for id, w := range c.Weapons {
		kill := map[string]float64{}
		for armor, probability := range w.Kill {
			kill[catalog.Armors[armor]] = probability
		}
		s.add("weapons", id, w.Name, w.DIS.String(), w.Fire.String(), w.Range, w.Speed, w.Burst, s.json(kill))
	}
	for id, e := range c.Equipment {
		s.add("equipment", id, e.Name, e.DIS.String(), e.Role.String(), e.Motion.String(), e.Armor.String(),
			e.Length, e.Width, e.Height, e.OriginHeight, e.Speed, e.Traverse.Degrees())
		for _, m := range e.Weapons {
			s.add("mounts", id, m.Weapon.ID, m.Rounds)
		}
	}
}

func (r *Reader) readCatalog() {
	c := &catalog.Catalog{}
	r.Catalog = c
	var w catalog.Weapon
	var kills []byte
	r.rows("weapons", "name, dis_type, fire, range, speed, burst, kill",
		[]any{&w.Name, word{&w.DIS}, word{&w.Fire}, &w.Range, &w.Speed, &w.Burst, &kills}, func() {
			var kill map[string]float64
			if json.Unmarshal(kills, &kill) != nil {
				_ = r.damaged("all of its weapons")
			}
			for armor := range w.Kill {
				w.Kill[armor] = kill[catalog.Armors[armor]]
			}
			w.ID = catalog.WeaponID(len(c.Weapons))
			c.Weapons, w = append(c.Weapons, new(w)), catalog.Weapon{}
		})
	var e catalog.Equipment
	r.rows("equipment", "name, dis_type, role, motion, armor, length, width, height, origin_height, speed, traverse",
		[]any{&e.Name, word{&e.DIS}, word{&e.Role}, word{&e.Motion}, word{&e.Armor},
			&e.Length, &e.Width, &e.Height, &e.OriginHeight, &e.Speed, &e.Traverse}, func() {
			e.ID, e.Traverse = catalog.TypeID(len(c.Equipment)), e.Traverse*geo.Degree
			c.Equipment, e = append(c.Equipment, new(e)), catalog.Equipment{}
		})
	c.Equipment = append(c.Equipment, &catalog.Equipment{ID: catalog.TypeID(len(c.Equipment)), Name: "unknown"})
	c.Weapons = append(c.Weapons, &catalog.Weapon{ID: catalog.WeaponID(len(c.Weapons)), Name: "unknown"})
	var equipment catalog.TypeID
	var weapon catalog.WeaponID
	var shots int
	r.rows("mounts", "equipment, weapon, shots", []any{&equipment, &weapon, &shots}, func() {
		carrier := r.Equipment(equipment)
		carrier.Weapons = append(carrier.Weapons, catalog.Mount{Weapon: r.Weapon(weapon), Rounds: shots})
	})
}

// Equipment returns a type of equipment, or the catalogue's closing blank if the recording has lost it.
func (r *Reader) Equipment(id catalog.TypeID) *catalog.Equipment {
	return r.Catalog.Equipment[min(int(id), len(r.Catalog.Equipment)-1)]
}

// Weapon returns a weapon, or the catalogue's closing blank if the recording has lost it.
func (r *Reader) Weapon(id catalog.WeaponID) *catalog.Weapon {
	return r.Catalog.Weapons[min(int(id), len(r.Catalog.Weapons)-1)]
}

// word scans a column into an enumeration. A word that a later release added leaves the value as it was.
type word struct{ value encoding.TextUnmarshaler }

func (w word) Scan(column any) error {
	text, _ := column.(string)
	_ = w.value.UnmarshalText([]byte(text))
	return nil
}
