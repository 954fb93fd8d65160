package fom

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/opfor/opfor/cgf/problem"
)

// Module is one file of an object model. It does not change once it is read.
type Module struct {
	File         string   `json:"file"`
	Edition      int      `json:"edition"` // 2010 or 2025
	Name         string   `json:"name"`
	Type         string   `json:"type,omitempty"` // FOM or SOM
	Version      string   `json:"version,omitempty"`
	Date         string   `json:"date,omitempty"`
	Description  string   `json:"description,omitempty"`
	Dependencies []string `json:"dependencies,omitempty"`

	Source []byte `json:"-"` // as it was read, for an RTI

	objects, interactions []*Class // parents first
	tables                Tables
}

// Read reads modules from files. A folder stands for the XML files in it. The error lists the problems of them all.
func Read(paths ...string) ([]*Module, error) {
	var modules []*Module
	var problems problem.List
	for _, path := range files(paths) {
		module, err := read(path)
		if err != nil {
			problems.Include(err, path, 0)
		}
		modules = append(modules, module)
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return modules, nil
}

func files(paths []string) (found []string) {
	for _, path := range paths {
		entries, _ := os.ReadDir(path) // a file has none, and reading it tells what is wrong
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !strings.EqualFold(filepath.Ext(e.Name()), ".xml") })
		for _, e := range entries {
			found = append(found, filepath.Join(path, e.Name()))
		}
		if len(entries) == 0 {
			found = append(found, path)
		}
	}
	return found
}

func read(path string) (*Module, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a module. File is its name in messages. The module keeps the data.
func Parse(file string, data []byte) (*Module, error) {
	if len(data) > MaxSize {
		return nil, problem.List{{File: file, Message: fmt.Sprintf("a FOM module may be at most %d MB", MaxSize>>20)}}
	}
	root, err := readTree(file, data)
	p := parser{file: file}
	switch {
	case err != nil:
		p.problems.Include(err, file, 0)
	case root.name.Local != "objectModel":
		p.addf(root, "this is <%s>, not an HLA <objectModel>", root.name.Local)
	case root.child("objects").child("objectClass") != nil && root.child("objects").child("objectClass").attr("name") != "":
		p.addf(root, "this is in the format of IEEE 1516-2000; convert it to that of 1516-2010 or 1516-2025")
	}
	if len(p.problems) > 0 {
		return nil, p.problems
	}
	id := root.child("modelIdentification")
	m := &Module{
		File: file, Edition: 2010, Source: data, Name: id.text("name"), Type: id.text("type"), Version: id.text("version"),
		Date: id.text("modificationDate"), Description: id.text("description"),
	}
	if strings.Contains(root.name.Space, "1516-202") { // drafts of the edition say 202X
		m.Edition = 2025
	}
	for _, reference := range id.all("reference") {
		if reference.text("type") == "Dependency" {
			m.Dependencies = append(m.Dependencies, reference.text("identification"))
		}
	}
	m.objects = p.classes(nil, root.child("objects"), nil, objectWords)
	m.interactions = p.classes(nil, root.child("interactions"), nil, interactionWords)
	m.tables = p.tables(root)
	if len(p.problems) > 0 {
		return nil, p.problems
	}
	return m, nil
}

// words are what differs between the table of objects and that of interactions.
type words struct{ root, classTag, class, member string }

var (
	objectWords      = words{"HLAobjectRoot", "objectClass", "object class", "attribute"}
	interactionWords = words{"HLAinteractionRoot", "interactionClass", "interaction class", "parameter"}
)

const (
	maxProblems = 100 // that are reported
	maxName     = 256 // bytes
	maxMembers  = 1000
)

type parser struct {
	file     string
	problems problem.List
}

func (p *parser) addf(e *element, format string, args ...any) {
	if len(p.problems) < maxProblems {
		p.problems.Addf(p.file, e.line, format, args...)
	}
}

// entry reads a row whose name is in a child.
func (p *parser) entry(e *element, child string) Entry {
	name := e.text(child)
	if name == "" || len(name) > maxName {
		p.addf(e, "this <%s> needs a <%s> of 1 to %d characters", e.name.Local, child, maxName)
		name = "?"
	}
	return p.named(e, name)
}

func (p *parser) named(e *element, name string) Entry {
	return Entry{Name: name, Semantics: e.text("semantics"), Origin: Origin{p.file, e.line}}
}

// classes appends the classes within an element, each before its descendants.
func (p *parser) classes(list []*Class, within *element, parent *Class, w words) []*Class {
	for _, e := range within.all(w.classTag) {
		c := &Class{Entry: p.entry(e, "name"), Parent: parent, Sharing: e.text("sharing"), Delivery: p.delivery(e)}
		c.FullName = c.Name
		if parent != nil {
			c.FullName = parent.FullName + "." + c.Name
		} else if c.Name != w.root {
			p.addf(e, "the outermost %s must be %s, not %q", w.class, w.root, c.Name)
		}
		if strings.Contains(c.Name, ".") {
			p.addf(e, "the name of %s %q may not have a dot", w.class, c.Name)
		}
		for _, directed := range e.all("directedInteraction") {
			c.Directed = append(c.Directed, directed.text("name"))
		}
		for _, m := range e.all(w.member) {
			c.Members = append(c.Members, &Member{
				Entry: p.entry(m, "name"), DataType: m.text("dataType"), Delivery: p.delivery(m), UpdateType: m.text("updateType"),
				UpdateCondition: m.text("updateCondition"), Ownership: m.text("ownership"), Sharing: m.text("sharing"),
				Required: m.text("valueRequired") == "true",
			})
		}
		if len(c.Members) > maxMembers {
			p.addf(e, "%s %s has more than %d %ss", w.class, c.Name, maxMembers, w.member)
		}
		list = p.classes(append(list, c), e, c, w)
	}
	return list
}

func (p *parser) delivery(e *element) Delivery {
	d := Delivery{Transportation: e.text("transportation"), Dimensions: e.child("dimensions").texts("dimension")}
	switch order := e.text("order"); strings.ToLower(order) {
	case "", "na":
	case "receive":
		d.Order = Receive
	case "timestamp":
		d.Order = TimeStamp
	default:
		p.addf(e.child("order"), "the order must be %s or %s, not %q", Receive, TimeStamp, order)
	}
	if d.Transportation == "NA" {
		d.Transportation = ""
	}
	return d
}

// number reads a child that is a whole number, or is absent.
func (p *parser) number(e *element, child string) uint64 {
	text := e.text(child)
	if text == "" || text == "NA" {
		return 0
	}
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		p.addf(e.child(child), "<%s> must be a whole number, not %q", child, text)
	}
	return n
}

