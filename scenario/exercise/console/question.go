package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/recording"
)

func (c *Console) questionFunctions() []behavior.Function {
	return []behavior.Function{
		command("status", "Shows how the exercise stands, or a unit and all below it.", c.status, takes("unit", behavior.TextType, "a unit or a side")),
		command("units", "Lists every unit, with its strength, place and state.", func(*behavior.Call) {
			c.listUnits(func(*cgf.UnitInfo) bool { return true })
		}),
		command("bookmarks", "Lists the bookmarks.", c.bookmarks),
		command("triggers", "Lists the scenario's triggers.", c.triggers),
		{
			Name: "time", Doc: "Returns the simulated seconds since the start.", Returns: "number",
			Run: func(*behavior.Call) lua.LValue { return lua.LNumber(c.sim().World().Now().Seconds()) },
		},
		command("help", "Lists the commands, or explains one.", c.help, takes("command", behavior.TextType, "")),
	}
}

func (c *Console) table(headings ...string) *tabwriter.Writer {
	table := tabwriter.NewWriter(&c.answers, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(headings, "\t"))
	return table
}

func (c *Console) status(call *behavior.Call) {
	if !call.Args[0].Given() {
		status := c.control.Status()
		if c.sayf("%v", status); status.Waiting > 0 {
			c.sayf("waiting for the next tick: %d", status.Waiting)
		}
		if c.sim().Ended() {
			c.sayf("%s: %s", c.sim().Result().Text, c.sim().Result().Reason)
		}
		return
	}
	if side, err := c.sim().Scenario().FindSide(call.Args[0].Text); err == nil {
		c.listUnits(func(u *cgf.UnitInfo) bool { return u.Side == side })
		return
	}
	top, err := c.findUnit(call.Args[0])
	call.Check(err)
	below := map[cgf.UnitID]bool{}
	c.listUnits(func(u *cgf.UnitInfo) bool {
		below[u.ID] = u.ID == top || below[u.Parent]
		return below[u.ID]
	})
}

// longestList is the most units shown at once.
const longestList = 200

func (c *Console) listUnits(wanted func(*cgf.UnitInfo) bool) {
	world, roster := c.sim().World(), c.roster()
	table, listed := c.table("UNIT", "SIDE", "ALIVE", "AMMO", "FUEL", "MGRS", "ROE", "DOING"), 0
	for i := range roster.Units {
		u := &roster.Units[i]
		if !wanted(u) {
			continue
		}
		if listed++; listed > longestList {
			continue
		}
		view := world.View(u.ID)
		strength, stores, roe := view.Strength(), "\t", ""
		if !u.External {
			stores, roe = fmt.Sprintf("%.0f%%\t%.0f%%", 100*view.Ammunition(), 100*view.Fuel()), view.ROE().String()
		}
		fmt.Fprintf(table, "%s\t%s\t%d/%d\t%s\t%s\t%s\t%s\n", u.Name, roster.Sides[u.Side].Name, strength.Alive, strength.Start, stores,
			world.Config().Terrain.Map().Unproject(view.Position()).MGRS(), roe, c.doing(view))
	}
	if table.Flush(); listed > longestList {
		c.sayf("and %d more; name a unit to see it", listed-longestList)
	}
}

func (c *Console) doing(view cgf.View) string {
	status := c.sim().Behavior().Status(view.Info().ID)
	var parts []string
	switch {
	case view.Info().External:
		return "simulated elsewhere"
	case !view.Present():
		return "in reserve"
	case view.Strength().Alive == 0:
		return "destroyed"
	case status.Manual:
		parts = append(parts, "taken over")
	case status.Halted:
		parts = append(parts, "halted by a script error")
	case status.Doctrine != "":
		parts = append(parts, status.Doctrine+": "+status.State)
	}
	if tasks := view.Tasks(); len(tasks) > 0 {
		parts = append(parts, "task "+tasks[0].Kind.String())
	}
	if view.Firing() {
		parts = append(parts, "firing")
	}
	return cmp.Or(strings.Join(parts, ", "), "no orders")
}

func (c *Console) bookmarks(*behavior.Call) {
	table := c.table("TIME", "BOOKMARK")
	defer table.Flush()
	for _, b := range c.control.Bookmarks() {
		fmt.Fprintf(table, "%s\t%s\n", recording.Clock(time.Duration(b.Tick)*c.sim().World().TickLength()), b.Name)
	}
}

func (c *Console) triggers(*behavior.Call) {
	table := c.table("TRIGGER", "WHEN")
	defer table.Flush()
	for _, t := range c.sim().Scenario().Triggers {
		when := "at the controller's word"
		if t.When != nil {
			when = t.When.String()
		}
		fmt.Fprintf(table, "%s\t%s\n", t.Name, when)
	}
}

func (c *Console) help(call *behavior.Call) {
	if call.Args[0].Given() {
		c.explain(call, call.Args[0].Text)
		return
	}
	table := tabwriter.NewWriter(&c.answers, 0, 0, 2, ' ', 0)
	for _, s := range c.sections {
		if s.methods {
			fmt.Fprintf(table, "%s, as in unit \"1 Plt\":%s\n", s.title, signature(&s.functions[slices.IndexFunc(s.functions, isMethod)]))
			for line := range slices.Chunk(s.functions, 8) {
				names := make([]string, len(line))
				for i := range line {
					names[i] = line[i].Name
				}
				fmt.Fprintf(table, "  %s\n", strings.Join(names, ", "))
			}
			continue
		}
		fmt.Fprintln(table, s.title)
		for i := range s.functions {
			fmt.Fprintf(table, "  %s\t%s\n", signature(&s.functions[i]), s.functions[i].Doc)
		}
	}
	table.Flush()
	c.sayf(`Any Lua works. One argument needs no quotes or brackets: "help add" explains add.`)
}

func isMethod(f behavior.Function) bool { return !f.Field }

// signature writes a call with its required arguments.
func signature(f *behavior.Function) string {
	var names []string
	for _, p := range f.Params {
		if !p.Required() {
			names = append(names, "...")
			break
		}
		names = append(names, p.Name)
	}
	return f.Name + "(" + strings.Join(names, ", ") + ")"
}

func (c *Console) explain(call *behavior.Call, name string) {
	var names []string
	for _, s := range c.sections {
		for _, f := range s.functions {
			if names = append(names, f.Name); f.Name != name {
				continue
			}
			if s.methods {
				c.answers.WriteString(`unit "NAME":`)
			}
			table := c.table(signature(&f) + "  " + f.Doc)
			for _, p := range f.Params {
				kind := p.Takes()
				if !p.Required() {
					kind += ", optional"
				}
				fmt.Fprintf(table, "  %s\t%s\t%s\n", p.Name, kind, p.Doc)
			}
			table.Flush()
		}
	}
	if !slices.Contains(names, name) {
		call.Failf("no command %q%s", name, problem.Suggest(name, names))
	}
}
