package control

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/scenario/exercise/console"
	"github.com/opfor/opfor/scenario/umpire"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// triggerRow is one trigger, with its buttons.
type triggerRow struct {
	widget.BaseWidget
	name, when, state *widget.Label
	fire, hold        *widget.Button
}

func newTriggerRow() fyne.CanvasObject {
	r := &triggerRow{
		name: &widget.Label{TextStyle: fyne.TextStyle{Bold: true}, Truncation: fyne.TextTruncateEllipsis},
		when: &widget.Label{Truncation: fyne.TextTruncateEllipsis}, state: new(widget.Label),
		fire: widget.NewButtonWithIcon(text.T("Fire now"), theme.MediaPlayIcon(), nil), hold: widget.NewButton(text.T("Hold back"), nil),
	}
	r.ExtendBaseWidget(r)
	return r
}

func (r *triggerRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewPadded(container.NewVBox(r.name, r.when, container.NewBorder(nil, nil, r.state, container.NewHBox(r.hold, r.fire)))))
}

func (d *Desk) buildTriggers() fyne.CanvasObject {
	d.triggers = widget.NewList(func() int { return len(d.shown.triggers) }, newTriggerRow, func(i widget.ListItemID, row fyne.CanvasObject) {
		d.showTrigger(i, row.(*triggerRow))
	})
	d.triggers.OnSelected = d.triggers.Unselect
	if len(d.session.scenario.Triggers) == 0 {
		return prompt.Paragraph(text.T("The scenario has no triggers."))
	}
	return d.triggers
}

func (d *Desk) showTriggers(now []umpire.TriggerStatus) {
	if !slices.Equal(now, d.shown.triggers) {
		d.shown.triggers = now
		d.triggers.Refresh()
	}
}

func (d *Desk) showTrigger(i int, r *triggerRow) {
	trigger, status := &d.session.scenario.Triggers[i], d.shown.triggers[i]
	command := func(name string) func() {
		return func() { d.issue(console.Call{Name: name, Args: []behavior.Value{behavior.TextValue(trigger.Name)}}) }
	}
	if r.name.Text, r.when.Text = trigger.Name, text.T("At the controller's word"); trigger.When != nil {
		r.when.Text = trigger.When.String()
	}
	r.fire.OnTapped, r.hold.OnTapped, r.hold.Text = command("trigger"), command("hold_trigger"), text.T("Hold back")
	if status.Held {
		r.hold.OnTapped, r.hold.Text = command("release_trigger"), text.T("Release")
	}
	r.fire.Hidden, r.hold.Hidden = status.Fired, status.Fired || trigger.When == nil
	switch {
	case status.Fired:
		r.state.Text, r.state.Importance = text.T("Fired"), widget.SuccessImportance
	case status.Held && status.Met:
		r.state.Text, r.state.Importance = text.T("Held, and due"), widget.DangerImportance
	case status.Held:
		r.state.Text, r.state.Importance = text.T("Held"), widget.WarningImportance
	case status.Met:
		r.state.Text, r.state.Importance = text.T("Due"), widget.WarningImportance
	default:
		r.state.Text, r.state.Importance = text.T("Waiting"), widget.MediumImportance
	}
	r.Refresh()
}
