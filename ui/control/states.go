package control

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/ui/doctrine"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// states is the panel that shows the selected unit's doctrine, or one that runs within it as a step, with the live state marked.
type states struct {
	caption *widget.Label
	chooser *widget.Select
	diagram *doctrine.Diagram
	levels  []behavior.Level
	chosen  string // the doctrine that the user asked for; otherwise the outermost is shown
}

func (s *states) build(edit func(source string)) fyne.CanvasObject {
	s.caption, s.diagram, s.levels = &widget.Label{Wrapping: fyne.TextWrapWord}, doctrine.NewDiagram(), nil
	s.diagram.OnState = edit
	s.chooser = widget.NewSelect(nil, func(name string) {
		s.chosen = name
		s.draw()
	})
	s.chooser.Hide()
	return container.NewBorder(container.NewVBox(s.caption, s.chooser), nil, nil, nil, container.NewVScroll(s.diagram))
}

func (s *states) show(p *picture, name string) {
	words := text.T("Select a unit to see its doctrine, and the state that it is in.")
	switch status := p.thinking; {
	case status.Manual:
		words = text.F("%s has been taken over by the controller.", name)
	case status.Halted:
		words = text.F("%s is halted by a script error.", name)
	case status.Doctrine != "":
		words = text.F("%s follows %s, and is in the state %s.", name, text.T(status.Doctrine), status.State)
	case len(p.units) > 0:
		words = text.T("No doctrine or plan is under way.")
	}
	if situation.SetText(s.caption, words); !slices.Equal(s.levels, p.levels) {
		s.levels = p.levels
		s.draw()
	}
}

func (s *states) draw() {
	var shown behavior.Level
	s.chooser.Options = nil
	for i, level := range s.levels {
		if s.chooser.Options = append(s.chooser.Options, level.Doctrine.Name); i == 0 || level.Doctrine.Name == s.chosen {
			shown, s.chooser.Selected = level, level.Doctrine.Name
		}
	}
	s.chooser.Hidden = len(s.levels) == 0
	s.chooser.Refresh()
	s.diagram.Set(shown.Doctrine, shown.State)
}
