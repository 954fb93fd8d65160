package control

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/doctor"
	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// Network says how to reach the peers. Each protocol is nil if it is not used.
type Network struct {
	DIS *dis.Options
	HLA *hla.Options
}

// AskNetwork shows the connection dialog, filled in with a network, and with a status if there is one. Apply gets a network that
// has passed its check, and must call settle with how that went. Its context ends when the dialog closes. The patient is what
// the doctor knows besides.
func AskNetwork(w fyne.Window, now Network, patient doctor.Patient, status *widget.Label, apply func(ctx context.Context, network Network, settle func(error))) {
	form := prompt.NewForm(w, text.T("Network"), text.T("Traffic stays on this machine until you give another address."))
	if status != nil {
		form.Add(text.T("Status"), status)
	}
	overDIS, overHLA := *cmp.Or(now.DIS, new(dis.Options)), *cmp.Or(now.HLA, new(hla.Options))
	var readNumbers, readDIS, readHLA func() error
	useDIS := form.AddSection(text.T("Send and receive DIS"), now.DIS != nil, func() {
		readDIS = addDIS(form, &overDIS)
		form.Add("", widget.NewButton(text.T("Diagnose…"), func() {
			if err := cmp.Or(readNumbers(), readDIS()); err != nil {
				form.Settle(err)
			} else {
				patient.Options = overDIS
				diagnose(w, patient)
			}
		}))
	})
	useHLA := form.AddSection(text.T("Join an HLA federation"), now.HLA != nil, func() { readHLA = addHLA(w, form, &overHLA) })
	site := addNumber(form, text.T("Site"), cmp.Or(overDIS.Site, overHLA.Site), strconv.Itoa(federate.DefaultSite))
	application := addNumber(form, text.T("Application"), cmp.Or(overDIS.Application, overHLA.Application), text.T("one that is free"))
	readNumbers = func() error { return errors.Join(site(&overDIS.Site), application(&overDIS.Application)) }
	ctx, cancel := context.WithCancel(context.Background())
	form.OnClosed(cancel)
	settle := func(err error) { form.Settle(err) }
	form.Show(text.T("Apply"), func() {
		var network Network
		err := readNumbers()
		overHLA.Site, overHLA.Application = overDIS.Site, overDIS.Application
		if useDIS.Checked && err == nil {
			err = readDIS()
			network.DIS = new(overDIS)
		}
		if useHLA.Checked && err == nil {
			err = readHLA()
			network.HLA = new(overHLA)
		}
		if err != nil {
			settle(err)
		} else {
			apply(ctx, network, settle)
		}
	})
}

func typed(e *widget.Entry) string { return strings.TrimSpace(e.Text) }

// addDIS adds the fields of DIS, and returns what reads and checks them.
func addDIS(form *prompt.Form, o *dis.Options) func() error {
	address := form.AddEntry(text.T("Send to"), o.Address, dis.DefaultAddress)
	listen := form.AddEntry(text.T("Listen on"), o.Listen, text.T("the same port"))
	card := form.AddEntry(text.T("Interface"), o.Interface, text.T("as the system routes"))
	version := &widget.RadioGroup{Options: []string{"6", "7"}, Selected: strconv.Itoa(int(cmp.Or(o.Version, dis.DefaultVersion))), Horizontal: true, Required: true}
	form.Add(text.T("DIS version"), version)
	exerciseID := addNumber(form, text.T("Exercise ID"), o.Exercise, "1")
	return func() error {
		o.Address, o.Listen, o.Interface, o.Version = typed(address), typed(listen), typed(card), version.Selected[0]-'0'
		return cmp.Or(exerciseID(&o.Exercise), o.Check())
	}
}

// addHLA is addDIS for HLA. Of the fields that go with one form of address, it shows those that the address needs.
func addHLA(w fyne.Window, form *prompt.Form, o *hla.Options) func() error {
	address := form.AddEntry(text.T("Federation"), cmp.Or(o.URL, hla.DefaultURL), "rti://HOST:PORT/NAME, rtis://…, java:NAME")
	modules := addFiles(w, form, text.T("FOM modules"), o.FOM, text.T("Opfor's own"), ".xml")
	name := form.AddEntry(text.T("Federate name"), o.Name, text.T("one that is free"))
	var password, authority, certificate, key, classpath *widget.Entry
	remote := form.AddGroup(func() {
		password = form.AddEntry(text.T("Password"), o.Password, text.T("none"))
		password.Password = true
	})
	secure := form.AddGroup(func() {
		authority = addFile(w, form, text.T("Trusted certificates"), o.Authority, text.T("the system's"))
		certificate = addFile(w, form, text.T("Our certificate"), o.Certificate, text.T("none"))
		key = addFile(w, form, text.T("Our key"), o.Key, text.T("in the certificate's file"))
	})
	java := form.AddGroup(func() {
		classpath = addFiles(w, form, text.T("The RTI's jars"), filepath.SplitList(o.Classpath), "", ".jar")
	})
	settings := form.AddEntry(text.T("Vendor's settings"), o.Settings, text.T("none"))
	is := func(scheme string) bool { return strings.HasPrefix(strings.ToLower(typed(address)), scheme+":") }
	address.OnChanged = func(string) {
		remote(!is("java"))
		secure(is("rtis"))
		java(is("java"))
	}
	address.OnChanged("")
	return func() (err error) {
		*o = hla.Options{
			URL: typed(address), FOM: filepath.SplitList(typed(modules)), Name: typed(name), Settings: settings.Text,
			Site: o.Site, Application: o.Application, Policy: o.Policy,
		}
		if is("rtis") {
			o.Authority, o.Certificate, o.Key = typed(authority), typed(certificate), typed(key)
		}
		if is("java") {
			o.Classpath = typed(classpath)
		} else if o.Password = password.Text; o.Password == "" {
			o.Password, err = hla.ReadPassword("")
		}
		return cmp.Or(err, o.Check())
	}
}

