package fom

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/opfor/opfor/cgf/problem"
)

// MaxModules is the most modules that a model may have.
const MaxModules = 256

// Model is modules merged. It does not change once it is made.
//
// Everything is listed in the order of its first definition. Merging the same modules and then more therefore keeps every index,
// which lets an RTI use them as handles.
type Model struct {
	Modules      []*Module `json:"modules"` // without the standard one
	Objects      Classes   `json:"objects"`
	Interactions Classes   `json:"interactions"`
	Tables

	types map[string]*DataType
}

// Classes is a tree of object classes or of interaction classes.
type Classes struct {
	List    []*Class  `json:"classes"` // the root first, and each after its parent
	Members []*Member `json:"-"`       // of them all

	byName map[string]*Class
}

// Find returns the class that has a full name, with or without the root's, or nil.
func (cs *Classes) Find(name string) *Class {
	if c := cs.byName[name]; c != nil {
		return c
	}
	return cs.byName[cs.List[0].Name+"."+name]
}

// DataType returns the data type that has a name, or nil.
func (m *Model) DataType(name string) *DataType { return m.types[name] }

//go:embed standard.xml
var standardSource []byte

const standardFile = "the standard module"

// standard has the roots, the objects of the management object model, and the standard transportations and data types.
var standard = sync.OnceValue(func() *Module { return MustParse(standardFile, standardSource) })

// MustParse is Parse for a module that is part of the program.
func MustParse(file string, data []byte) *Module {
	m, err := Parse(file, data)
	if err != nil {
		panic(err)
	}
	return m
}

// Standard reports whether something is part of every model.
func (e Entry) Standard() bool { return e.Origin.File == standardFile }

// Load reads modules from files and merges them.
func Load(paths ...string) (*Model, error) {
	modules, err := Read(paths...)
	if err != nil {
		return nil, err
	}
	return Merge(modules...)
}

// Merge combines modules. They may repeat a definition only if they agree on what it means for the wire. As in HLA 4, one may
// add to another's classes and enumerations. What they refer to need not be defined: see Model.Check.
func Merge(modules ...*Module) (*Model, error) {
	if len(modules) > MaxModules {
		return nil, problem.List{{File: modules[MaxModules].File, Message: fmt.Sprintf("a FOM may have at most %d modules", MaxModules)}}
	}
	m := &Model{Modules: slices.Clone(modules), types: map[string]*DataType{}}
	m.Objects.byName, m.Interactions.byName = map[string]*Class{}, map[string]*Class{}
	var g merger
	for _, module := range append([]*Module{standard()}, modules...) {
		g.classes(&m.Objects, module.objects, objectWords)
		g.classes(&m.Interactions, module.interactions, interactionWords)
		g.tables(&m.Tables, &module.tables)
	}
	if len(g.problems) > 0 {
		return nil, g.problems
	}
	for _, t := range m.DataTypes {
		m.types[t.Name] = t
	}
	for _, c := range m.Interactions.List {
		c.Delivery = c.orDefaults()
	}
	for _, a := range m.Objects.Members {
		a.Delivery = a.orDefaults()
	}
	return m, nil
}

func (d Delivery) orDefaults() Delivery {
	return Delivery{cmp.Or(d.Transportation, Reliable), cmp.Or(d.Order, Receive), d.Dimensions}
}

func (d Delivery) summary() string {
	d = d.orDefaults()
	return strings.Join(append([]string{d.Transportation, d.Order}, slices.Sorted(slices.Values(d.Dimensions))...), " ")
}

type merger struct{ problems problem.List }

func (g *merger) addf(at Origin, format string, args ...any) {
	if len(g.problems) < maxProblems {
		g.problems.Addf(at.File, at.Line, format, args...)
	}
}

