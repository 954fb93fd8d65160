package tree_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/opfor/opfor/scenario/edit/tree"
)

const awkward = `%YAML 1.1
--- # the start
# A remark.

name: 'It''s'   # with a tail
description: >-
  folded text,
  # not a comment

  over lines
literal: |+
  kept
"quoted key" : plain text
  that goes on
empty:
tagged: !!str 12
base: &base {roe: hold, skill: 老兵}
list: &list
- a
-   b # wide
- - nested
  - deeper
- # above its keys
  name: late
  at: &spot "50.0, 11.5"
-
- &item
  name: anchored
  <<: *base
  units:
      # deep
      - {name: flow,at: *spot , bare}

      - name: "two
          lines"
        plan: [move: RP 1, {wait: 2m}, ]
again: *list
spread: [
  one, # first
  {name: two},
  "three"
  ]
none: []
...
# The end.`

func parse(t rapid.TB, text string) tree.File {
	t.Helper()
	f, err := tree.Parse("f.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return f
}

func variants(text string) []string {
	return []string{text, text + "\n", "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.Replace(text, "\n", "\r\n", 9)}
}

var layouts = []string{awkward, "  a: 1\n  b:\n  - c\n", `{"a": [1, 2], "b": {"c":null}}`, "a:\n  b:\n    c: {}\n", "a: &x 1\nb: [*x, &y {c: *x}]\nd: *y"}

func TestUneditedFileIsWrittenByteForByte(t *testing.T) {
	for _, layout := range layouts {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(layout)
		for _, text := range append(variants(layout), wide) {
			if got, _ := parse(t, text).Bytes(); string(got) != text {
				t.Errorf("%q\nbecame\n%q", text, got)
			}
		}
	}
}

func TestWhatCannotBeKeptIsRefusedAtItsLine(t *testing.T) {
	for text, want := range map[string]string{"a: 1\n? b\n: 2\n": "f.yaml:2: the editor cannot", "- a\n": "f.yaml:1: this is not a scenario", "a: [\n": "f.yaml:"} {
		if _, err := tree.Parse("f.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestEditsChangeOnlyTheirOwnLines(t *testing.T) {
	var root tree.Path
	a, b := root.Key("a"), root.Key("b")
	for _, c := range []struct {
		name, before, after string
		edit                func(*tree.Editor)
	}{
		{"a value keeps its comment and quotes", "A:   'x'  # why\r\nb: \"y\"\r\n", "A:   'it''s'  # why\r\nb: \"z\"\r\n", func(e *tree.Editor) {
			e.Set(a, tree.Text("it's"))
			e.Set(b, tree.Text("z"))
		}},
		{"a key goes by its rank", "a: 1\n# last\nz: 2\n", "a: 1\nb: \"1, 2\"\n# last\nz: 2\n", func(e *tree.Editor) { e.Set(b, tree.Text("1, 2")) }},
		{"a line opens up to hold a block", "a:\n- {name: x, n: 1} # mine\n", "a:\n- name: x # mine\n  n: 1\n  b:\n    - {name: y, a: 2}\n", func(e *tree.Editor) {
			e.Set(a.Named("x", 0).Key("b").Named("y", 0).Key("a"), tree.Text("2"))
		}},
		{"a lone value becomes a list", "a: x\n", "a: [x, y]\n", func(e *tree.Editor) { e.Append(a, tree.Text("y")) }},
		{"a removal leaves the comments above", "a:\n  # one\n  - x\n  - y # two\nb: 1\n", "a: []\n  # one\nb: 1\n", func(e *tree.Editor) {
			e.Remove(a.Index(0), a.Index(1))
		}},
		{
			"a move takes its comments, and is indented afresh", "a:\n  # all\n\n  # mine\n  - name: x\n    # inner\n    n: 1\n  - name: y\nb:\n- name: z\n",
			"a:\n  # all\n\n  - name: y\nb:\n- name: z\n# mine\n- name: x\n  # inner\n  n: 1\n",
			func(e *tree.Editor) { e.Append(b, e.Take(a.Index(0))[0]) },
		},
		{"an edit through an alias leaves the anchor alone", "a: &x {n: 1}\nb: *x\n", "a: &x {n: 1}\nb: {n: 2}\n", func(e *tree.Editor) { e.Set(b.Key("n"), tree.Text("2")) }},
		{"an alias outlives its anchor", "a: &x\n  n: 1\nb: *x # copy\n", "b: # copy\n  n: 1\n", func(e *tree.Editor) { e.Remove(a) }},
		{"a merged key is masked", "a: &x {n: 1}\nb: {<<: *x}\n", "a: &x {n: 1}\nb: {<<: *x, n: null}\n", func(e *tree.Editor) { e.Remove(b.Key("n")) }},
	} {
		f := parse(t, c.before)
		e := f.Edit(map[string]int{"z": 1})
		if c.edit(e); e.File().Text() != c.after || f.Text() != c.before {
			t.Errorf("%s: got\n%s\nand the original is now\n%s", c.name, e.File().Text(), f.Text())
		}
	}
}

func paths(path tree.Path, n *tree.Node) (all []tree.Path) {
	for _, key := range n.Keys() {
		if key != "<<" && n.Get(key) != nil {
			all = append(append(all, path.Key(key)), paths(path.Key(key), n.Get(key))...)
		}
	}
	for i := 0; n.IsList() && i < len(n.Items()); i++ {
		all = append(append(all, path.Index(i)), paths(path.Index(i), n.Items()[i])...)
	}
	return all
}

func value(t *rapid.T, depth int) *tree.Node {
	kind := rapid.IntRange(0, 4).Draw(t, "kind")
	if depth == 0 || kind < 2 {
		return tree.Text(rapid.OneOf(rapid.String(), rapid.StringOfN(rapid.RuneFrom([]rune("a1 -:#,[{'\"\n&*!|.~/")), 0, 4, -1)).Draw(t, "text"))
	}
	var pairs []tree.Pair
	var items []*tree.Node
	for i := range rapid.IntRange(0, 2).Draw(t, "size") {
		items = append(items, value(t, depth-1))
		pairs = append(pairs, tree.Pair{Key: fmt.Sprint("k", i), Value: items[i]})
	}
	return []*tree.Node{tree.Map(pairs...), tree.Block(pairs...), tree.List(items...)}[kind-2]
}

// The YAML library is the judge of what the text means.
func TestAnyEditsReadBackAsTheyWereMade(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(variants(rapid.SampledFrom(layouts).Draw(t, "layout"))).Draw(t, "variant")
		original := parse(t, text)
		f := original
		for range rapid.IntRange(1, 12).Draw(t, "edits") {
			e := f.Edit(nil)
			pick := func() tree.Path {
				return rapid.SampledFrom(append(paths("", e.At("")), tree.Path("").Key("new"))).Draw(t, "path")
			}
			switch path := pick(); rapid.IntRange(0, 4).Draw(t, "edit") {
			case 0:
				e.Set(path, value(t, 2))
			case 1:
				e.Set(path.Key("added"), value(t, 2))
			case 2:
				e.Insert(path, rapid.IntRange(0, 3).Draw(t, "index"), value(t, 2))
			case 3:
				e.Remove(path, pick())
			case 4:
				if e.At(path).IsMap() && e.At(path.Parent()).IsList() {
					item := e.Take(path)[0]
					e.Insert(pick(), rapid.IntRange(0, 3).Draw(t, "index"), item)
				}
			}
			before := f.Text()
			if f = e.File(); !parse(t, f.Text()).Root.Equal(f.Root) {
				t.Fatalf("\n%s\nbecame\n%s\nwhich does not read as\n%s", before, f.Text(), f.Root.Inline())
			}
		}
		if original.Text() != text {
			t.Fatalf("the original became\n%s", original.Text())
		}
	})
}
