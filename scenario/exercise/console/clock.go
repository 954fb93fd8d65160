package console

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

func (c *Console) clockFunctions() []behavior.Function {
	return []behavior.Function{
		command("start", "Starts or resumes the exercise. After a reset it resumes the peers too.", func(*behavior.Call) { c.control.Start() }),
		command("pause", "Stops the clock. Our entities stay on the network, frozen.", func(*behavior.Call) { c.control.Pause() }),
		command("step", "Runs for a time at the present speed, and pauses.", func(call *behavior.Call) {
			c.control.Step(call.Args[0].Duration())
			c.waited()
		}, takes("time", behavior.DurationType, "by default one tick")),
		command("wait", "Takes no more commands until a time has passed, or the clock stops.", func(call *behavior.Call) {
			if c.control.Phase() != exercise.Running {
				call.Failf("the clock is stopped; start() it, or step() through the time")
			}
			c.control.Wait(call.Args[0].Duration())
			c.waited()
		}, needs("time", behavior.DurationType, "simulated")),
		command("speed", "Sets the speed.", func(call *behavior.Call) {
			var speed exercise.Speed
			call.Check(speed.Set(call.Args[0].Text))
			c.control.SetSpeed(speed)
		}, needs("speed", behavior.TextType, `a multiple of real time, or "max"`)),
		command("bookmark", "Names this moment, to reset to it or to branch from it.", c.bookmark, takes("name", behavior.TextType, "by default the time")),
		command("reset", "Puts our forces back, freezes the peers, lists where the trainees were, and waits for start().", c.reset,
			takes("to", behavior.TextType, `a bookmark, "start" or a time; by default the latest bookmark`)),
		command("quit", "Ends the exercise.", func(*behavior.Call) { c.quitting = true }),
	}
}

// waited catches up with whatever ticks and other controllers did meanwhile.
func (c *Console) waited() {
	clear(c.tasked)
	c.shell.Attach(c.sim().Behavior())
}

func (c *Console) bookmark(call *behavior.Call) {
	now := recording.Clock(c.sim().World().Now())
	name := cmp.Or(call.Args[0].Text, now)
	call.Check(c.control.Bookmark(name))
	c.sayf("bookmarked %s as %q", now, name)
}

func (c *Console) reset(call *behavior.Call) {
	to := call.Args[0].Text
	trainees, err := c.control.Reset(to)
	if at, notTime := exercise.ParseTime(to); errors.Is(err, exercise.ErrNoBookmark) && notTime == nil {
		trainees, err = c.control.ResetTo(at)
	}
	call.Check(err)
	c.waited()
	c.sayf("reset to %s; start() when all are ready", recording.Clock(c.sim().World().Now()))
	if len(trainees) == 0 {
		return
	}
	table := c.table("TRAINEE", "MARKING", "MGRS", "LATITUDE, LONGITUDE", "HEADING", "DAMAGE")
	defer table.Flush()
	for _, t := range trainees {
		fmt.Fprintf(table, "%s\t%s\t%s\t%.5f, %.5f\t%.0f°\t%v\n", t.Name, t.Marking, t.At.MGRS(), t.At.Lat, t.At.Lon, t.Heading.Compass(), t.Damage)
	}
}
