package interchange

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/symbol"
	"github.com/opfor/opfor/terrain/geo"
)

// Report tells what a file held, and what became of it.
type Report struct {
	Format    string   `json:"format"`
	Sides     int      `json:"sides"`
	Units     int      `json:"units"`     // as the source counts them, whatever templates add
	Equipment int      `json:"equipment"` // items that the source lists apart from its units
	Graphics  int      `json:"graphics"`
	Replaced  int      `json:"replaced"` // units and graphics that the scenario had already
	Guessed   []string `json:"guessed"`
	Dropped   []string `json:"dropped"`
}

func (r *Report) guessf(format string, args ...any) {
	r.Guessed = append(r.Guessed, fmt.Sprintf(format, args...))
}

func (r *Report) dropf(format string, args ...any) {
	r.Dropped = append(r.Dropped, fmt.Sprintf(format, args...))
}

// dropCount reports how many there were of something that a scenario has no place for.
func (r *Report) dropCount(count int, what string) {
	if count > 0 {
		r.dropf("%s (%d): not imported", what, count)
	}
}

// Source is what another tool's file holds.
type Source struct {
	Report
	name, description string
	start             time.Time
	sides             []*side
	units             []*unit // after organise, each comes before those below it
	graphics          []*graphic
}

type side struct {
	id, name string
	force    *cgf.Force // nil until it is known
	enemies  []string   // their identities
	units    []*unit
}

// unit is a unit, an item of equipment, or a heading that groups units.
type unit struct {
	scenario.Provenance
	name               string
	item, heading      bool
	parentRef, sideRef string // identities, for organise to follow
	parent             *unit
	side               *side
	below              []*unit
	icon               *symbol.Symbol // nil if it has no sound code
	dis                catalog.EntityType
	kind               string // the source's name for its type
	count              int    // 0 if not given
	echelon            catalog.Echelon
	holdings           []holding
	members            []*unit // items that are its own members, not subordinates
	at                 *geo.LatLon
	height             float64   // metres above the ground; 0 if not given
	facing, formation  string    // as a scenario writes them
	makeup             []holding // chosen from the catalogue
	guessed            bool      // the makeup is
	domain             catalog.Domain
	waits              bool // it has been written as unplaced, or below one that is
	remote, beached    bool // it lies off the ground; its parent's position is no place for it
}

// holding is so many of a type. A count of 0 is the type's usual.
type holding struct {
	kind  string
	count int
}

type graphic struct {
	scenario.Provenance
	name   string
	shape  scenario.Shape
	points []geo.LatLon
}

// tidy makes a name of one line, within the limit.
func tidy(name string) string {
	const room = 6 // for a number that tells namesakes apart
	return strings.TrimSpace(fmt.Sprintf("%.*s", scenario.MaxName-room, oneLine(name)))
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// add starts a unit, and names it if the source has not.
func (s *Source) add(id, name string, item bool) *unit {
	u := &unit{name: tidy(name), item: item}
	u.Identity = strings.TrimSpace(id)
	word, tally := "Unit", &s.Units
	if item {
		word, tally = "Equipment", &s.Equipment
	}
	if *tally++; u.name == "" {
		u.name = fmt.Sprintf("%s %d", word, *tally)
		s.guessf("%s: it has no name, so it is given this one", u.name)
	} else if u.name != oneLine(name) {
		s.guessf("%s: its name is cut short", u.name)
	}
	s.units = append(s.units, u)
	return u
}

// addHeading starts a unit that only groups others, which the source does not count as one.
func (s *Source) addHeading(id, name string) *unit {
	u := s.add(id, cmp.Or(name, "Group"), false)
	u.heading = true
	s.Units--
	return u
}

func (s *Source) setSymbol(u *unit, code string) {
	if code == "" {
		return
	}
	icon, err := symbol.Parse(code)
	if err != nil {
		s.dropf("%s: %v", u.name, err)
		return
	}
	u.Symbol, u.icon = strings.ToUpper(strings.Join(strings.Fields(code), "")), &icon
}

func (s *Source) setDIS(u *unit, text string) {
	if strings.Trim(text, ".") == "" {
		return
	}
	var err error
	if u.dis, err = catalog.ParseEntityType(text); err != nil {
		s.dropf("%s: %v", u.name, err)
	}
}

func (s *Source) setFacing(u *unit, text string) {
	if text == "" {
		return
	}
	heading, err := quantity.Heading(text)
	if err != nil {
		s.dropf("%s: its heading: %v", u.name, err)
		return
	}
	u.facing = strconv.FormatFloat(math.Mod(math.Round(heading.Compass()*10)/10, 360), 'f', -1, 64)
}

func (s *Source) setCount(u *unit, text string) {
	if text == "" {
		return
	}
	count, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	// 1,000 and 1.000 are a thousand to some and one to others.
	grouped := len(text) > 4 && strings.ContainsAny(text[len(text)-4:len(text)-3], ".,")
	if err != nil || grouped || count != math.Trunc(count) || count < 1 || count > catalog.MaxMembers {
		s.dropf("%s: its count %q is not a plain whole number from 1 to %d", u.name, text, catalog.MaxMembers)
		return
	}
	u.count = int(count)
}

// setPosition takes the result of reading a position.
func (s *Source) setPosition(u *unit, at geo.LatLon, err error) {
	if err = cmp.Or(err, plausible(at)); err != nil {
		s.dropf("%s: its position: %v", u.name, err)
		return
	}
	u.at = &at
}

func plausible(at geo.LatLon) error {
	switch {
	case math.Abs(at.Lat) < 1e-6 && math.Abs(at.Lon) < 1e-6:
		return errors.New("0, 0 is what tools write for no position")
	case math.Abs(at.Lat) <= 90 && math.Abs(at.Lon) <= 180:
		return nil
	case math.Abs(at.Lon) <= 90 && math.Abs(at.Lat) <= 180:
		return fmt.Errorf("the latitude is %v; latitude and longitude seem swapped", at.Lat)
	}
	return fmt.Errorf("%v, %v is not a latitude and longitude in degrees", at.Lat, at.Lon)
}

// echelonWords holds what MSDL and C2SIM call each echelon, besides its own word.
var echelonWords = map[catalog.Echelon]string{
	catalog.Team: "crew", catalog.Squad: "sqd", catalog.Section: "sec sect", catalog.Platoon: "plt detachment det flight",
	catalog.Company: "coy coyg battery troop", catalog.Battalion: "bn bng squadron batgrp", catalog.Brigade: "bde bdegrp regiment rgt group",
	catalog.Division: "div corps army ag armygroup front region",
}

func (s *Source) setEchelon(u *unit, text string) {
	word := strings.ToLower(text)
	if word == "" || word == "nos" || word == "nkn" || u.echelon.UnmarshalText([]byte(word)) == nil {
		return
	}
	for echelon, words := range echelonWords {
		if strings.Contains(" "+words+" ", " "+word+" ") {
			u.echelon = echelon
			return
		}
	}
	s.dropf("%s: %q is not an echelon", u.name, text)
}