// agree checks a repeated definition. Tools copy the standard ones into modules with small changes, which RTIs ignore.
func (g *merger) agree(what string, first, again Entry, was, is string) {
	if was != is && !first.Standard() {
		g.addf(again.Origin, "%s %s is %.120q here, but %.120q at %v; use modules of one version of the FOM", what, again.Name, is, was, first.Origin)
	}
}

func (g *merger) classes(into *Classes, from []*Class, w words) {
	for _, given := range from {
		c := into.byName[given.FullName]
		if c == nil {
			c = &Class{Entry: given.Entry, FullName: given.FullName, Index: len(into.List)}
			if given.Parent != nil {
				c.Parent = into.byName[given.Parent.FullName]
			}
			into.List, into.byName[c.FullName] = append(into.List, c), c
		}
		c.Sharing, c.Semantics = cmp.Or(c.Sharing, given.Sharing), cmp.Or(c.Semantics, given.Semantics)
		// A module that only hangs subclasses on a class gives no more than its name.
		if c.Transportation != "" && given.Transportation != "" {
			g.agree(w.class, c.Entry, given.Entry, Delivery{c.Transportation, c.Order, nil}.summary(), Delivery{given.Transportation, given.Order, nil}.summary())
		}
		c.Transportation, c.Order = cmp.Or(c.Transportation, given.Transportation), cmp.Or(c.Order, given.Order)
		c.Dimensions, c.Directed = union(c.Dimensions, given.Dimensions), union(c.Directed, given.Directed)
		g.members(into, c, given, w)
	}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (g *merger) members(into *Classes, c, given *Class, w words) {
	for _, m := range given.Members {
		switch first := c.Member(m.Name); {
		case first != nil && first.Class != c:
			g.addf(m.Origin, "%s %s already inherits the %s %s from %s", w.class, c.Name, w.member, m.Name, first.Class.Name)
		case first != nil:
			g.agree(w.member, first.Entry, m.Entry, first.DataType+" "+first.summary(), m.DataType+" "+m.summary())
		case len(c.Members) == maxMembers:
			g.addf(m.Origin, "%s %s has more than %d %ss", w.class, c.Name, maxMembers, w.member)
		default:
			added := *m
			added.Class, added.Index = c, len(into.Members)
			c.Members, into.Members = append(c.Members, &added), append(into.Members, &added)
		}
	}
}

func (g *merger) tables(into, from *Tables) {
	value := func(s Setting) string { return s.Value }
	anything := func(Setting) string { return "" }
	mergeRows(g, "dimension", &into.Dimensions, from.Dimensions, func(d Dimension) string { return fmt.Sprint(d.DataTypes, " below ", d.UpperBound) })
	mergeRows(g, "transportation", &into.Transportations, from.Transportations, func(t Transportation) string { return fmt.Sprint("reliable: ", t.Reliable) })
	mergeRows(g, "time representation", &into.Time, from.Time, value)
	mergeRows(g, "tag", &into.Tags, from.Tags, value)
	mergeRows(g, "synchronization point", &into.Synchronizations, from.Synchronizations, value)
	mergeRows(g, "update rate", &into.UpdateRates, from.UpdateRates, value)
	// The first module to set a switch decides it, as that which creates a federation does.
	mergeRows(g, "switch", &into.Switches, from.Switches, anything)
	mergeRows(g, "service", &into.Services, from.Services, anything)
	into.Notes = append(into.Notes, from.Notes...) // a label means something only within its module

	known := len(into.DataTypes)
	mergeRows(g, "data type", &into.DataTypes, from.DataTypes, (*DataType).summary)
	g.extend(into.DataTypes[:known], from.DataTypes)
}

// mergeRows appends the rows that are new, and checks that the others mean what they did.
func mergeRows[T interface{ entry() Entry }](g *merger, what string, into *[]T, from []T, meaning func(T) string) {
	byName := map[string]T{}
	for _, row := range *into {
		byName[row.entry().Name] = row
	}
	for _, row := range from {
		if first, repeated := byName[row.entry().Name]; repeated {
			g.agree(what, first.entry(), row.entry(), meaning(first), meaning(row))
		} else {
			byName[row.entry().Name], *into = row, append(*into, row)
		}
	}
}

// summary is what two definitions of a type must have in common.
func (t *DataType) summary() string {
	parts := []string{string(t.Kind), t.Of, t.Encoding, t.Cardinality, t.Refers}
	if t.Kind == Basic {
		parts = append(parts, fmt.Sprint(t.Bits, " bits, little-endian: ", t.LittleEndian))
	}
	if t.Encoding != extendableVariant {
		for _, f := range t.Fields {
			parts = append(parts, f.When, f.Name+":"+f.DataType)
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// extend adds the enumerators and alternatives that a module gives to types that are already known. It changes only copies.
func (g *merger) extend(known, from []*DataType) {
	index := map[string]int{}
	for i, t := range known {
		index[t.Name] = i
	}
	for _, given := range from {
		i, repeated := index[given.Name]
		if !repeated || known[i].Standard() {
			continue
		}
		delete(index, given.Name)
		t := *known[i]
		t.Enumerators = grow(g, &t, given, t.Enumerators, given.Enumerators, func(e Enumerator) (string, string) { return e.Name, strings.Join(e.Values, ",") })
		if t.Encoding == extendableVariant {
			t.Fields = grow(g, &t, given, t.Fields, given.Fields, func(f Field) (string, string) { return f.When, f.DataType })
		}
		known[i] = &t
	}
}

func grow[T any](g *merger, first, again *DataType, list, more []T, pair func(T) (name, meaning string)) []T {
	names, pairs := map[string]string{}, map[[2]string]bool{} // real enumerations give one name to several values
	for _, item := range list {
		name, meaning := pair(item)
		names[name], pairs[[2]string{name, meaning}] = meaning, true
	}
	list = slices.Clip(list)
	for _, item := range more {
		name, meaning := pair(item)
		if was, repeated := names[name]; !repeated {
			list = append(list, item)
		} else if !pairs[[2]string{name, meaning}] {
			g.agree("data type", first.Entry, again.Entry, name+" = "+was, name+" = "+meaning)
		}
	}
	return list
}

// Check returns a problem for each data type, dimension and transportation that the model uses and does not define.
func (m *Model) Check() error {
	var g merger
	defined := map[[2]string]bool{}
	for _, t := range m.DataTypes {
		defined[[2]string{"data type", t.Name}] = true
	}
	for _, d := range m.Dimensions {
		defined[[2]string{"dimension", d.Name}] = true
	}
	for _, t := range m.Transportations {
		defined[[2]string{"transportation", t.Name}] = true
	}
	need := func(user Entry, what string, names ...string) {
		for _, name := range names {
			if key := [2]string{what, name}; name != "" && name != "NA" && !defined[key] {
				defined[key] = true // once is enough
				g.addf(user.Origin, "%s uses the %s %s, which no module defines; give the module that does", user.Name, what, name)
			}
		}
	}
	for _, classes := range []*Classes{&m.Objects, &m.Interactions} {
		for _, c := range classes.List {
			need(c.Entry, "transportation", c.Transportation)
			need(c.Entry, "dimension", c.Dimensions...)
		}
		for _, a := range classes.Members {
			need(a.Entry, "data type", a.DataType)
			need(a.Entry, "transportation", a.Transportation)
			need(a.Entry, "dimension", a.Dimensions...)
		}
	}
	for _, t := range m.DataTypes {
		need(t.Entry, "data type", t.Of)
		for _, f := range t.Fields {
			need(t.Entry, "data type", f.DataType)
		}
	}
	for _, d := range m.Dimensions {
		need(d.Entry, "data type", d.DataTypes...)
	}
	for _, s := range slices.Concat(m.Time, m.Tags, m.Synchronizations) {
		need(s.Entry, "data type", s.Value)
	}
	return g.problems.Err()
}