func addFile(w fyne.Window, form *prompt.Form, label, path, placeholder string) (entry *widget.Entry) {
	entry = form.AddEntry(label, path, placeholder, widget.NewButtonWithIcon(text.T("Browse…"), theme.FolderOpenIcon(), func() {
		prompt.Open(w, filepath.Dir(entry.Text), []string{".pem", ".crt", ".cer", ".key"}, entry.SetText)
	}))
	return entry
}

// addFiles adds a list of files, parted as the system parts a search path.
func addFiles(w fyne.Window, form *prompt.Form, label string, paths []string, placeholder, extension string) (entry *widget.Entry) {
	const separator = string(filepath.ListSeparator)
	entry = form.AddEntry(label, strings.Join(paths, separator), placeholder, widget.NewButtonWithIcon(text.T("Add…"), theme.ContentAddIcon(), func() {
		last := entry.Text[strings.LastIndex(entry.Text, separator)+1:]
		prompt.Open(w, filepath.Dir(last), []string{extension}, func(path string) {
			entry.SetText(strings.Join(append(filepath.SplitList(typed(entry)), path), separator))
		})
	}))
	return entry
}

// addNumber adds a field that is blank for 0, which takes the default. It returns what reads it.
func addNumber[N uint8 | uint16](form *prompt.Form, label string, value N, placeholder string) func(*N) error {
	entry := form.AddEntry(label, strings.TrimLeft(strconv.Itoa(int(value)), "0"), placeholder)
	return func(to *N) error {
		most := ^N(0)
		n, err := strconv.Atoi(typed(entry))
		if typed(entry) != "" && (err != nil || n < 1 || n > int(most)) {
			return errors.New(text.F("%s must be a whole number from 1 to %d.", label, most))
		}
		*to = N(n)
		return nil
	}
}

// Connect shows the connection dialog, with the network's status, and changes the network without stopping the exercise.
func (d *Desk) Connect() {
	d.bar.status = new(widget.Label)
	d.showNetwork(d.bar.standing)
	patient := doctor.Patient{Catalog: d.Scenario().Catalog, Terrain: d.Scenario().Terrain}
	if n := d.bar.standing.Network; n != nil {
		patient.Own = n.Socket
	}
	AskNetwork(d.host.Window, d.host.Network, patient, d.bar.status, func(ctx context.Context, network Network, settle func(error)) {
		if s := d.bar.standing; (s.Network != nil || s.HLA != nil) && reflect.DeepEqual(network, d.host.Network) {
			settle(nil)
			return
		}
		go func() {
			err := d.session.live.Connect(ctx, network.DIS, network.HLA)
			fyne.Do(func() {
				if err == nil {
					d.host.Network = network
					d.host.Connected(network)
				}
				settle(err)
			})
		}()
	})
}

func (d *Desk) showNetwork(s exercise.Status) {
	b := &d.bar
	b.standing = s
	var protocols, lines []string
	remote := 0
	if n := s.Network; n != nil {
		protocols, remote = append(protocols, "DIS"), n.Remote
		lines = append(lines, text.F("%d PDUs sent, %d could not be", n.Sent, n.Unsent),
			text.F("%d received, %d malformed, %d lost", n.Received, n.Malformed, n.Overflowed),
			text.F("%d for other exercises, %d with our IDs", n.OtherExercise, n.Clashing))
	}
	if h := s.HLA; h != nil {
		protocols, remote = append(protocols, "HLA"), h.Remote
		lines = append(lines, text.F("HLA: %d sent, %d could not be", h.Sent, h.Unsent+h.Refused),
			text.F("HLA: %d received, %d malformed", h.Received, h.Malformed))
	}
	brief, icon := text.F("%s: %d remote", strings.Join(protocols, " + "), remote), theme.ComputerIcon()
	switch {
	case protocols == nil:
		brief = text.T("No network")
	case s.HLA != nil && s.HLA.Stage == hla.Rejoining:
		brief, icon = text.T("RTI lost; rejoining"), theme.WarningIcon()
	}
	situation.SetButton(b.network, brief, icon)
	if b.status != nil && (b.status.Text == "" || d.host.Window.Canvas().Overlays().Top() != nil) {
		situation.SetText(b.status, strings.Join(append([]string{brief}, lines...), "\n"))
	}
}
