package edit_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/terrain/geo"
)

// army has so many platoons, each written out, in one list.
func army(platoons int) string {
	var text strings.Builder
	text.WriteString("terrain:\n  generate: {center: \"50.0, 11.55\", size: 20km, flat: true}\ngraphics: [{name: RP 1, point: \"50.0, 11.55\"}]\n")
	text.WriteString("triggers: [{name: T, when: {unit: 1 Plt, losses: 50%}, then: {end: lost}}]\nsides:\n- name: Blue\n  force: friendly\n  units:\n")
	for i := range platoons {
		fmt.Fprintf(&text, "  - {name: %d Plt, type: M1A2, count: 4, at: \"%.4f, %.4f\", doctrine: defend, params: {facing: RP 1}}\n",
			i, 49.93+float64(i/160)*0.0008, 11.45+float64(i%160)*0.0012)
	}
	return text.String()
}

func BenchmarkEdit(b *testing.B) {
	for _, platoons := range []int{250, 25_000} {
		text, last := army(platoons), unit(fmt.Sprintf("Blue/%d Plt", platoons-1))
		d := draft(b, text)
		var all []tree.Path
		for _, t := range sound(b, d).Things[0].Children {
			all = append(all, t.Path)
		}
		at, file := &geo.LatLon{Lat: 50, Lon: 11.55}, filepath.Join(b.TempDir(), "a.yaml")
		for _, c := range []struct {
			name string
			do   func()
		}{
			{"open", func() { draft(b, text) }},
			{"set", func() { d.Set(last.Key("roe"), tree.Text("hold")) }},
			{"add", func() { d.AddUnit(unit("Blue"), "1 Plt", "M1A2", at) }},
			{"move", func() { d.Move(north(0.001), last) }},
			{"move-all", func() { d.Move(north(0.001), all...) }},
			{"delete-all", func() { d.Delete(all...) }},
			{"copy-paste-all", func() { _, _ = d.Paste(d.Copy(all...), edit.Placement{}) }},
			{"rename-graphic", func() { _, _ = d.Rename(edit.Graphics.Named("RP 1", 0), "RP 2") }},
			{"rename-unit", func() { _, _ = d.Rename(last, "Last") }},
			{"subordinate", func() { d.Subordinate(all[0], last) }},
			{"check", func() { check(d) }},
			{"save", func() { _ = d.SaveAs(file) }},
		} {
			b.Run(fmt.Sprint(platoons, "/", c.name), func(b *testing.B) {
				for b.Loop() {
					c.do()
					d.Undo()
				}
			})
		}
	}
}
