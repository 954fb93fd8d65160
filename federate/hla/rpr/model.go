package rpr

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/opfor/opfor/federate/hla/fom"
)

//go:embed model.xml.tmpl
var modelTemplate string

// SOM returns Opfor's simulation object model: what it publishes and what it subscribes to.
var SOM = sync.OnceValue(func() *fom.Module { return render("SOM", func(ours string) string { return ours }) })

// FOM returns the least part of the RPR FOM in which Opfor can do all that it does. The whole RPR FOM merges with it.
var FOM = sync.OnceValue(func() *fom.Module { return render("FOM", func(string) string { return "PublishSubscribe" }) })

func render(kind string, sharing func(ours string) string) *fom.Module {
	var text bytes.Buffer
	t := template.Must(template.New(kind).Funcs(template.FuncMap{"share": sharing}).Parse(modelTemplate))
	if err := t.Execute(&text, kind); err != nil {
		panic(err)
	}
	return fom.MustParse("Opfor-"+kind+".xml", text.Bytes())
}

var ours = sync.OnceValue(func() *fom.Model {
	model, err := fom.Merge(SOM())
	if err != nil {
		panic(err)
	}
	return model
})

// Class is a class that Opfor publishes or subscribes to.
type Class struct {
	Name, FullName     string
	Interaction        bool
	Publish, Subscribe bool
	Members            []string // with those that it inherits
}

// essential lists the classes without which there can be no fight, and their members likewise.
var essential = map[string][]string{
	"Platform":           {"EntityType", "EntityIdentifier", "Spatial", "ForceIdentifier", "DamageState"},
	"GroundVehicle":      {"EntityType", "EntityIdentifier", "Spatial", "ForceIdentifier", "DamageState"},
	"WeaponFire":         {"EventIdentifier", "FiringLocation", "FiringObjectIdentifier", "MunitionType"},
	"MunitionDetonation": {"EventIdentifier", "DetonationLocation", "DetonationResultCode", "MunitionType", "TargetObjectIdentifier"},
}

// Classes returns the classes of the SOM.
var Classes = sync.OnceValue(func() (classes []*Class) {
	for _, tree := range []*fom.Classes{&ours().Objects, &ours().Interactions} {
		for _, c := range tree.List {
			class := &Class{
				Name: c.Name, FullName: c.FullName, Interaction: tree == &ours().Interactions,
				Publish: strings.HasPrefix(c.Sharing, "Publish"), Subscribe: strings.HasSuffix(c.Sharing, "Subscribe"),
			}
			if c.Standard() || !class.Publish && !class.Subscribe {
				continue
			}
			for _, m := range c.AllMembers() {
				if !m.Standard() {
					class.Members = append(class.Members, m.Name)
				}
			}
			classes = append(classes, class)
		}
	}
	return classes
})

// Verdict says whether Opfor can play in a FOM.
type Verdict struct {
	Obstacles []string `json:"obstacles"` // why it cannot
	Limits    []string `json:"limits"`    // what it would have to do without
}

// Lacks notes that a FOM has not got a class, or if one is named, a member of it.
func (v *Verdict) Lacks(c *Class, member string) {
	_, path, _ := strings.Cut(c.FullName, ".")
	kind, part := "object class ", "attribute "
	if c.Interaction {
		kind, part = "interaction class ", "parameter "
	}
	text := "no " + kind + path
	if member != "" {
		// Subclasses inherit the lack, and it is told once.
		text = "no " + part + c.own().Member(member).Class.Name + "." + member
	}
	if members, needed := essential[c.Name]; needed && (member == "" || slices.Contains(members, member)) {
		note(&v.Obstacles, text)
		v.Limits = slices.DeleteFunc(v.Limits, func(limit string) bool { return limit == text })
	} else if !slices.Contains(v.Obstacles, text) {
		note(&v.Limits, text)
	}
}

func note(list *[]string, text string) {
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

func (c *Class) own() *fom.Class { return c.in(ours()) }

func (c *Class) in(model *fom.Model) *fom.Class {
	if c.Interaction {
		return model.Interactions.Find(c.FullName)
	}
	return model.Objects.Find(c.FullName)
}

// Check compares a FOM with the SOM. Data types are compared by their layout on the wire, whatever their names.
func Check(model *fom.Model) Verdict {
	v := Verdict{Obstacles: []string{}, Limits: []string{}}
	for _, m := range model.Modules {
		if name := strings.ToLower(m.Name); strings.HasPrefix(strings.TrimPrefix(m.Version, "v"), "3") &&
			(strings.HasPrefix(name, "rpr") || strings.Contains(name, "platform reference")) {
			v.Obstacles = append(v.Obstacles, fmt.Sprintf("%s is of the RPR FOM %s, which differs on the wire from the 2.0 that Opfor speaks", m.File, m.Version))
			return v
		}
	}
	for _, c := range Classes() {
		theirs := c.in(model)
		if theirs == nil {
			v.Lacks(c, "")
			continue
		}
		for _, name := range c.Members {
			m := theirs.Member(name)
			if m == nil {
				v.Lacks(c, name)
				continue
			}
			want, _ := ours().Layout(c.own().Member(name).DataType) // the SOM is whole
			if got, err := model.Layout(m.DataType); err != nil {
				note(&v.Obstacles, fmt.Sprintf("%s.%s: %v", m.Class.Name, name, err))
			} else if got != want {
				note(&v.Obstacles, fmt.Sprintf("%s.%s is not encoded as in the RPR FOM 2.0: it is %.80s, not %.80s", m.Class.Name, name, got, want))
			}
		}
	}
	return v
}
