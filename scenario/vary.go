package scenario

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/strict"
)

// Override returns a scenario that differs in one value, and shares all else with this one. The key is a parameter of the unit's
// doctrine, or else a key of Conduct such as skill, which it sets for all of a unit or a side. The value is as it would be typed.
func (s *Scenario) Override(unit, key, value string) (*Scenario, error) {
	group, err := s.FindGroup(unit)
	if err != nil {
		return nil, err
	}
	varied := *s
	varied.Units = slices.Clone(s.Units)

	doctrine := s.doctrineOf(group.Unit)
	isParam := doctrine != nil && slices.ContainsFunc(doctrine.Params, func(p behavior.Param) bool { return problem.Fold(p.Name) == problem.Fold(key) })
	var conduct Conduct
	var problems problem.List
	entry := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: key}, {Kind: yaml.ScalarNode, Value: value}}}
	strict.Decoder{Problems: &problems}.Decode(entry, "", &conduct)

	switch {
	case isParam || doctrine != nil && !strict.Knows(&conduct, key):
		u := varied.Unit(group.Unit)
		names := behavior.Names{Place: s.Place, Unit: func(name string) (cgf.UnitID, error) {
			return s.directory.find(name, s.directory.scopeOf(u.ID), true)
		}}
		params, err := doctrine.Override(u.Assignment.Params, key, value, names)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", group.Name, err)
		}
		u.Assignment = &behavior.Assignment{Doctrine: doctrine.Name, Params: params}
	case len(problems) > 0:
		return nil, errors.New(group.Name + ": " + problems[0].Message)
	default:
		for id := group.FirstUnit; id < group.EndUnit; id++ {
			conduct.apply(&varied.Unit(id).UnitSpec)
		}
	}
	return &varied, nil
}

// doctrineOf returns the doctrine that a unit starts with, or nil.
func (s *Scenario) doctrineOf(id cgf.UnitID) *behavior.Doctrine {
	if id == 0 || s.Unit(id).Assignment == nil {
		return nil
	}
	for _, doctrine := range s.Doctrines {
		if doctrine.Name == s.Unit(id).Assignment.Doctrine {
			return doctrine
		}
	}
	return nil
}
