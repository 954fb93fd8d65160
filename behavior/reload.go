package behavior

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// checkReload is stricter than a first load: a script that works is not replaced by one with a fault in plain sight.
func (r *Runtime) checkReload(script Script) (*Doctrine, error) {
	d, err := r.drills.Compile(script)
	if err != nil {
		return nil, err
	}
	problems := slices.Clone(d.faults)
	for _, use := range d.Uses {
		if _, err := r.Doctrine(use.Name); err != nil && use.Name != script.Name {
			problems.Include(err, script.File, use.Line)
		}
	}
	for id := range r.minds {
		// Only a unit's own doctrine has parameters from outside; those of a step can be worked out again.
		if m := &r.minds[id]; len(m.Stack) > 0 && scriptOf(m.Stack[0].Doctrine) == script.Name && len(problems) == 0 {
			if _, err := r.carriedOver(&m.Stack[0], d); err != nil {
				problems.Addf(script.File, 1, "%s is running this script: %v", r.name(m.Unit), err)
			}
		}
	}
	return d, problems.Err()
}

func (r *Runtime) reload(d *Doctrine) {
	script := d.Script
	r.doctrines[script.Name], r.reloaded[script.Name] = d, script
	maps.DeleteFunc(r.machines, func(key string, _ *machine) bool { return scriptOf(key) == script.Name })
	maps.DeleteFunc(r.declared, func(_ *lua.LTable, m *machine) bool { return scriptOf(m.key) == script.Name })
	r.load(d)
	for id := range r.minds {
		r.migrate(&r.minds[id], d)
	}
}

// carriedOver returns a frame's parameters as a new version of its script takes them.
func (r *Runtime) carriedOver(f *frame, d *Doctrine) (Value, error) {
	i := slices.IndexFunc(d.machines, func(m *machine) bool { return m.key == f.Doctrine })
	if i < 0 {
		return Value{}, fmt.Errorf("%s is gone", f.machine.title)
	}
	params := d.machines[i].params
	args := make([]Value, len(params))
	for j := range params {
		args[j] = f.Params.Get(params[j].Name)
	}
	return params.check(params.table(args), r.names)
}

// migrate moves a unit onto a new version of a script. From the first frame that does not fit it, the unit starts again.
func (r *Runtime) migrate(m *mind, d *Doctrine) {
	for i := range m.Stack {
		f := &m.Stack[i]
		if key := m.Stack[f.Owner].Doctrine; key == "" || scriptOf(key) != d.Name {
			continue
		}
		r.wake(m)
		if m.Halted {
			m.Redo = d.File + " was reloaded"
		}
		if keep := r.refit(m, i, d); keep > 0 {
			for len(m.Stack) > keep {
				m.pop(r.now)
			}
			m.Redo = d.File + " was reloaded"
			return
		}
	}
}

// refit points a frame at its new machine and state. If it cannot go on, refit returns how many frames can be kept.
func (r *Runtime) refit(m *mind, i int, d *Doctrine) (keep int) {
	f := &m.Stack[i]
	if f.Pause == nil {
		params, err := r.carriedOver(f, d)
		if err != nil {
			return i
		}
		f.Params = params
	}
	old := f.state
	f.machine, f.params, f.Limit = r.machines[m.Stack[f.Owner].Doctrine], nil, unknownLimit
	f.state = f.machine.state(f.State)
	stepOf := func(s *state) string { return cmp.Or(s.step, &step{}).doctrine }
	switch fits := f.state != nil && (f.state.trigger != nil) == (f.Pause != nil); {
	case fits && stepOf(f.state) == stepOf(old):
		return 0
	case fits:
		return i + 1
	case f.Pause != nil:
		return f.Owner + 1
	}
	f.state, f.State = f.machine.initial, f.machine.initial.name
	return i + 1
}
