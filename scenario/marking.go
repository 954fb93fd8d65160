package scenario

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gosimple/unidecode"

	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/federate"
)

// MaxMarking is the most characters that DIS has room for in an entity's name.
const MaxMarking = 11

func markingsOf(entry *UnitEntry) []strict.Text {
	if entry.External != nil && len(entry.External.Markings) > 0 {
		return entry.External.Markings
	}
	return entry.Markings
}

// mark gives every entity a marking that no other has, in any letter case. Those that the author gives come first.
// Taken holds the line of each marking in use, by its upper case.
func (l *loader) mark(taken map[string]int) {
	for i := range l.Units {
		u, d := &l.Units[i], &l.drafts[i]
		markings := markingsOf(d.entry)
		switch {
		case len(markings) == 0 || d.faulty:
			continue
		case len(u.Entities) == 0:
			l.reportf(markings[0].Line, "%s: it has no members of its own; give the markings to its subordinates", u.Name)
			continue
		case len(markings) != len(u.Entities):
			l.reportf(markings[0].Line, "%s: it has %d members, and markings for %d", u.Name, len(u.Entities), len(markings))
			continue
		}
		for j, marking := range markings {
			key := strings.ToUpper(marking.Value)
			if key == "" || len(marking.Value) > MaxMarking || strings.ContainsFunc(marking.Value, func(r rune) bool { return r < ' ' || r > '~' }) {
				l.reportf(marking.Line, "%s: marking %q must be 1 to %d ASCII characters", u.Name, marking.Value, MaxMarking)
			} else if first, ok := taken[key]; ok {
				l.reportf(marking.Line, "%s: marking %q is already used at line %d", u.Name, marking.Value, first)
			}
			u.Entities[j].Marking, taken[key] = marking.Value, marking.Line
		}
	}

	clashes := 0
	for i := range l.Units {
		u := &l.Units[i]
		if len(u.Entities) == 0 || u.Entities[0].Marking != "" {
			continue
		}
		words := wordsOf(u.Name)
		// A clash is most often between two sides' "1 Plt", which the side's initial settles readably.
		if l.tryMarkings(u, words, "", taken) || l.tryMarkings(u, slices.Concat([]string{wordsOf(l.Sides[u.Side].Name)[0][:1]}, words), "", taken) {
			continue
		}
		for clashes++; !l.tryMarkings(u, words, "."+strings.ToUpper(strconv.FormatInt(int64(clashes), 36)), taken); {
			clashes++
		}
	}
}

// tryMarkings marks a unit's members with its words, a tag and their numbers, unless one of those markings is taken.
func (l *loader) tryMarkings(u *Unit, words []string, tag string, taken map[string]int) bool {
	number := func(i int) string {
		if len(u.Entities) == 1 {
			return tag
		}
		return tag + "-" + strconv.Itoa(i+1)
	}
	stem := abbreviate(words, MaxMarking-len(number(len(u.Entities)-1)))
	for i := range u.Entities {
		u.Entities[i].Marking = stem + number(i)
		if _, ok := taken[strings.ToUpper(u.Entities[i].Marking)]; ok {
			return false
		}
	}
	for _, e := range u.Entities {
		taken[strings.ToUpper(e.Marking)] = u.Line
	}
	return true
}

var (
	word = regexp.MustCompile(`[A-Za-z]+|[0-9]+`)
	// numerals turns Chinese numbers into digits, which are shorter than pinyin and are never abbreviated.
	numerals = strings.NewReplacer("一", "1", "二", "2", "三", "3", "四", "4", "五", "5", "六", "6", "七", "7", "八", "8", "九", "9")
)

// wordsOf spells a name in ASCII, as at least one word or number. Chinese comes out as pinyin.
func wordsOf(name string) []string {
	words := word.FindAllString(unidecode.Unidecode(numerals.Replace(name)), 4*MaxMarking)
	for i, w := range words {
		words[i] = strings.ToUpper(w[:1]) + w[1:min(len(w), 4*MaxMarking)]
	}
	if len(words) == 0 {
		return []string{"Unit"}
	}
	return words
}

// abbreviate joins words within a length. Numbers and initials tell units apart, so it first shortens the longest words, then
// drops the initials that follow numbers, as the P of "1 Plt" does, and only then cuts from the front.
func abbreviate(words []string, length int) string {
	words = slices.Clone(words)
	isNumber := func(w string) bool { return w != "" && w[0] <= '9' }
	for excess := len(strings.Join(words, "")) - length; excess > 0; excess-- {
		longest := -1
		for i, w := range words {
			if !isNumber(w) && len(w) > 1 && (longest < 0 || len(w) >= len(words[longest])) {
				longest = i
			}
		}
		for i := len(words) - 1; i > 0 && longest < 0; i-- {
			if isNumber(words[i-1]) && len(words[i]) == 1 && !isNumber(words[i]) {
				longest = i
			}
		}
		if longest < 0 {
			break
		}
		words[longest] = words[longest][:len(words[longest])-1]
	}
	joined := strings.Join(words, "")
	return joined[max(len(joined)-length, 0):]
}

// bind notes the external units that are known by their simulator's address.
func (l *loader) bind() {
	for i := range l.Units {
		u, d := &l.Units[i], &l.drafts[i]
		if e := d.entry.External; e != nil && !e.Flawed && given(e.Origin, "site", "application") > 0 {
			if len(e.Markings) > 0 {
				l.reportf(e.Line(), "%s: bind it by markings or by site and application, not both", u.Name)
			} else if min(e.Site, e.Application) == 0 || max(e.Site, e.Application) == 0xFFFF {
				l.reportf(e.Line(), "%s: give both site and application, each from 1 to 65534", u.Name)
			}
		}
		if u.External && d.external.Site != 0 && len(u.Entities) > 0 {
			l.bindings = append(l.bindings, federate.Binding{Unit: u.ID, Site: d.external.Site, Application: d.external.Application})
		}
	}
}
