package geo

import (
	"math"
	"strings"
	"testing"
)

func TestParseReadsPositionsAsPeopleTypeThem(t *testing.T) {
	for want, texts := range map[LatLon][]string{
		{50.0125, 11.575}: {
			"50.0125, 11.575", "50.0125,11.575", " 50.0125\t11.575\r\n", "(50.0125, 11.575)", "50.0125°, 11.575°", "+50.0125 +11.575",
			"50,0125 11,575", "50,0125; 11,575", "50,0125, 11,575", "50.0125N 11.575E", "n50.0125 e11.575", "11.575 E, 50.0125 N",
			"50.0125° north, 11.575° east", "50.0125\u00a011.575", "\ufeff50.0125/11.575", "50.0125N 11.575",
			`50°00'45"N 11°34'30"E`, `50°00'45"N11°34'30"E`, "50º 0′ 45″ n, 11º 34′ 30″ e", "50°00’45”N 11°34’30”E", "50°0'45''N 11°34'30''E",
			`50°00'45" 11°34'30"`, "50 00 45 N 11 34 30 E", "50 0 45 11 34 30", "50:00:45N 11:34:30E", "50:00:45 11:34:30",
			"50d00m45sN 11d34m30sE", `50d00'45"N 11d34'30"E`, "50-00-45N 011-34-30E", "N 50° 00.75' E 011° 34.5'", "50°00,75'N 11°34,5'E",
			"500045N 0113430E", "500045N0113430E", "5000.75N/01134.50E",
		},
		{-0.5, -70.25}:             {"-0.5 -70.25", "−0.5, −70.25", "-.5,-70.25", "0°30'S 70°15'W", "-0°30' -70°15'", "S0 30 W70 15", "0030S07015W"},
		{50, 11}:                   {"50,11", "50N 11E", "50N11E", "N50E011", "50 11"},
		{36.2361322, -115.0820944}: {"11SPA7234911844", "11s pa 72349 11844", "11 S PA 7234911844", "11S 672349 4011844", "11 north 672349mE 4011844mN", "11N 672349, 4011844"},
		{64.00078, -171.45995}:     {"02WMR7750397182", "2WMR 77503 97182"},
		{-33.8568, 151.2153}:       {"56H 334901 6252289", "56S 334901 6252289", "56 south 334901 6252289"},
	} {
		for _, text := range texts {
			if got, err := Parse(text); err != nil || apart(got, want) > 1.2 {
				t.Errorf("%s: got %v, %v; want %v", text, got, err, want)
			}
		}
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "write latitude and longitude",
		"RP 1":                   "write latitude and longitude",
		"OBJ":                    "write latitude and longitude",
		"50.0":                   "write latitude and longitude",
		"50.0, 11.5, 300":        "write latitude and longitude",
		"50.0 11.5 300":          "write latitude and longitude",
		"NaN, Inf":               "write latitude and longitude",
		"-115.08, 36.23":         `swapped; latitude comes first: "36.23, -115.08"`,
		"95N 11E":                "latitude 95 is beyond 90°",
		"50, 191":                "longitude 191 is beyond 180°",
		"50N 11N":                "one latitude",
		"-50S 11E":               "minus sign",
		"50°61'N 11°E":           "less than 60",
		"50.5 30 N 11 30 E":      "only the last",
		"32UPA 8274 417":         "4 and 3",
		"32UPA8274417":           "as many digits",
		"32UAA 8274 4174":        "no square AA",
		"32UPN 8274 4174":        "no square PN",
		"61UPA 8274 4174":        "no zone 61",
		"32IPA 8274 4174":        "no latitude band I",
		"PA 8274 4174":           "grid zone in front",
		"682740 5541740":         "zone in front",
		"32U 5541740 682740":     "before the northing",
		"32P 682740.5 5541740.5": "not in latitude band P",
	} {
		if got, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want an error with %q", text, got, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"50.0, 11.55", `50°00'45"N 11°34'30"E`, "32UPA 8274 4174", "32U 682740 5541740", "ZAH0000", "B 2000000 2000000"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse(text)
		if err != nil {
			return
		}
		if !(math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180) {
			t.Fatalf("%q is at %v", text, p)
		}
		if back, err := Parse(p.MGRS()); err != nil || apart(back, p) > 1 {
			t.Fatalf("%q is %s, which reads back as %v, %v", text, p.MGRS(), back, err)
		}
	})
}

func TestDMSCarriesRoundedSeconds(t *testing.T) {
	if got, want := (LatLon{-0.9999999, 11.575}).DMS(), `1°00'00.00"S 11°34'30.00"E`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
