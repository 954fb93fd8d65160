package symbol

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
)

// The first row for a kind and role is the one written. Later ones are only read.
//
//go:embed codes.tsv
var codeTable string

type code struct {
	symbol  Symbol
	letters string // coding scheme, battle dimension and function
	digits  string // symbol set, entity and both modifiers
}

var codes = sync.OnceValue(func() (table []code) {
	for _, row := range strings.Split(strings.TrimSpace(codeTable), "\n")[1:] {
		cells := strings.Fields(row)
		c := code{Symbol{Unit: cells[0] == "unit", Role: catalog.Role(slices.Index(catalog.Roles, cells[1]))}, cells[2], cells[3]}
		if !c.symbol.Unit {
			c.symbol.Domain = map[byte]catalog.Domain{'A': catalog.Air, 'S': catalog.Sea}[c.letters[1]]
		}
		table = append(table, c)
	}
	return table
})

func (s Symbol) code() code {
	i := slices.IndexFunc(codes(), func(c code) bool { return c.symbol.kind() == s.kind() && c.symbol.Role == s.Role })
	return codes()[max(i, 0)]
}

// field lists the values of one part of a code in both forms. The first with a meaning is the one written.
type field[T comparable] []struct {
	meaning        T
	letter, digits string
}

func (f field[T]) write(meaning T) (letter, digits string) {
	for _, value := range f {
		if value.meaning == meaning {
			return value.letter, value.digits
		}
	}
	return f[0].letter, f[0].digits
}

func (f field[T]) read(text string) T {
	for _, value := range f {
		if value.letter == text || value.digits == text {
			return value.meaning
		}
	}
	return f[0].meaning
}

type identity struct {
	force     cgf.Force
	suspected bool
}

var (
	identities = field[identity]{
		{identity{cgf.Other, false}, "U", "1"}, {identity{cgf.Other, true}, "P", "0"},
		{identity{cgf.Friendly, false}, "F", "3"}, {identity{cgf.Friendly, true}, "A", "2"},
		{identity{cgf.Opposing, false}, "H", "6"}, {identity{cgf.Opposing, true}, "S", "5"},
		{identity{cgf.Neutral, false}, "N", "4"}, {identity{cgf.Neutral, true}, "N", "4"},
		// Exercise identities. Jokers and fakers are friends who play the enemy.
		{identity{cgf.Other, true}, "G", ""}, {identity{cgf.Friendly, false}, "D", ""}, {identity{cgf.Friendly, true}, "M", ""},
		{identity{cgf.Neutral, false}, "L", ""}, {identity{cgf.Opposing, true}, "J", ""}, {identity{cgf.Opposing, false}, "K", ""},
	}
	statuses = field[cgf.Damage]{{cgf.Intact, "P", "0"}, {cgf.MobilityKill, "D", "3"}, {cgf.FirepowerKill, "D", "3"}, {cgf.Destroyed, "X", "4"}}
	echelons = field[catalog.Echelon]{
		{catalog.NoEchelon, "-", "00"}, {catalog.Team, "A", "11"}, {catalog.Squad, "B", "12"}, {catalog.Section, "C", "13"},
		{catalog.Platoon, "D", "14"}, {catalog.Company, "E", "15"}, {catalog.Battalion, "F", "16"},
		{catalog.Brigade, "H", "18"}, {catalog.Brigade, "G", "17"}, // a regiment
		{catalog.Division, "I", "21"}, {catalog.Division, "J", "22"}, {catalog.Division, "K", "23"}, // a corps, and larger
		{catalog.Division, "L", "24"}, {catalog.Division, "M", "25"}, {catalog.Division, "N", "26"},
	}
)

// Letters returns the 15-letter code of MIL-STD-2525C and APP-6B.
func (s Symbol) Letters() string {
	c := s.code().letters
	who, _ := identities.write(identity{s.Force, s.Suspected})
	status, _ := statuses.write(s.Damage)
	echelon, _ := echelons.write(s.Echelon)
	return c[:1] + who + c[1:2] + status + (c[2:] + "-------")[:7] + echelon + "---"
}

// Digits returns the 20-digit code of MIL-STD-2525D and APP-6D.
func (s Symbol) Digits() string {
	c := s.code().digits
	_, who := identities.write(identity{s.Force, s.Suspected})
	_, status := statuses.write(s.Damage)
	_, echelon := echelons.write(s.Echelon)
	return "100" + who + c[:2] + status + "0" + echelon + c[2:]
}

var (
	letterCode = regexp.MustCompile(`^[SGWIOE][A-Z0-9*-]{9,14}$`)
	digitCode  = regexp.MustCompile(`^[0-9]{20}([0-9A-F]{10})?$`)
)

// Parse reads either form of code. An icon that has no role of its own takes that of the nearest one above it in the
// standard's hierarchy, or else catalog.UnknownRole.
func Parse(text string) (Symbol, error) {
	text = strings.ToUpper(strings.Join(strings.Fields(text), ""))
	var s Symbol
	var who, status, echelon string
	switch {
	case digitCode.MatchString(text):
		s, who, status, echelon = byDigits(text[4:6]+text[10:20]), text[3:4], text[6:7], text[8:10]
	case letterCode.MatchString(text):
		text += "--" // many tools leave off the last fields
		s, who, status, echelon = byLetters(text[:1]+text[2:3]+text[4:10]), text[1:2], text[3:4], text[11:12]
	default:
		return s, fmt.Errorf("%q is not a symbol code; write 15 letters, such as SFGPUCA----D---, or 20 digits", text)
	}
	id := identities.read(who)
	s.Force, s.Suspected, s.Damage = id.force, id.suspected, statuses.read(status)
	if s.Unit {
		s.Echelon = echelons.read(echelon)
	}
	return s, nil
}

func byLetters(letters string) Symbol {
	best := code{symbol: Symbol{Unit: true}}
	for _, c := range codes() {
		if strings.HasPrefix(letters, c.letters) && len(c.letters) > len(best.letters) {
			best = c
		}
	}
	return best.symbol
}

func byDigits(digits string) Symbol {
	// Each pair of digits refines those before it, and 00 leaves the choice open.
	best, most := Symbol{Unit: true}, 0
	for _, c := range codes() {
		score := 0
		for i := 0; i < len(digits) && score >= 0; i += 2 {
			switch pair := c.digits[i : i+2]; pair {
			case "00":
			case digits[i : i+2]:
				score++
			default:
				score = -1
			}
		}
		if score > most {
			best, most = c.symbol, score
		}
	}
	return best
}
