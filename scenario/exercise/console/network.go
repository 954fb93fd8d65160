package console

import (
	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/federate"
)

func (c *Console) networkFunctions() []behavior.Function {
	order := func(name, doc string, kind federate.RequestKind) behavior.Function {
		return command(name, doc, func(call *behavior.Call) { call.Check(c.control.OrderAll(kind, call.Args[0].Duration())) },
			takes("notice", behavior.DurationType, "by the wall clock; by default none"))
	}
	return []behavior.Function{
		order("start_all", "Starts every simulator on the network, and this one, at the same moment.", federate.Start),
		order("pause_all", "Freezes every simulator on the network, and pauses this one, at the same moment.", federate.Freeze),
		command("thresholds", "Shows when our entities' states are sent, or changes those limits that are given.", func(call *behavior.Call) {
			t, err := c.control.SetThresholds(federate.Thresholds{Distance: call.Args[0].Number, Angle: degrees(call.Args[1]), Heartbeat: call.Args[2].Duration()})
			call.Check(err)
			c.sayf("thresholds and heartbeat: %v", t)
		}, takes("distance", behavior.DistanceType, "by which peers may be wrong"), takes("angle", behavior.AngleType, "the same"),
			takes("heartbeat", behavior.DurationType, "the longest silence")),
	}
}
