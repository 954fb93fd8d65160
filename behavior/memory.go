package behavior

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior/sandbox"
)

// params returns unit.params for a doctrine's frame.
func (r *Runtime) params(f *frame) (*lua.LTable, error) {
	if f.params != nil {
		return f.params, nil
	}
	m, s := f.machine, r.shell
	// The table is a cache, so making it must not count towards the tick's budget.
	defer func(work int) { r.work = work }(r.work)
	table := s.L.CreateTable(0, len(m.params))
	for i := range m.params {
		v := f.Params.Get(m.params[i].Name)
		if !v.Given() {
			var err error
			if v, err = m.params[i].accept(v, r.names); err != nil {
				return nil, err
			}
		}
		item := s.Lua(v)
		if v.Kind >= List {
			s.Freeze(item)
		}
		table.RawSetString(m.params[i].Name, item)
	}
	if m.paramsType == nil {
		m.paramsType = s.onMissing(func(L *lua.LState) int {
			if name, names := sandbox.Text(L.Get(2)), m.params.names(); !slices.Contains(names, name) {
				L.RaiseError("%v", unknown("parameter", name, names))
			}
			L.Push(lua.LNil)
			return 1
		})
	}
	table.Metatable, f.params = m.paramsType, table
	return table, nil
}

// memory returns unit.mem for the doctrine whose function is running.
func (r *Runtime) memory() *lua.LTable {
	f := r.turn.doctrine()
	if f.mem == nil {
		if f.mem, _ = r.shell.Lua(f.Mem).(*lua.LTable); f.mem == nil {
			f.mem = r.shell.L.CreateTable(0, 1)
		}
	}
	r.turn.remembering = true
	return f.mem
}

// remember turns a unit.mem that may have changed into plain data. The table is dropped and made again when it is next needed,
// so that a script can tell no difference between a run that was restored and one that was not.
func (r *Runtime) remember(f *frame) error {
	mem, work, err := r.shell.convert(f.mem)
	r.work += work
	if f.mem = nil; err == nil {
		f.Mem = mem
	}
	return err
}
