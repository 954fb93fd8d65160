package interchange

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
)

// organise makes a sound tree of whatever was read.
func (s *Source) organise() error {
	s.Sides = len(s.sides)
	s.link()
	s.breakCycles()
	var stateless *side
	for _, u := range s.units {
		if u.parent != nil {
			u.parent.below = append(u.parent.below, u)
			continue
		}
		if u.side == nil {
			if stateless == nil {
				stateless = &side{name: "Unassigned", force: new(cgf.Other)}
				s.sides = append(s.sides, stateless)
			}
			u.side = stateless
			s.guessf("%s: it has no known side, and is put in %s", u.name, stateless.name)
		}
		u.side.units = append(u.side.units, u)
	}
	if len(s.sides) > scenario.MaxSides {
		return fmt.Errorf("it has more than the limit of %d sides", scenario.MaxSides)
	}

	s.units = nil
	sides := names{}
	for i, side := range s.sides {
		if side.name = tidy(side.name); side.name == "" {
			side.name = fmt.Sprintf("Side %d", i+1)
			s.guessf("%s: it has no name, so it is given this one", side.name)
		}
		side.name = sides.claim(side.name, &s.Report)
		if err := s.list(side.units, side, 1); err != nil {
			return err
		}
	}
	graphics := names{}
	for _, g := range s.graphics {
		g.name = graphics.claim(g.name, &s.Report)
	}
	s.chooseForces()
	return nil
}

// names counts the uses of each name in one list, by its key.
type names map[string]int

// claim returns a name that is free, which is the one asked for if it can be.
func (n names) claim(name string, r *Report) string {
	free, key := name, scenario.KeyOf(name)
	for n[scenario.KeyOf(free)] > 0 {
		n[key]++
		free = fmt.Sprintf("%s (%d)", name, n[key])
	}
	if n[scenario.KeyOf(free)] = 1; free != name {
		r.guessf("%s: a duplicate name; this one becomes %q", name, free)
	}
	return free
}

// link follows identities to parents and sides.
func (s *Source) link() {
	units, sides := map[string]*unit{}, map[string]*side{}
	for _, side := range s.sides {
		sides[strings.ToLower(side.id)] = side
	}
	delete(sides, "")
	for _, u := range s.units {
		switch id := strings.ToLower(u.Identity); {
		case id == "" && s.Format != "CSV":
			s.guessf("%s: it has no identifier, so a later import will know it by its name", u.name)
		case units[id] != nil:
			s.dropf("%s: its identifier %s is also that of %s", u.name, u.Identity, units[id].name)
			u.Identity = ""
		case id != "":
			units[id] = u
		}
	}
	for _, u := range s.units {
		ref := strings.ToLower(u.parentRef)
		u.parent, u.side = cmp.Or(u.parent, units[ref]), cmp.Or(u.side, sides[ref], sides[strings.ToLower(u.sideRef)])
		if ref != "" && u.parent == nil && sides[ref] == nil {
			s.dropf("%s: its parent %q is not in the file", u.name, u.parentRef)
		}
	}
}

// breakCycles cuts each cycle of command above the first of its units that it meets.
func (s *Source) breakCycles() {
	walk := make(map[*unit]int, len(s.units)) // the one that first reached a unit
	for i, u := range s.units {
		for ; u != nil && walk[u] == 0; u = u.parent {
			walk[u] = i + 1
		}
		if u == nil || walk[u] != i+1 {
			continue
		}
		cycle := []string{u.name}
		for above := u.parent; above != u; above = above.parent {
			cycle, u.side = append(cycle, above.name), cmp.Or(u.side, above.side)
		}
		s.dropf("%s: a cycle in the hierarchy (%.300s under %s); it is put at the top", u.name, strings.Join(cycle, " under "), u.name)
		u.parent = nil
	}
}

// list appends units and those below them to the source's own, with names that are unique among siblings.
func (s *Source) list(units []*unit, side *side, level int) error {
	siblings := names{}
	for _, u := range units {
		if level > maxLevels {
			return fmt.Errorf("%s: the hierarchy is deeper than the limit of %d levels", u.name, maxLevels)
		}
		if u.side != nil && u.side != side {
			s.guessf("%s: it is of %s, but goes with its parent in %s", u.name, u.side.name, side.name)
		}
		u.gatherMembers()
		u.name, u.side, s.units = siblings.claim(u.name, &s.Report), side, append(s.units, u)
		if err := s.list(u.below, side, level+1); err != nil {
			return err
		}
	}
	return nil
}

// gatherMembers takes in the items that are only numbered after their unit, as "1 Plt/2" is: those are its own members.
func (u *unit) gatherMembers() {
	u.below = slices.DeleteFunc(u.below, func(item *unit) bool {
		number, named := strings.CutPrefix(item.name, u.name+"/")
		if !item.item || item.kind == "" || len(item.below) > 0 || !named || strings.Trim(number, "0123456789") != "" {
			return false
		}
		u.members = append(u.members, item)
		return true
	})
}

var forceWords = []struct {
	force cgf.Force
	words *regexp.Regexp
}{
	{cgf.Neutral, regexp.MustCompile(`(?i)\b(neutral|civil|white\b)|中立|平民`)},
	{cgf.Opposing, regexp.MustCompile(`(?i)\b(red\b|redfor|opfor|oppos|hostile|enemy)|红|敌`)},
	{cgf.Friendly, regexp.MustCompile(`(?i)\b(blue|blufor|friend|own\b)|蓝|友|我`)},
}

// chooseForces decides who fights whom: as the source says, or by symbols, or by names, or by who is hostile to whom.
func (s *Source) chooseForces() {
	votes := map[*side]*[4]int{}
	for _, side := range s.sides {
		votes[side] = new([4]int)
	}
	for _, u := range s.units {
		// MSDL usually leaves a code's identity blank.
		if u.icon != nil && (u.icon.Force != cgf.Other || u.Symbol[1] == 'U') {
			votes[u.side][u.icon.Force]++
		}
	}
	var fielded [4]bool
	for _, side := range s.sides {
		if most := slices.Max(votes[side][:]); side.force == nil && most > 0 {
			side.force = new(cgf.Force(slices.Index(votes[side][:], most)))
		}
		for _, known := range forceWords {
			if side.force == nil && known.words.MatchString(side.name) {
				side.force = new(known.force)
			}
		}
		if side.force != nil {
			fielded[*side.force] = true
		}
	}
	for _, side := range s.sides {
		if side.force != nil {
			continue
		}
		force := cgf.Neutral
		if !fielded[cgf.Friendly] {
			force = cgf.Friendly
		} else if !fielded[cgf.Opposing] {
			force = cgf.Opposing
		}
		for _, other := range s.sides {
			hostile := slices.Contains(side.enemies, other.id) || slices.Contains(other.enemies, side.id)
			for _, choice := range []cgf.Force{cgf.Friendly, cgf.Opposing} {
				if hostile && other.force != nil && choice.Hostile(*other.force) {
					force = choice
				}
			}
		}
		side.force, fielded[force] = &force, true
		s.guessf("%s: its force is taken to be %s", side.name, force)
	}
}
