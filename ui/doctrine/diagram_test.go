package doctrine

import (
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/opfor/opfor/behavior"
)

func TestNewScriptIsSoundAndIsDrawnWithItsExits(t *testing.T) {
	d, err := behavior.Compile(behavior.Script{Name: "new.lua", File: "new.lua", Source: starter})
	if err != nil || len(d.Warnings) > 0 {
		t.Fatal(err, d)
	}
	nodes := d.Diagram()
	if len(nodes) != 2 || !nodes[0].Initial || nodes[0].Source != "new.lua:8" || nodes[0].Exits[0] != (behavior.Exit{When: "done", To: "hold"}) {
		t.Errorf("its diagram is %+v", nodes)
	}
}

func TestArrowsToDifferentStatesNeverShareALine(t *testing.T) {
	test.NewTempApp(t)
	diagram := NewDiagram()
	for _, d := range behavior.Library() {
		diagram.Set(d, "")
		lanes, _ := diagram.lanes()
		leadsTo := map[[2]int]int{} // by lane and row
		for from, node := range diagram.nodes {
			for _, exit := range node.Exits {
				to := diagram.index(exit.To)
				for row := min(from, to); to >= 0 && row <= max(from, to); row++ {
					if other, taken := leadsTo[[2]int{lanes[to], row}]; taken && other != to {
						t.Errorf("%s: the arrows to %s and %s run together", d.Name, exit.To, diagram.nodes[other].Name)
					}
					leadsTo[[2]int{lanes[to], row}] = to
				}
			}
		}
	}
}
