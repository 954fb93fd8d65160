package strict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/cgf/strict"
)

type convoy struct {
	Trucks []truck `yaml:"trucks"`
}

type truck struct {
	Name     string                   `yaml:"name,required,short"`
	TopSpeed quantity.MetresPerSecond `yaml:"top_speed"`
	Seats    *uint8                   `yaml:"seats"`
	Covered  bool                     `yaml:"covered"`
}

func read(text string) (c convoy, err error) {
	root, err := strict.Parse("f.yaml", []byte(text))
	if err != nil {
		return c, err
	}
	var problems problem.List
	strict.Decoder{File: "f.yaml", Problems: &problems}.Decode(root, "", &c)
	return c, problems.Err()
}

func TestLooseSpellingsReadTheSame(t *testing.T) {
	want := convoy{[]truck{{Name: "007", TopSpeed: 5, Seats: new(uint8(10)), Covered: true}, {Name: "no"}}}
	for _, text := range []string{
		"trucks: [{name: '007', top_speed: 5 m/s, seats: 10, covered: true}, {name: 'no'}]",
		"\ufeff---\r\nTRUCKS:\r\n- {Name: 007, Top Speed: 5m/s, seats: 010, covered: Yes}\r\n- no\r\n---\r\n",
		"trucks:\n- {<<: [{name: 007, seats: 3}, {name: x, covered: on}], topSpeed: 5m/s, seats: 10}\n- {name: no, seats: }",
	} {
		got, err := read(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestEveryMistakeHasItsLine(t *testing.T) {
	_, err := read(`trucks:
  - {nme: A}
  - {seats: 1}
  - name: C
    top_speed: 20
    seats: 300
    covered: [yes]
    Seats: 2
    colour: red
  - name: ""
`)
	want := `f.yaml:2: trucks: unknown key "nme"; did you mean "name"?
f.yaml:3: trucks: name is missing
f.yaml:5: C: top_speed: 20 has no unit; write a speed such as 20 km/h, 5 m/s or 12 kt
f.yaml:6: C: seats: "300" is not a whole number from 0 to 255
f.yaml:7: C: covered: expected a single value, not a list; write it without the brackets
f.yaml:8: C: seats is given twice
f.yaml:9: C: unknown key "colour"; the keys here are name, top_speed, seats, covered
f.yaml:10: trucks: name is empty`
	if diff := cmp.Diff(want, fmt.Sprint(err)); diff != "" {
		t.Error(diff)
	}
}

func TestBrokenAndOversizedFilesAreRefused(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for want, text := range map[string]string{
		"f.yaml:2: found character that cannot start any token; indent with spaces": "trucks:\n\t- A",
		"f.yaml:2: this is not UTF-8 text":                                          "trucks:\n  - Caf\xe9 Noir\n",
		"f.yaml:1: this line has a no-break space":                                  "trucks:\u00a0A\nvans: B",
		"f.yaml:2: a second document":                                               "trucks: A\n---\ntrucks: B",
		"f.yaml:7: with its aliases written out":                                    laughs,
		"f.yaml:1: values are nested deeper than the limit of 64":                   strings.Repeat("[", 100) + strings.Repeat("]", 100),
		"f.yaml:1: values are nested deeper than the limit of 64, or an alias":      "a: &a [*a]",
		"f.yaml: the file has more than the limit of 4000000 values":                "[" + strings.Repeat("a,", 5e6) + "]",
		"f.yaml: the file is larger than the limit of 32 MB":                        strings.Repeat(" ", 33<<20),
	} {
		if _, err := read(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
