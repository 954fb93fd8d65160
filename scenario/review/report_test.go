package review_test

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/review"
)

func report(t *testing.T, attempts ...*recording.Attempt) *html.Node {
	t.Helper()
	var out strings.Builder
	check(t, review.Report(t.Context(), &out, attempts))
	page, err := html.Parse(strings.NewReader(out.String()))
	check(t, err)
	return page
}

// reading returns the text of the element with an ID, with a bar after each cell and a row to a line.
func reading(page *html.Node, id string) string {
	var text strings.Builder
	var read func(n *html.Node, inside bool)
	read = func(n *html.Node, inside bool) {
		for _, a := range n.Attr {
			inside = inside || a.Key == "id" && a.Val == id
		}
		if inside && n.Type == html.TextNode {
			text.WriteString(strings.NewReplacer("\n", "", "\u00a0", " ").Replace(n.Data))
		}
		for child := range n.ChildNodes() {
			read(child, inside)
		}
		if inside && n.Type == html.ElementNode {
			text.WriteString(map[string]string{"td": "|", "tr": "\n"}[n.Data])
		}
	}
	read(page, false)
	return text.String()
}

func TestReport(t *testing.T) {
	page := report(t, skirmish(t).Attempts...)
	gun := t72.Weapons[0].Weapon.Name

	t.Run("gives each trainee's sight, fire, exposure and lines", func(t *testing.T) {
		// Lines past the wall's corner open to Red/2 at 17.5 s, but it is out of range, and to the scout at 18.1 s, until the kill.
		crews := reading(page, "attempt-1-crews")
		want := `A21 M1A2\|0:18 Red/2\|0:29\|0:11\|1\|0\|0\|1\|0:22\|PL AMBER 0:15\|destroyed at 0:41\|\n` +
			`A22 M1A2\|–\|0:49\|–\|1\|1\|1\|1\|0:00\|–\|intact\|\n`
		if !regexp.MustCompile(want).MatchString(crews) || strings.Contains(crews, "T-72B") {
			t.Errorf("the crews are:\n%s", crews)
		}
	})
	t.Run("says who killed whom, and marks inferred credit", func(t *testing.T) {
		expectIn(t, reading(page, "attempt-1-kills"), "0:41|Red/1† T-72B|"+gun+"|2,040 m|A21 M1A2|destroyed|", "0:50|A22 M1A2|", "|3,000 m|Red/2 T-72B|", "† Includes inferred")
	})
	t.Run("counts a harmless hit on a friend as fratricide", func(t *testing.T) {
		expectIn(t, reading(page, "attempt-1-fratricide"), "0:30|A21 M1A2|", "|A22 M1A2|hit|")
		expectIn(t, reading(page, "attempt-2-fratricide"), "None")
	})
	t.Run("sums up sides, ammunition and interventions", func(t *testing.T) {
		expectIn(t, reading(page, "attempt-1"), "Red|3|1|0|2|33%|0:20|0:40|0:50|1|1|1†|", "Blue|2|1|0|1|50%|–|0:29|0:41|2|1|1|", "Red|"+gun+"|1|1|")
		expectIn(t, reading(page, "attempt-1-interventions"), "0:28|paused "+nasty)
		expectIn(t, reading(page, "attempt-1-strength"), "Red 2", "Blue 1")
	})
	t.Run("goes by the last result", func(t *testing.T) {
		text := reading(page, "attempt-1")
		if expectIn(t, text, "Red wins at 1:00: time ran out", "|Red|met nobody got through|1:00|"); strings.Contains(text, "stopped") {
			t.Error("it tells of the result that was overruled")
		}
	})
	t.Run("sets attempts side by side", func(t *testing.T) {
		expectIn(t, reading(page, "comparison"), "Began|From the start|From attempt 1 at 0:10: reset to the start line|",
			"Blue: destroyed|1 of 2|0 of 2|", "Objective: Hold|met at 1:00|undecided|", "A21 M1A2|destroyed at 0:41 fired at 0:29")
	})
	t.Run("runs nothing that a user typed, and fetches nothing", func(t *testing.T) {
		for n := range page.Descendants() {
			if n.Type == html.ElementNode && n.Data == "script" && strings.Contains(n.FirstChild.Data, "alert") {
				t.Errorf("script %.80s", n.FirstChild.Data)
			}
			for _, a := range n.Attr {
				if (a.Key == "href" || a.Key == "src") && !strings.HasPrefix(a.Val, "#") && !strings.HasPrefix(a.Val, "data:image/jpeg") {
					t.Errorf("%s=%.80s", a.Key, a.Val)
				}
			}
		}
	})
}
