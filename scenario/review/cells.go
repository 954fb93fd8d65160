package review

import (
	"fmt"
	"strings"
	"time"

	"github.com/opfor/opfor/scenario/recording"
)

// inferredMark follows credit for damage that another simulator reported without saying who did it.
const inferredMark = "†"

// table is any table of the report.
type table struct {
	Columns []string // one that begins with # holds numbers
	Rows    []row
	Empty   string // said in place of a table without rows
	Note    string
}

type row struct {
	Class string
	Cells []cell
}

type cell struct {
	Text   string
	Detail string  // in small print
	Class  string  // a side's colour, or a warning
	Value  float64 // to sort by, in a column of numbers
	Moment bool    // Value is a time that the map can show
	Indent int
}

// Heading returns the title of a column.
func (t table) Heading(column int) string { return strings.TrimPrefix(t.Columns[column], "#") }

// Numeric reports whether a column holds numbers.
func (t table) Numeric(column int) bool { return strings.HasPrefix(t.Columns[column], "#") }

func (t *table) add(cells ...cell) { t.Rows = append(t.Rows, row{Cells: cells}) }

// partial notes that the table shows only some of its rows, if so.
func (t *table) partial(total int, where string) {
	if total > len(t.Rows) {
		t.Note = strings.TrimSpace(fmt.Sprintf("%s of %s are shown; %s %s", number(len(t.Rows)), number(total), where, t.Note))
	}
}

const inExport = "opfor export lists them all."

var blank = cell{Text: "–", Class: "none", Value: -1}

func text(s string) cell {
	if s == "" {
		return blank
	}
	return cell{Text: s}
}

func amount(n int) cell {
	if n == 0 {
		return cell{Text: "0", Class: "none"}
	}
	return cell{Text: number(n), Value: float64(n)}
}

func share(part, whole int) cell {
	if whole == 0 {
		return blank
	}
	percent := 100 * float64(part) / float64(whole)
	return cell{Text: fmt.Sprintf("%.0f%%", percent), Value: percent}
}

func period(t time.Duration) cell {
	if t < 0 {
		return blank
	}
	return cell{Text: recording.Clock(t), Value: t.Seconds()}
}

func moment(t time.Duration) cell {
	c := period(t)
	c.Moment = t != never
	return c
}

func length(metres float64, known bool) cell {
	if !known {
		return blank
	}
	return cell{Text: distance(metres), Value: metres}
}

func credit(r *record) cell {
	c := amount(r.kills)
	if r.inferred > 0 {
		c.Text += inferredMark
	}
	return c
}

// colour returns the class of a side: its force, and a shade if it is not that force's first.
func (c *cast) colour(side int) string {
	if side < 0 {
		return "other"
	}
	allies := 0
	for _, s := range c.sides[:side] {
		if s.Force == c.sides[side].Force {
			allies++
		}
	}
	return c.sides[side].Force.String() + [...]string{"", "-2", "-3"}[allies%3]
}

func (c *cast) sideCell(side int, name string) cell {
	if side < 0 {
		return text(name)
	}
	return cell{Text: name, Class: "side " + c.colour(side)}
}

func (c *cast) memberCell(m *member) cell {
	who := c.sideCell(m.side, m.Name)
	who.Detail = c.typeName(m)
	return who
}
