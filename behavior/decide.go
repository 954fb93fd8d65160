package behavior

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf"
)

// option is a scored rule.
type option struct {
	name, why, source string
	score             float64
}

// choose records which option has the highest score above 0, and returns its index, or -1.
func (r *Runtime) choose(options []option) int {
	best, scores := -1, make([]string, len(options))
	for i, o := range options {
		if o.score > 0 && (best < 0 || o.score > options[best].score) {
			best = i
		}
	}
	if best < 0 {
		return best
	}
	for i, o := range options {
		scores[i] = fmt.Sprintf("%.60s %.4g", o.name, o.score)
	}
	o := options[best]
	r.raise(cgf.Decision, o.name, strings.TrimSpace(o.why+" (scores: "+strings.Join(scores, ", ")+")"), o.source)
	return best
}

var errScore = errors.New("a score must be a number, or nil or false for none")

func score(v lua.LValue) (float64, error) {
	n, ok := v.(lua.LNumber)
	if !ok && lua.LVAsBool(v) {
		return 0, errScore
	}
	return float64(n), nil
}

// weigh follows the best rule of a state's decide.
func (r *Runtime) weigh(i int) bool {
	rules := r.turn.mind.Stack[i].state.decide
	if len(rules) == 0 {
		return false
	}
	options := make([]option, len(rules))
	for j, rule := range rules {
		n, err := score(r.call(i, rule.test, nil))
		if err != nil {
			r.blame(rule.source, err)
		}
		options[j] = option{rule.to, rule.why, rule.source, n}
	}
	if r.turn.failure != nil {
		return true
	}
	best := r.choose(options)
	return best >= 0 && r.follow(i, rules[best], cmp.Or(rules[best].why, "it scored highest"), nil)
}

// decide is unit:decide.
func decide(c *Call) lua.LValue {
	rules, ok := c.Raw[0].(*lua.LTable)
	if !ok || rules.Len() > maxRules {
		c.Failf("decide takes a list of at most %d rules", maxRules)
	}
	c.Charge(c.L, logFee+20*rules.Len())
	source := c.Source()
	options, choices := make([]option, rules.Len()), make([]lua.LValue, rules.Len())
	for i := range options {
		rule, ok := rules.RawGetInt(i + 1).(*lua.LTable)
		if !ok || rule.RawGetString("choose") == lua.LNil {
			c.Failf("rule %d must be like { choose = VALUE, score = NUMBER, why = TEXT }", i+1)
		}
		choices[i] = rule.RawGetString("choose")
		scored := rule.RawGetString("score")
		options[i] = option{name: sandbox.Text(choices[i]), why: lua.LVAsString(rule.RawGetString("why")), source: sourceOf(scored, source)}
		if scored.Type() == lua.LTFunction {
			c.L.Push(scored)
			c.L.Push(c.own)
			c.L.Call(1, 1)
			scored = c.L.Get(-1)
			c.L.Pop(1)
		}
		var err error
		options[i].score, err = score(scored)
		c.Check(err)
	}
	if best := c.runtime.choose(options); best >= 0 {
		return choices[best]
	}
	return nil
}
