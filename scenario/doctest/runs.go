package doctest

import (
	"cmp"
	"runtime"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/sync/errgroup"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf/problem"
)

// These keep the memory that one situation's histories take to some hundreds of megabytes.
const (
	maxDuration = 24 * time.Hour
	maxFixes    = 20_000_000
)

func (s *session) simulate(c *behavior.Call) lua.LValue {
	s.blamed = nil
	situation, err := readSituation(s.file.Path, c.Args[0])
	if err != nil {
		s.refuse(c, err)
	}
	first, count := uint64(1), cmp.Or(s.options.Seeds, situation.seeds)
	if s.options.Seed != nil {
		first, count = *s.options.Seed, 1
	}
	if situation.duration > maxDuration || float64(count*len(situation.scenario.Units))*situation.duration.Seconds() > maxFixes {
		c.Failf("a situation may last 24 hours, and seeds × units × seconds may be %d; make it smaller, or use opfor batch", maxFixes)
	}
	if s.options.Record != "" {
		c.Check(s.record(situation, first))
	}

	runs := make([]*history, count)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range runs {
		group.Go(func() (err error) {
			runs[i], err = situation.play(s.ctx, first+uint64(i))
			return err
		})
	}
	c.Check(group.Wait())
	s.result.Runs += count

	for _, run := range runs {
		if e := run.scriptError(); e != nil {
			s.blamed = run
			c.Failf("the script of %s failed after %.0f s: %s: %s", run.end.World().View(e.Unit).Info().Name, run.seconds(e), e.Source, e.Text)
		}
	}
	c.Attach(runs[0].end.Behavior())
	return c.NewObject("Runs", runs)
}

// refuse fails a test for a situation that cannot be loaded.
func (s *session) refuse(c *behavior.Call, err error) {
	var problems problem.List
	var own []string
	problems.Include(err, s.file.Path, 0)
	for _, p := range problems {
		if p.File == s.file.Path {
			own = append(own, p.Message)
		} else {
			s.causes = append(s.causes, p)
		}
	}
	c.Failf("%s", cmp.Or(strings.Join(own, "\n"), "the situation cannot be loaded"))
}

// visit calls a test's function with each run, and passes on what it returns. An error on the way names the run's seed.
func (s *session) visit(c *behavior.Call, take func(lua.LValue)) (count int) {
	runs, f, outer := c.Object().([]*history), function(c, 0), s.blamed
	for _, s.blamed = range runs {
		c.Attach(s.blamed.end.Behavior())
		c.L.Push(f)
		c.L.Push(c.NewObject("Run", s.blamed))
		c.L.Call(1, 1)
		take(c.L.Get(-1))
		c.L.Pop(1)
	}
	s.blamed = outer
	return len(runs)
}

func (s *session) runsClass() behavior.Class {
	return behavior.Class{Name: "Runs", Object: true, Doc: "The plays of one situation, in order of seed.", Functions: []behavior.Function{
		{
			Name: "each", Doc: "Calls a function with each run. A failure inside it names the seed.",
			Params: []behavior.Param{callback("check", "fun(run: Run)")},
			Run: func(c *behavior.Call) lua.LValue {
				s.visit(c, func(lua.LValue) {})
				return nil
			},
		},
		{
			Name: "mean", Doc: "Returns the mean of the number that a function returns for each run.", Returns: "number",
			Params: []behavior.Param{callback("measure", "fun(run: Run): number")},
			Run: func(c *behavior.Call) lua.LValue {
				var sum lua.LNumber
				count := s.visit(c, func(v lua.LValue) {
					n, ok := v.(lua.LNumber)
					if sum += n; !ok {
						c.Failf("mean needs a number from its function, which returned %s", v.Type())
					}
				})
				return sum / lua.LNumber(count)
			},
		},
		{
			Name: "share", Doc: "Returns the share of the runs, from 0 to 1, for which a function returns true.", Returns: "number",
			Params: []behavior.Param{callback("holds", "fun(run: Run): any")},
			Run: func(c *behavior.Call) lua.LValue {
				var held lua.LNumber
				count := s.visit(c, func(v lua.LValue) {
					if lua.LVAsBool(v) {
						held++
					}
				})
				return held / lua.LNumber(count)
			},
		},
	}}
}

// field describes a field of objects that wrap a T.
func field[T any](name, returns, doc string, read func(T) lua.LValue) behavior.Function {
	return behavior.Function{
		Name: name, Field: true, Returns: returns, Doc: doc,
		Run: func(c *behavior.Call) lua.LValue { return read(c.Object().(T)) },
	}
}

var runClass = behavior.Class{Name: "Run", Object: true, Doc: "One play, as it truly went.", Functions: []behavior.Function{
	field("seed", "integer", "Its seed.", func(h *history) lua.LValue { return lua.LNumber(h.seed) }),
	field("duration", "number", "The seconds that it lasted.", func(h *history) lua.LValue { return lua.LNumber(h.end.World().Now().Seconds()) }),
	field("winner", "string?", "The side that won by the situation's objectives; nil for a draw.", func(h *history) lua.LValue {
		if winner := h.end.Result().Winner; winner != "" {
			return lua.LString(winner)
		}
		return lua.LNil
	}),
	{
		Name: "of", Doc: "Returns the story of a unit or a side.", Returns: "Story",
		Params: []behavior.Param{{Name: "name", Type: behavior.TextType, Doc: "such as Red, 1 Plt or A Coy/1 Plt"}},
		Run: func(c *behavior.Call) lua.LValue {
			h := c.Object().(*history)
			group, err := h.end.Scenario().FindGroup(c.Args[0].Text)
			c.Check(err)
			return c.NewObject("Story", story{h, group})
		},
	},
}}
