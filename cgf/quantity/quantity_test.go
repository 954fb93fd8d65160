package quantity_test

import (
	"math"
	"strings"
	"testing"

	"github.com/opfor/opfor/cgf/quantity"
)

var readers = map[string]func(string) (float64, error){
	"length": quantity.Length,
	"speed":  quantity.Speed,
	"share":  quantity.Share,
	"duration": func(text string) (float64, error) {
		d, err := quantity.Duration(text)
		return d.Seconds(), err
	},
	"angle": func(text string) (float64, error) {
		a, err := quantity.Angle(text)
		return a.Degrees(), err
	},
	"heading": func(text string) (float64, error) {
		a, err := quantity.Heading(text)
		return a.Degrees(), err
	},
}

func TestQuantitiesAreReadAsPeopleWriteThem(t *testing.T) {
	for kind, cases := range map[string]map[string]float64{
		"length":   {"2.5km": 2500, " 500 M ": 500, "1000\u00a0ft": 304.8, "2 NM": 3704, "0": 0},
		"speed":    {"36km/h": 10, "36 KM/H": 10, "3600 kt": 1852, ".5 m/s": 0.5},
		"duration": {"90s": 90, "1h 30m": 5400, "1h30m15s": 5415, "2 minutes": 120, "1.5 H": 5400, "100ms": 0.1, "0": 0},
		"angle":    {"120°": 120, "1600 mils": 90, "-30 deg": -30, "1000 mrad": 180 / math.Pi},
		"heading":  {"270": 270, "045": 45, "North-East": 45, "4800mils": 270, "360°": 360},
		"share":    {"50%": 0.5, "7.5 %": 0.075, "0.25": 0.25, "1": 1},
	} {
		for text, want := range cases {
			if got, err := readers[kind](text); err != nil || math.Abs(got-want) > 1e-9 {
				t.Errorf("the %s %q is %g (%v), want %g", kind, text, got, err, want)
			}
		}
	}
}

func TestWhatIsAmbiguousIsRefusedWithItsCause(t *testing.T) {
	for kind, cases := range map[string]map[string]string{
		"length":   {"500": "has no unit", "1,500 m": "comma", "-5 m": "negative", "5 kg": "not a length", "": "not a length", "NaN m": "not a length"},
		"speed":    {"20": "has no unit", "20 km": "not a speed"},
		"duration": {"90": "has no unit", "1h 30": "has no unit", "12:30": "not a duration", "1,5h": "comma", "9999999999 h": "too large", "1h -5m": "negative"},
		"heading":  {"4800": "not a heading", "up": "not a heading", "": "not a heading"},
		"share":    {"50": "not a share", "150%": "not a share"},
	} {
		for text, want := range cases {
			if got, err := readers[kind](text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the %s %q is %g (%v), want an error with %q", kind, text, got, err, want)
			}
		}
	}
}
