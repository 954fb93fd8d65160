package control

import (
	"context"
	"path/filepath"
	"reflect"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/doctor"
	"github.com/opfor/opfor/federate/hla"
)

// shown returns the widgets of a type in a window's dialog, in their order. A form's fields embed them.
func shown[T any](w fyne.Window) (list []*T) {
	var visit func(o fyne.CanvasObject)
	visit = func(o fyne.CanvasObject) {
		if !o.Visible() {
			return
		}
		if field := reflect.ValueOf(o).Elem().FieldByName(reflect.TypeFor[T]().Name()); field.IsValid() {
			list = append(list, field.Addr().Interface().(*T))
		}
		var inside []fyne.CanvasObject
		switch o := o.(type) {
		case *fyne.Container:
			inside = o.Objects
		case fyne.Widget:
			inside = test.WidgetRenderer(o).Objects()
		}
		for _, child := range inside {
			visit(child)
		}
	}
	visit(w.Canvas().Overlays().Top())
	return list
}

func TestDialogAsksOnlyWhatTheAddressNeeds(t *testing.T) {
	t.Setenv(hla.PasswordVariable, "")
	test.NewTempApp(t)
	w := test.NewTempWindow(t, widget.NewLabel(""))
	w.Resize(fyne.NewSize(900, 800))
	var applied *Network
	AskNetwork(w, Network{DIS: new(dis.Options)}, doctor.Patient{}, nil, func(_ context.Context, n Network, settle func(error)) { applied = &n; settle(nil) })
	checks := shown[widget.Check](w)
	checks[0].SetChecked(false)
	checks[1].SetChecked(true)
	for address, fields := range map[string]int{"rti://127.0.0.1/A": 7, "rtis://127.0.0.1/A": 10, "java:A": 7} {
		if shown[widget.Entry](w)[0].SetText(address); len(shown[widget.Entry](w)) != fields {
			t.Errorf("%s has %d fields, want %d", address, len(shown[widget.Entry](w)), fields)
		}
	}
	fill := func(values ...string) {
		for i, value := range values {
			shown[widget.Entry](w)[i].SetText(value)
		}
		shown[widget.Entry](w)[0].OnSubmitted("")
	}
	if fill("java:A"); applied != nil {
		t.Fatal("a Java RTI was accepted with no jars")
	}
	fill("rtis://127.0.0.1/A", "a.xml"+string(filepath.ListSeparator)+"b.xml", " Red ", "secret", "ca.pem", "", "", "", "5")
	want := &hla.Options{URL: "rtis://127.0.0.1/A", FOM: []string{"a.xml", "b.xml"}, Name: "Red", Password: "secret", Authority: "ca.pem", Site: 5}
	if applied == nil || applied.DIS != nil || !reflect.DeepEqual(applied.HLA, want) {
		t.Errorf("applied %+v", applied)
	}
}