// renamed has the 2025 names of the time table's rows.
var renamed = map[string]string{"timeStamp": "logicalTime", "lookahead": "logicalTimeInterval"}

func (p *parser) tables(root *element) (t Tables) {
	for _, e := range root.child("dimensions").all("dimension") {
		t.Dimensions = append(t.Dimensions, Dimension{
			Entry: p.entry(e, "name"), DataTypes: append(e.texts("dataType"), e.child("inputDataTypes").texts("dataType")...),
			UpperBound: p.number(e, "upperBound"), Normalization: e.text("normalization"), Default: e.text("value"),
		})
	}
	for _, e := range root.child("transportations").all("transportation") {
		t.Transportations = append(t.Transportations, Transportation{p.entry(e, "name"), e.text("reliable") == "Yes"})
	}
	for _, table := range root.child("dataTypes").all("") {
		if kind, known := kinds[table.name.Local]; known {
			for _, e := range table.children {
				t.DataTypes = append(t.DataTypes, p.dataType(e, kind))
			}
		}
	}
	typed := func(table string) (rows []Setting) {
		for _, e := range root.child(table).all("") {
			if types := e.texts("dataType"); len(types) > 0 {
				rows = append(rows, Setting{p.named(e, cmp.Or(renamed[e.name.Local], e.name.Local)), types[0]})
			}
		}
		return rows
	}
	listed := func(table, row, name, value string) (rows []Setting) {
		for _, e := range root.child(table).all(row) {
			rows = append(rows, Setting{p.entry(e, name), e.text(value)})
		}
		return rows
	}
	flagged := func(table, flag string) (rows []Setting) {
		for _, e := range root.child(table).all("") {
			rows = append(rows, Setting{p.named(e, e.name.Local), cmp.Or(e.attr(flag), e.attr("resignAction"), "false")})
		}
		return rows
	}
	t.Time, t.Tags = typed("time"), typed("tags")
	t.Synchronizations = listed("synchronizations", "synchronizationPoint", "label", "dataType")
	t.UpdateRates, t.Notes = listed("updateRates", "updateRate", "name", "rate"), listed("notes", "note", "label", "")
	t.Switches, t.Services = flagged("switches", "isEnabled"), flagged("serviceUtilization", "isUsed")
	return t
}

var kinds = map[string]Kind{
	"basicDataRepresentations": Basic, "simpleDataTypes": Simple, "referenceDataTypes": Reference, "enumeratedDataTypes": Enumerated,
	"arrayDataTypes": Array, "fixedRecordDataTypes": FixedRecord, "variantRecordDataTypes": VariantRecord,
}

func (p *parser) dataType(e *element, kind Kind) *DataType {
	t := &DataType{
		Entry: p.entry(e, "name"), Kind: kind, Of: cmp.Or(e.text("representation"), e.text("dataType")),
		Bits: int(min(p.number(e, "size"), 1<<20)), LittleEndian: e.text("endian") == "Little",
		Units: strings.Join(e.texts("units"), ""), Cardinality: e.text("cardinality"), Discriminant: e.text("discriminant"),
	}
	if kind != Basic { // where it is prose
		t.Encoding = e.text("encoding")
	}
	if kind == Reference {
		t.Refers = e.text("referenceClass") + "." + e.text("referencedAttribute")
	}
	for _, row := range e.children {
		switch row.name.Local {
		case "enumerator":
			t.Enumerators = append(t.Enumerators, Enumerator{row.text("name"), row.texts("value")})
		case "field", "alternative":
			t.Fields = append(t.Fields, Field{row.text("name"), row.text("dataType"), row.text("enumerator")})
		}
	}
	return t
}
