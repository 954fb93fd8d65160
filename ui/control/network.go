package control

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/doctor"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// AskNetwork shows the connection dialog, filled in with a network or with none for nil, and with a status if there is one. Apply
// gets a network that has passed its check, and must call settle with how that went. The patient is what the doctor knows besides.
func AskNetwork(w fyne.Window, now *dis.Options, patient doctor.Patient, status *widget.Label, apply func(network *dis.Options, settle func(error))) {
	form := prompt.NewForm(w, text.T("Network"), text.T("DIS stays on this machine until you give another address."))
	o := *cmp.Or(now, new(dis.Options))
	on := &widget.Check{Text: text.T("Send and receive DIS"), Checked: now != nil}
	form.Add("", on)
	address := form.AddEntry(text.T("Send to"), o.Address, dis.DefaultAddress)
	listen := form.AddEntry(text.T("Listen on"), o.Listen, text.T("the same port"))
	card := form.AddEntry(text.T("Interface"), o.Interface, text.T("as the system routes"))
	version := &widget.RadioGroup{Options: []string{"6", "7"}, Selected: strconv.Itoa(int(cmp.Or(o.Version, dis.DefaultVersion))), Horizontal: true, Required: true}
	form.Add(text.T("DIS version"), version)
	exerciseID := addNumber(form, text.T("Exercise ID"), o.Exercise, "1")
	site := addNumber(form, text.T("Site"), o.Site, strconv.Itoa(dis.DefaultSite))
	application := addNumber(form, text.T("Application"), o.Application, text.T("one that is free"))
	typed := func() (dis.Options, error) {
		network := o
		network.Address, network.Listen, network.Version = strings.TrimSpace(address.Text), strings.TrimSpace(listen.Text), version.Selected[0]-'0'
		network.Interface = strings.TrimSpace(card.Text)
		if err := errors.Join(exerciseID(&network.Exercise), site(&network.Site), application(&network.Application)); err != nil {
			return network, err
		}
		return network, network.Check()
	}
	form.Add("", widget.NewButton(text.T("Diagnose…"), func() {
		if network, err := typed(); err != nil {
			form.Settle(err)
		} else {
			patient.Options = network
			diagnose(w, patient)
		}
	}))
	if status != nil {
		form.Add(text.T("Status"), status)
	}
	settle := func(err error) { form.Settle(err) }
	form.Show(text.T("Apply"), func() {
		if !on.Checked {
			apply(nil, settle)
			return
		}
		if network, err := typed(); err != nil {
			settle(err)
		} else {
			apply(&network, settle)
		}
	})
}

// addNumber adds a field that is blank for 0, which takes the default. It returns what reads it.
func addNumber[N uint8 | uint16](form *prompt.Form, label string, value N, placeholder string) func(*N) error {
	entry := form.AddEntry(label, strings.TrimLeft(strconv.Itoa(int(value)), "0"), placeholder)
	return func(to *N) error {
		typed, most := strings.TrimSpace(entry.Text), ^N(0)
		n, err := strconv.Atoi(typed)
		if typed != "" && (err != nil || n < 1 || n > int(most)) {
			return errors.New(text.F("%s must be a whole number from 1 to %d.", label, most))
		}
		*to = N(n)
		return nil
	}
}

// Connect shows the connection dialog, with the network's status, and changes the network without stopping the exercise.
func (d *Desk) Connect() {
	d.bar.status = new(widget.Label)
	d.showNetwork(d.bar.counters)
	patient := doctor.Patient{Catalog: d.Scenario().Catalog, Terrain: d.Scenario().Terrain}
	if d.bar.counters != nil {
		patient.Own = d.bar.counters.Socket
	}
	AskNetwork(d.host.Window, d.host.Network, patient, d.bar.status, func(network *dis.Options, settle func(error)) {
		if d.bar.counters != nil && reflect.DeepEqual(network, d.host.Network) {
			settle(nil)
			return
		}
		go func() {
			err := d.session.live.Connect(context.Background(), network, nil)
			fyne.Do(func() {
				if settle(err); err == nil {
					d.host.Network = network
					d.host.Connected(network)
				}
			})
		}()
	})
}

func (d *Desk) showNetwork(n *dis.Counters) {
	b := &d.bar
	b.counters = n
	brief, full := text.T("No network"), text.T("No network")
	if n != nil {
		brief = text.F("DIS: %d remote", n.Remote)
		full = strings.Join([]string{
			text.F("%d PDUs sent, %d could not be", n.Sent, n.Unsent),
			text.F("%d received, %d malformed, %d lost", n.Received, n.Malformed, n.Overflowed),
			text.F("%d for other exercises, %d with our IDs", n.OtherExercise, n.Clashing),
			text.F("%d remote entities", n.Remote),
		}, "\n")
	}
	situation.SetButton(b.network, brief, b.network.Icon)
	if b.status != nil && (b.status.Text == "" || d.host.Window.Canvas().Overlays().Top() != nil) {
		situation.SetText(b.status, full)
	}
}
