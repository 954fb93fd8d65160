package scenario

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/scripts"
)

// readLibrary takes in every library doctrine, since the controller may give a unit any of them.
func (l *loader) readLibrary() {
	l.doctrines = map[string]*behavior.Doctrine{}
	l.readDrills()
	if l.recorded == nil {
		for _, doctrine := range behavior.Library() {
			l.Bundle[librarySection+doctrine.Name] = doctrine.Source
			l.doctrines[doctrine.Name], l.Doctrines = doctrine, append(l.Doctrines, doctrine)
		}
		return
	}
	for _, name := range l.recorded.names(librarySection) {
		script := behavior.Script{Name: name, File: name + ".lua", Source: l.recorded[librarySection+name]}
		if today, err := behavior.Builtin(name); err == nil {
			script.File = today.File
		}
		l.Bundle[librarySection+name] = script.Source
		l.compile(script)
	}
}

// readDrills takes a recording's drills if it has them, since its doctrines were written for those.
func (l *loader) readDrills() {
	source, recorded := l.recorded[drillsKey]
	if !recorded {
		source = scripts.Drills
	} else if drills, err := behavior.CompileDrills(source); err != nil {
		l.problems.Include(err, behavior.DrillsFile, 0)
	} else {
		l.Drills = drills
	}
	l.Bundle[drillsKey] = source
}

func (l *loader) compile(script behavior.Script) *behavior.Doctrine {
	doctrine, err := l.Drills.Compile(script)
	if err != nil {
		l.problems.Include(err, script.File, 0)
		doctrine = nil
	} else {
		l.Doctrines, l.Warnings = append(l.Doctrines, doctrine), append(l.Warnings, doctrine.Warnings...)
	}
	l.doctrines[script.Name] = doctrine
	return doctrine
}

// errFaultyScript is for a use of a script whose own problems have been reported.
var errFaultyScript = errors.New("the script has problems of its own")

// findDoctrine returns a library doctrine, or compiles a script together with those that it uses.
func (l *loader) findDoctrine(name string) (*behavior.Doctrine, error) {
	isFile := strings.HasSuffix(strings.ToLower(name), ".lua")
	if isFile {
		name = cleanPath(name)
	}
	doctrine, known := l.doctrines[name]
	if !known && !isFile {
		names := slices.Sorted(maps.Keys(l.doctrines))
		i := slices.IndexFunc(names, func(known string) bool { return problem.Fold(known) == problem.Fold(name) })
		if i < 0 {
			hint := problem.Suggest(name, names)
			if hint == "" {
				hint = "; see opfor doctrine list, or give a path ending in .lua"
			}
			return nil, fmt.Errorf("no doctrine %q%s", name, hint)
		}
		doctrine = l.doctrines[names[i]]
	} else if !known {
		source, err := l.include(name)
		if err != nil {
			return nil, err
		}
		if doctrine = l.compile(behavior.Script{Name: name, File: l.Bundle.cite(name), Source: source}); doctrine != nil {
			for _, use := range doctrine.Uses {
				if _, err := l.findDoctrine(use.Name); err != nil && !errors.Is(err, errFaultyScript) {
					l.problems.Addf(name, use.Line, "%v", err)
				}
			}
		}
	}
	if doctrine == nil {
		return nil, errFaultyScript
	}
	return doctrine, nil
}

// errand is where a unit's orders send it, kept until the ground is there to check it against.
type errand struct {
	unit  cgf.UnitID
	line  int // for the goals that have none of their own
	goals []behavior.Goal
}

func (l *loader) send(id cgf.UnitID, line int, goals []behavior.Goal) {
	if id != 0 && len(goals) > 0 {
		l.errands = append(l.errands, errand{id, line, goals})
	}
}

func (l *loader) readOrders() {
	for i := range l.Units {
		u, entry := &l.Units[i], l.drafts[i].entry
		u.Assignment = l.assignment(u.Name, u.ID, entry.Origin, &entry.Orders)
	}
}

// assignment reads a doctrine or a plan for a unit, which is 0 if its name was wrong. It returns nil for none.
func (l *loader) assignment(subject string, id cgf.UnitID, entry strict.Origin, orders *Orders) *behavior.Assignment {
	var from scope
	if id != 0 {
		from = l.directory.scopeOf(id)
	}
	names := behavior.Names{
		Place: func(text string) (behavior.Value, error) {
			graphic, err := l.findPlace(text)
			return graphic.value(), err
		},
		Unit:     func(name string) (cgf.UnitID, error) { return l.findUnit(name, from) },
		Doctrine: l.findDoctrine,
	}

	switch {
	case orders.Doctrine.Line > 0 && orders.Plan.Node != nil:
		l.reportf(entry.LineOf("plan"), "%s: give a doctrine or a plan, not both; a plan can have a doctrine as a step", subject)
	case orders.Plan.Node != nil:
		plan, err := behavior.ReadPlan(l.file, orders.Plan.Node, names)
		if l.attribute(subject, err); err == nil {
			if plan.NeedsWeapons() {
				l.checkArms(id, entry.LineOf("plan"), "its plan")
			}
			l.send(id, orders.Plan.Line(), plan.Goals())
			return &behavior.Assignment{Plan: plan}
		}
	case orders.Doctrine.Line > 0:
		doctrine, err := l.findDoctrine(orders.Doctrine.Value)
		if err != nil {
			if !errors.Is(err, errFaultyScript) {
				l.reportf(orders.Doctrine.Line, "%s: %v", subject, err)
			}
			return nil
		}
		line := orders.Doctrine.Line
		if orders.Params.Node != nil {
			line = orders.Params.Line()
		}
		params, err := doctrine.ReadParams(l.file, line, orders.Params.Node, names)
		if doctrine.NeedsWeapons {
			l.checkArms(id, orders.Doctrine.Line, "doctrine "+doctrine.Name)
		}
		if l.attribute(subject, err); err == nil {
			l.send(id, line, doctrine.Goals(params))
			return &behavior.Assignment{Doctrine: doctrine.Name, Params: params}
		}
	case orders.Params.Node != nil && !entry.Flawed:
		l.reportf(entry.LineOf("params"), "%s: params are for a doctrine, and it has none", subject)
	}
	return nil
}

// attribute adds the problems in a unit's orders, each with the unit's name in front.
func (l *loader) attribute(subject string, err error) {
	first := len(l.problems)
	l.problems.Include(err, l.file, 0)
	for i := range l.problems[first:] {
		l.problems[first+i].Message = subject + ": " + l.problems[first+i].Message
	}
}
