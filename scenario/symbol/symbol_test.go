package symbol_test

import (
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/scenario/symbol"
)

func every() (all []symbol.Symbol) {
	for force := range cgf.Neutral + 1 {
		for role := range catalog.Civilian + 1 {
			all = append(all, symbol.Symbol{Force: force, Role: role}, symbol.OfUnit(force, role, catalog.Echelon(role%9)))
		}
	}
	return all
}

func TestCodesMeanWhatMilsymbolTakesThemFor(t *testing.T) {
	table, err := os.ReadFile("testdata/milsymbol.tsv")
	if err != nil {
		t.Fatal(err)
	}
	forces := map[string]cgf.Force{"Unknown": cgf.Other, "Friend": cgf.Friendly, "Hostile": cgf.Opposing, "Neutral": cgf.Neutral}
	for row := range strings.Lines(string(table)) {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		code, force, dimension, echelon, use := cells[0], cells[1], cells[2], strings.ToLower(cells[3]), cells[4]
		s, err := symbol.Parse(code)
		switch {
		case err != nil, s.Force != forces[force], (s.Domain == catalog.Air) != (dimension == "Air"),
			(s.Echelon == catalog.NoEchelon) != (echelon == "none"), s.Echelon != catalog.NoEchelon && !strings.HasPrefix(echelon, s.Echelon.String()):
			t.Errorf("%s: got %+v, %v; milsymbol has %q", code, s, err, cells[1:4])
		case use == "written" && s.Letters() != code && s.Digits() != code:
			t.Errorf("%s comes back as %s and %s", code, s.Letters(), s.Digits())
		}
	}
}

func TestEverySymbolSurvivesBothCodes(t *testing.T) {
	for _, want := range every() {
		for _, code := range []string{want.Letters(), want.Digits()} {
			got, err := symbol.Parse(code)
			if got.Domain = want.Domain; got != want || err != nil {
				t.Errorf("%s: got %+v, %v; want %+v", code, got, err, want)
			}
		}
	}
}

func TestOtherToolsCodesFindTheNearestRole(t *testing.T) {
	for code, want := range map[string]symbol.Symbol{
		"shgpucfhe--e***":      symbol.OfUnit(cgf.Opposing, catalog.Howitzer, catalog.Company), // self-propelled howitzers
		"SFGPUCIL--":           symbol.OfUnit(cgf.Friendly, catalog.Rifleman, catalog.NoEchelon),
		"SKGXEVATM------":      {Force: cgf.Opposing, Role: catalog.Tank, Damage: cgf.Destroyed},
		"10031000171211000001": symbol.OfUnit(cgf.Friendly, catalog.Rifleman, catalog.Brigade), // an airborne regiment
		"10053000001202030000": {Force: cgf.Opposing, Role: catalog.Warship, Domain: catalog.Sea, Suspected: true},
		"10031000161613000000": symbol.OfUnit(cgf.Friendly, catalog.UnknownRole, catalog.Battalion), // medical
	} {
		if got, err := symbol.Parse(code); got != want || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", code, got, err, want)
		}
	}
	for _, code := range []string{"", "tank", "1003100016", "SFGPUCA----D----", "坦克坦克坦"} {
		if _, err := symbol.Parse(code); err == nil {
			t.Errorf("%q was accepted", code)
		}
	}
}

func TestNoTwoSymbolsLookAlike(t *testing.T) {
	all := append(every(), symbol.Symbol{Domain: catalog.Air}, symbol.Symbol{Suspected: true}, symbol.Symbol{Damage: cgf.MobilityKill}, symbol.Symbol{Damage: cgf.Destroyed})
	seen := map[string]symbol.Symbol{}
	for _, s := range all {
		pixels := string(s.Sprite(24).Pix)
		if twin, ok := seen[pixels]; ok && s.Role != catalog.UnknownRole || ok && !s.Unit {
			t.Errorf("%+v looks like %+v", s, twin)
		}
		seen[pixels] = s
	}
}

func TestFriendlyUnitIsABlueRectangleOfThreeByTwo(t *testing.T) {
	sprite := symbol.OfUnit(cgf.Friendly, catalog.UnknownRole, catalog.NoEchelon).Sprite(100)
	if size := sprite.Rect.Size(); size.X < 150 || size.X > 160 || size.Y < 100 || size.Y > 110 {
		t.Errorf("the frame measures %v", size)
	}
	if got := sprite.RGBAAt(-68, -43); got != (color.RGBA{128, 224, 255, 255}) {
		t.Errorf("its corner is %v", got)
	}
}

func TestMechanisedInfantryIsKnownByItsVehicles(t *testing.T) {
	tally := symbol.Tally{catalog.IFV: 4, catalog.Rifleman: 24, catalog.Truck: 6}
	if got := tally.Role(); got != catalog.IFV {
		t.Errorf("got %v", got)
	}
}
