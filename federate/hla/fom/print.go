package fom

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// page lays rows out in columns.
type page struct{ *tabwriter.Writer }

func newPage(w io.Writer) page { return page{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

// row puts each cell on one line, and keeps a module's control characters from the terminal.
func (p page) row(depth int, cells ...string) {
	for i, cell := range cells {
		cells[i] = strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return r <= ' ' || r >= 0x7F && r <= 0xA0 }), " ")
	}
	fmt.Fprintln(p, strings.Repeat("  ", depth)+strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

// table prints a heading and the rows that are not standard, or nothing if there are none.
func table[T interface{ entry() Entry }](p page, heading string, rows []T, cells func(T) []string) {
	for _, row := range rows {
		if row.entry().Standard() {
			continue
		}
		if heading != "" {
			fmt.Fprintf(p, "\n%s\n", heading)
			heading = ""
		}
		p.row(1, append([]string{row.entry().Name}, cells(row)...)...)
	}
}

// Print writes the model's tables for a person to read. It leaves out what every model has.
func (m *Model) Print(w io.Writer) error {
	p := newPage(w)
	p.row(0, "Modules")
	for _, module := range m.Modules {
		p.row(1, module.Name, module.Type+" "+module.Version, fmt.Sprint("IEEE 1516-", module.Edition), module.File)
	}
	fmt.Fprintln(p, "\nObject classes")
	p.tree(&m.Objects)
	fmt.Fprintln(p, "\nInteraction classes")
	p.tree(&m.Interactions)
	table(p, "Dimensions", m.Dimensions, func(d Dimension) []string {
		return []string{strings.Join(d.DataTypes, ", "), fmt.Sprint("below ", d.UpperBound), d.Normalization, d.Default}
	})
	table(p, "Transportations", m.Transportations, func(t Transportation) []string { return []string{fmt.Sprint("reliable: ", t.Reliable)} })
	value := func(s Setting) []string { return []string{s.Value} }
	table(p, "Time", m.Time, value)
	table(p, "Tags", m.Tags, value)
	table(p, "Synchronization points", m.Synchronizations, value)
	table(p, "Switches", m.Switches, value)
	table(p, "Update rates, in hertz", m.UpdateRates, value)
	table(p, "Services used", m.Services, value)
	table(p, "Data types", m.DataTypes, func(t *DataType) []string { return []string{string(t.Kind), t.Of + " " + t.Encoding + " " + t.Units} })
	table(p, "Notes", m.Notes, func(s Setting) []string { return []string{fmt.Sprintf("%.100s", s.Semantics)} })
	return p.Flush()
}

func (p page) tree(classes *Classes) {
	children := map[*Class][]*Class{}
	for _, c := range classes.List {
		children[c.Parent] = append(children[c.Parent], c)
	}
	var branch func(parent *Class, depth int)
	branch = func(parent *Class, depth int) {
		for _, c := range children[parent] {
			if c.Standard() && c.Parent != nil {
				continue
			}
			p.row(depth, c.Name+" "+c.Sharing+" "+c.words())
			for _, m := range c.Members {
				if !m.Standard() {
					p.row(depth+1, "."+m.Name, m.DataType, m.words())
				}
			}
			branch(c, depth+1)
		}
	}
	branch(nil, 1)
}

func (d Delivery) words() string {
	return d.Transportation + " " + d.Order + " " + strings.Join(d.Dimensions, " ")
}

// Print writes a class with all of its attributes or parameters.
func (c *Class) Print(w io.Writer) error {
	p := newPage(w)
	p.row(0, c.FullName+" "+c.Sharing+" "+c.words())
	p.row(0, c.Semantics)
	for _, m := range c.AllMembers() {
		p.row(1, m.Name, m.DataType, m.Class.Name, m.words(), m.UpdateType)
	}
	for _, name := range c.Directed {
		p.row(1, "directed: "+name)
	}
	return p.Flush()
}

// PrintDataType writes a data type with its parts and its layout.
func (m *Model) PrintDataType(w io.Writer, t *DataType) error {
	p := newPage(w)
	p.row(0, strings.Join([]string{t.Name + ":", string(t.Kind), t.Encoding, t.Cardinality, t.Discriminant, t.Of, t.Units, t.Refers}, " "))
	p.row(0, t.Semantics)
	for _, e := range t.Enumerators {
		p.row(1, strings.Join(e.Values, ", "), e.Name)
	}
	for _, f := range t.Fields {
		p.row(1, f.Name, f.DataType, f.When)
	}
	layout, err := m.Layout(t.Name)
	if err != nil {
		layout = err.Error()
	}
	p.row(0, "layout: "+layout)
	return p.Flush()
}
