package interchange

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/opfor/opfor/cgf/problem"
)

// sheet is a table as a spreadsheet saves it.
type sheet struct {
	columns map[string]int // by meaning
	unread  []string       // other columns' headings
	width   int
	rows    []row
}

type row struct {
	line  int
	cells []string
}

// headings maps each way to head a column, folded, to its meaning.
type headings map[string]string

// headingsOf reads lists of words, of which the first is the meaning.
func headingsOf(lists ...string) headings {
	h := headings{}
	for _, list := range lists {
		words := strings.Fields(list)
		for _, word := range words {
			h[word] = words[0]
		}
	}
	return h
}

// readSheet takes as its header the first row that has a key column and one more that is known, whatever parts its cells.
func readSheet(data []byte, known headings, key string) (*sheet, error) {
	const latestHeader = 50 // rows
	data = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(bytes.NewReader(data))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
		for range latestHeader {
			cells, err := reader.Read()
			if err != nil {
				break
			}
			t, twice := headerOf(cells, known)
			if _, ok := t.columns[key]; !ok || len(t.columns) < 2 {
				continue
			}
			if line, _ := reader.FieldPos(0); twice != "" {
				return nil, problem.Problem{Line: line, Message: fmt.Sprintf("two columns give the %s; rename one", twice)}
			}
			reader.LazyQuotes = false // or a stray quote would swallow the rows after it
			return t, t.fill(reader, cells)
		}
	}
	return nil, errNoHeader
}

var errNoHeader = errors.New("no header row")

func headerOf(cells []string, known headings) (t *sheet, twice string) {
	t = &sheet{columns: map[string]int{}}
	for i, cell := range cells {
		meaning := known[problem.Fold(width.Fold.String(cell))]
		if cell = strings.TrimSpace(cell); cell != "" {
			t.width = i + 1
		}
		if _, taken := t.columns[meaning]; taken {
			twice = meaning
		} else if meaning != "" {
			t.columns[meaning] = i
		} else if cell != "" {
			t.unread = append(t.unread, cell)
		}
	}
	return t, twice
}

func (t *sheet) fill(reader *csv.Reader, header []string) error {
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return problem.Problem{Line: fault.StartLine, Message: `a stray or unclosed quote; put the cell in quotes, and write a quote within it as ""`}
		}
		if len(t.rows) == maxUnits {
			return errTooMany
		}
		repeated := slices.Equal(cells, header)
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if line, _ := reader.FieldPos(0); len(cells) > 0 && !repeated {
			t.rows = append(t.rows, row{line, cells})
		}
	}
}

func (t *sheet) cell(r row, meaning string) string {
	if i, ok := t.columns[meaning]; ok && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// word is cell for a keyword or a number, which a Chinese keyboard may have typed at full width.
func (t *sheet) word(r row, meaning string) string { return width.Fold.String(t.cell(r, meaning)) }
