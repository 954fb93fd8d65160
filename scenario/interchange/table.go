package interchange

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/problem"
)

// BuiltInTable is the table of types that comes after the user's, as CSV.
//
//go:embed types.csv
var BuiltInTable string

// Table says which equipment or template stands for what a source has. The first row that fits wins. The zero value is empty.
type Table struct {
	file  string
	rules []rule
}

type rule struct {
	line    int
	match   string
	echelon catalog.Echelon // the least
	holding                 // a * in its kind stands for red or blue
}

var tableHeadings = headingsOf("match", "echelon", "type", "count")

// ReadTable reads a CSV file with the columns match and type, and perhaps echelon and count.
func ReadTable(file string) (Table, error) {
	data, err := readText(file)
	if err != nil {
		return Table{}, inFile(file, err)
	}
	return parseTable(file, data)
}

func parseTable(file string, data []byte) (Table, error) {
	t, err := readSheet(data, tableHeadings, "match")
	if !utf8.Valid(data) {
		err = errNotUTF8
	} else if errors.Is(err, errNoHeader) {
		err = errors.New("a table of types is CSV with the header row match,echelon,type,count")
	}
	if err != nil {
		return Table{}, inFile(file, err)
	}
	table := Table{file: file}
	var faults problem.List
	for _, heading := range t.unread {
		faults.Addf(file, 0, "unknown column %q; the columns are match, echelon, type and count", heading)
	}
	for _, r := range t.rows {
		rule := rule{line: r.line, match: t.word(r, "match"), holding: holding{kind: t.word(r, "type")}}
		if rule.match == "" || rule.kind == "" {
			faults.Addf(file, r.line, "give both a match and a type")
		}
		if word := t.word(r, "echelon"); word != "" {
			faults.Include(rule.echelon.UnmarshalText([]byte(word)), file, r.line)
		}
		if text := t.word(r, "count"); text != "" {
			if rule.count, _ = strconv.Atoi(text); rule.count < 1 || rule.count > catalog.MaxMembers {
				faults.Addf(file, r.line, "count must be from 1 to %d", catalog.MaxMembers)
			}
		}
		table.rules = append(table.rules, rule)
	}
	return table, faults.Err()
}

func (t Table) check(c *catalog.Catalog) error {
	var faults problem.List
	for _, r := range t.rules {
		for _, force := range []cgf.Force{cgf.Friendly, cgf.Opposing} {
			if kind := r.in(force).kind; c.Find(kind) == nil && c.FindTemplate(kind) == nil {
				faults.Addf(t.file, r.line, "no equipment or template %q%s", kind, problem.Suggest(kind, c.TypeNames()))
			}
		}
	}
	return faults.Err()
}

func (r rule) in(force cgf.Force) holding {
	colour := "blue"
	if force == cgf.Opposing {
		colour = "red"
	}
	return holding{strings.Replace(r.kind, "*", colour, 1), r.count}
}

var codePattern = regexp.MustCompile(`^(?i:[SGWIOE][A-Z*-][A-Z*-]{2,13}|[0-9*]{6,20})$`)

// fits reports whether a row is for a unit: by its type's name, the start of its DIS type or symbol code, or its symbol's role.
func (r rule) fits(u *unit, role catalog.Role, echelon catalog.Echelon) bool {
	switch {
	case echelon < r.echelon:
		return false
	case u.kind != "" && problem.Fold(r.match) == problem.Fold(u.kind):
		return true
	case role != catalog.UnknownRole && problem.Fold(r.match) == problem.Fold(role.String()):
		return true
	case u.dis != catalog.EntityType{} && strings.HasPrefix(fmt.Sprint(u.dis, "."), r.match+"."):
		return true
	case len(r.match) > len(u.Symbol) || !codePattern.MatchString(r.match):
		return false
	}
	for i, letter := range []byte(strings.ToUpper(r.match)) {
		if letter != '*' && letter != '-' && letter != u.Symbol[i] {
			return false
		}
	}
	return true
}

func (t Table) find(u *unit, role catalog.Role, echelon catalog.Echelon) (holding, bool) {
	for _, r := range t.rules {
		if r.fits(u, role, echelon) {
			return r.in(*u.side.force), true
		}
	}
	return holding{}, false
}
