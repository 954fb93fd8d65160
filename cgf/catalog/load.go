package catalog

import (
	"embed"
	"math"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
)

//go:embed data/*.yaml
var data embed.FS

// Source is the text of a catalogue file.
type Source struct {
	Name string // for messages
	Text string
}

// BuiltIn returns the files of the built-in catalogue.
func BuiltIn() []Source {
	var sources []Source
	for _, name := range []string{"weapons.yaml", "equipment.yaml", "templates.yaml"} {
		text, err := data.ReadFile("data/" + name)
		if err != nil {
			panic(err)
		}
		sources = append(sources, Source{"built-in/" + name, string(text)})
	}
	return sources
}

var builtIn = sync.OnceValue(func() *Catalog {
	c, err := Load()
	if err != nil {
		panic(err)
	}
	return c
})

// Default returns the built-in catalogue.
func Default() *Catalog { return builtIn() }

// Load returns the built-in catalogue with the additions and changes in further files, or a problem.List.
func Load(overrides ...Source) (*Catalog, error) {
	var problems problem.List
	draft := NewDraft(&problems)
	for _, source := range append(BuiltIn(), overrides...) {
		draft.Read(source)
	}
	c := draft.Finish()
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// Draft is a catalogue being read, file by file.
type Draft struct {
	problems  *problem.List
	weapons   shelf[WeaponEntry, *WeaponEntry]
	equipment shelf[EquipmentEntry, *EquipmentEntry]
	templates shelf[TemplateEntry, *TemplateEntry]
}

// NewDraft starts an empty catalogue, which adds what is wrong with it to a list.
func NewDraft(problems *problem.List) *Draft { return &Draft{problems: problems} }

// Read adds a file's entries.
func (d *Draft) Read(source Source) {
	root, err := strict.Parse(source.Name, []byte(source.Text))
	d.problems.Include(err, source.Name, 0)
	d.Add(source.Name, root)
}

// Add adds the entries of a File that is part of another document.
func (d *Draft) Add(file string, root *yaml.Node) {
	decoder := strict.Decoder{File: file, Problems: d.problems}
	var content File
	decoder.Decode(root, "catalog", &content)
	d.weapons.add(decoder, "weapon", content.Weapons, blankWeapon)
	d.equipment.add(decoder, "equipment", content.Equipment, blankEquipment)
	d.templates.add(decoder, "template", content.Templates, TemplateEntry{})
}

// Finish returns the catalogue. Where there were problems it is good only for finding more.
func (d *Draft) Finish() *Catalog {
	c := &Catalog{equipment: map[string]*Equipment{}, weapons: map[string]*Weapon{}, templates: map[string]*Template{}}
	for i := range d.weapons.entries {
		weapon := d.weapon(WeaponID(i))
		c.Weapons = append(c.Weapons, weapon)
		c.weapons[problem.Fold(weapon.Name)] = weapon
	}
	for i := range d.equipment.entries {
		equipment := d.equip(TypeID(i), c)
		c.Equipment = append(c.Equipment, equipment)
		c.equipment[problem.Fold(equipment.Name)] = equipment
	}
	d.organise(c)
	return c
}

// require reports a key of an entry unless its value is as it must be.
func (d *Draft) require(e *Entry, key string, ok bool, must string) {
	if !ok && !e.faulty {
		d.problems.Addf(e.file, e.LineOf(key), "%s: %s must be %s", e.Name, key, must)
	}
}

// MaxEntries is the most weapons, the most equipment and the most templates in a catalogue.
const MaxEntries = math.MaxUint16 / 16

// shelf holds the entries of one kind, in the order of their first mention.
type shelf[E any, P interface {
	*E
	entry() *Entry
}] struct {
	entries []E
	names   []string
	index   map[string]int // by folded name
}

func (s *shelf[E, P]) add(decoder strict.Decoder, kind string, written []strict.Later[E], blank E) {
	if s.index == nil {
		s.index = map[string]int{}
	}
	lines := map[string]int{}
	for _, w := range written {
		entry, name := blank, ""
		if n := w.Value("name"); n != nil {
			name = n.Value
		}
		key := problem.Fold(name)
		if line, ok := lines[key]; ok && key != "" {
			decoder.Problems.Addf(decoder.File, w.Line(), "%s: this %s is already given at line %d", name, kind, line)
		}
		lines[key] = w.Line()

		i, known := s.index[key]
		if !known && len(s.entries) == MaxEntries {
			decoder.Problems.Addf(decoder.File, w.Line(), "%s: past the limit of %d entries of a kind", name, MaxEntries)
			return
		}
		if known {
			entry = s.entries[i]
		}
		orphan := false
		if like := w.Value("like"); like != nil {
			base, ok := s.index[problem.Fold(like.Value)]
			if orphan = !ok; orphan {
				decoder.Problems.Addf(decoder.File, like.Line, "%s: no earlier %s %q%s", name, kind, like.Value, problem.Suggest(like.Value, s.names))
			} else {
				entry = s.entries[base]
			}
		}
		before := len(*decoder.Problems)
		decoder.Decode(w.Node, kind, &entry)
		P(&entry).entry().file = decoder.File
		P(&entry).entry().faulty = orphan || len(*decoder.Problems) > before
		switch {
		case known:
			P(&entry).entry().Name = s.names[i]
			s.entries[i] = entry
		case key != "":
			s.index[key] = len(s.entries)
			s.entries, s.names = append(s.entries, entry), append(s.names, name)
		case name != "":
			decoder.Problems.Addf(decoder.File, w.Line(), "%s: a name needs a letter or a digit", name)
		}
	}
}
