package console

import (
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior"
)

func TestCallKeepsWhatWasTypedAsText(t *testing.T) {
	const typed = "1 \"Plt\"); quit() --\\\n一排]]"
	v := behavior.TextValue(typed)
	call := Call{Name: "check", Args: []behavior.Value{v, {}, behavior.ListValue(v), new(behavior.Value).With(typed, v)}}
	L := lua.NewState()
	defer L.Close()
	L.SetGlobal("typed", lua.LString(typed))
	const check = "function check(a, b, c, d) same = a == typed and b == nil and c[1] == typed and d[typed] == typed end "
	if err := L.DoString(check + call.String()); err != nil || L.GetGlobal("same") != lua.LTrue {
		t.Errorf("%s does not give back what was typed: %v", call, err)
	}
}
