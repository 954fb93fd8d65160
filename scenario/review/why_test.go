package review_test

import (
	"strings"
	"testing"
	"time"

	"github.com/opfor/opfor/scenario/review"
)

func TestExplanationGivesStateRuleKnowledgeAndFire(t *testing.T) {
	a := skirmish(t).Attempts[0]
	for _, c := range []struct {
		unit string
		at   time.Duration
		want []string
	}{
		{"Red Coy/1 Plt", 10 * time.Second, []string{
			"At 0:10, Red Coy/1 Plt (Red) was halted at 32UPA", "2 of 2 alive",
			`Its latest order, at 0:00, was "take cover"`, "It gave up at 0:05: there is no cover.",
			"It knew of no enemy.", "It was not firing, because it knows of no enemy.",
		}},
		{"red/red coy/1 plt", 30 * time.Second, []string{
			"A21, not yet recognised, reported by " + nasty + " at 0:25, 2,260 m to the west.",
			"Others on its side knew of 1 enemy that it did not.", "It was not firing, because its weapons are held",
		}},
		{"R1", 41 * time.Second, []string{
			`It had been in the state "strike" since 0:36: enemy in the zone.` + "\n" + `  trap.lua:2: when = { to = "strike" },` + "\n",
			`Before that, "hide" from 0:00`, "A21, identified as M1A2, seen by Red/1 at 0:35",
			"It had been firing since 0:36, because its weapons are free.", "1 shot so far, with 1 hit.", "at A21, 2,040 m off",
		}},
		{"R1", 44 * time.Second, []string{"\n  trap.lua:1\n", "trap.lua:1: hide = {},"}}, // only what ran before the reload is quoted
		{"Red Coy", time.Minute, []string{"1 of 2 alive", `Under it, Red Coy/1 Plt had been in "withdraw"`, "It knew of no enemy.", "Red Coy/1 Plt had been firing", "0:50  Red/2 (T-72B) was destroyed by A22"}},
		{"A22", 10 * time.Second, []string{"Blue/1 Plt (Blue) was moving at 18 km/h", "It is simulated elsewhere"}},
		{"S1", 10 * time.Second, []string{"敌 [2J"}},
	} {
		explanation, err := review.Explain(a, c.unit, c.at)
		check(t, err)
		expectIn(t, strings.Join(explanation.Sentences, "\n"), c.want...)
	}
}

func TestExplanationSaysWhatIsWrongWithTheQuestion(t *testing.T) {
	a := skirmish(t).Attempts[0]
	for unit, want := range map[string]string{
		"Red Cy":    `no unit "Red Cy"; did you mean "Red Coy"?`,
		"1 Plt":     `"1 Plt" could be any of 2 units; name one, such as "Red Coy/1 Plt" or "Blue/1 Plt"`,
		"artillery": "the units are Red Coy, Red Coy/1 Plt, Blue/1 Plt",
		"":          `no unit ""`,
	} {
		if _, err := review.Explain(a, unit, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	if _, err := review.Explain(a, "Red Coy", 2*time.Minute); err == nil || !strings.Contains(err.Error(), "ends at 1:00, before 2:00") {
		t.Errorf("error %v", err)
	}
}
