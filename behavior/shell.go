package behavior

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf"
)

// Class describes a part of the Lua API.
type Class struct {
	// Name is that of a global table, or of a type if Object is set. A class with neither holds global functions.
	// Units, places and contacts are objects of the types Unit, Place and Contact.
	Name      string
	Doc       string
	Object    bool
	Extends   string // the type whose functions an object has too
	Functions []Function
}

// Function describes a Lua function and carries it out. Scripts give its arguments in order, or by name in a last table.
type Function struct {
	Name, Doc string
	Params    []Param
	Returns   string // a LuaLS type, such as "Unit[]" or "number?"; empty for nothing
	Field     bool   // an object's field, read with no call
	Run       func(*Call) lua.LValue
}

// Call is one call of a Function. It is valid until Run returns.
type Call struct {
	*Shell
	L    *lua.LState
	Args []Value      // checked and converted, in the order of Params
	Raw  []lua.LValue // as given, in the same order

	self *lua.LUserData
}

// Self returns the unit, place or contact whose method this is.
func (c *Call) Self() *Value { return &c.self.Value.(*handle).Value }

// Object returns what NewObject wrapped for the object whose method this is.
func (c *Call) Object() any { return c.self.Value }

// Failf raises a Lua error at the script's line. It does not return.
func (c *Call) Failf(format string, args ...any) { c.L.RaiseError("%s", fmt.Errorf(format, args...)) }

// Check raises an error, if there is one.
func (c *Call) Check(err error) {
	if err != nil {
		c.Failf("%w", err)
	}
}

// Source returns FILE:LINE of the call.
func (c *Call) Source() string { return sandbox.Where(c.L) }

// Shell is a sandbox with an API bound into it.
type Shell struct {
	*sandbox.State
	runtime *Runtime // nil when only compiling
	names   Names
	types   map[string]*lua.LTable // metatables, by class
	units   map[cgf.UnitID]*lua.LUserData
	own     *lua.LUserData // the unit that is thinking; nil in a console
	calls   []*Call        // reused, by depth
	depth   int

	loading  bool
	declared []*lua.LTable // by doctrine{...} in the script being loaded
}

// NewShell returns a Lua session for a console or a test: the same sandbox, with places and terrain, and the classes given.
// Its globals last from one Run to the next, and its default limits are larger. Nothing in it is part of a snapshot.
// The runtime may be nil until Attach gives one.
func NewShell(r *Runtime, options sandbox.Options, api ...Class) *Shell {
	options.Session = true
	if options.Budget == 0 {
		options.Budget = 50 * sandbox.DefaultBudget
	}
	if options.MaxText == 0 {
		options.MaxText = 16 * sandbox.DefaultMaxText
	}
	s := newShell(options, slices.Concat(placeAPI, terrainAPI, []Class{{Name: "Unit", Object: true}}, api))
	if r != nil {
		s.Attach(r)
	}
	return s
}

// Attach points a shell at a runtime, such as a restored one. Its globals stay.
func (s *Shell) Attach(r *Runtime) {
	s.runtime, s.names = r, r.names
	s.names.locate = s.locate
}

var errNoWorld = errors.New("the world is not there yet; ask about it in a function, such as enter")

func newShell(options sandbox.Options, api []Class) *Shell {
	s := &Shell{State: sandbox.New(options), types: map[string]*lua.LTable{}, units: map[cgf.UnitID]*lua.LUserData{}}
	s.names = Names{
		Place: func(string) (Value, error) { return Value{}, errNoWorld },
		Unit:  func(string) (cgf.UnitID, error) { return 0, errNoWorld },
	}
	for _, class := range api {
		if class.Object {
			s.types[class.Name] = s.L.CreateTable(0, 8)
		}
	}
	for i := range api {
		s.bindClass(&api[i], api)
	}
	s.bindOperators()
	return s
}

// Run compiles and runs a script, and returns its results. Its error is a problem.Problem or a problem.List.
func (s *Shell) Run(file, source string) ([]lua.LValue, error) {
	chunk, err := s.Compile(file, source, nil)
	if err != nil {
		return nil, err
	}
	results, _, err := s.Load(chunk)
	return results, err
}

// NewObject returns an object of a class, for Call.Object to unwrap.
func (s *Shell) NewObject(class string, object any) *lua.LUserData {
	return &lua.LUserData{Value: object, Metatable: s.types[class]}
}

func (s *Shell) bindClass(class *Class, api []Class) {
	functions, fields := s.L.CreateTable(0, len(class.Functions)), map[string]lua.LGFunction{}
	for i := range api {
		from := &api[i]
		if from != class && (class.Extends == "" || from.Name != class.Extends) {
			continue
		}
		// A base's functions also serve the types that extend it.
		var receivers []lua.LValue
		for _, other := range api {
			if from.Object && (other.Name == from.Name || other.Extends == from.Name) {
				receivers = append(receivers, s.types[other.Name])
			}
		}
		for j := range from.Functions {
			f := &from.Functions[j]
			if bound := s.bind(f, receivers); f.Field {
				fields[f.Name] = bound
			} else if from == class || functions.RawGetString(f.Name) == lua.LNil {
				functions.RawSetString(f.Name, s.L.NewFunction(bound))
			}
		}
	}
	switch {
	case class.Name == "":
		functions.ForEach(func(name, f lua.LValue) { s.Define(name.String(), f) })
	case class.Object:
		s.bindObject(class.Name, functions, fields)
	default:
		functions.Metatable = s.onMissing(func(L *lua.LState) int { return s.missing(L, class.Name, functions, nil) })
		s.Define(class.Name, functions)
	}
}

// onMissing returns a metatable that answers for keys that a table lacks. It also makes the table read-only.
func (s *Shell) onMissing(answer lua.LGFunction) *lua.LTable {
	return s.L.SetFuncs(s.L.CreateTable(0, 1), map[string]lua.LGFunction{"__index": answer})
}

func (s *Shell) bindObject(class string, methods *lua.LTable, fields map[string]lua.LGFunction) {
	index := func(L *lua.LState) int {
		name := L.ToString(2)
		if field := fields[name]; field != nil {
			return field(L)
		}
		if method := methods.RawGetString(name); method != lua.LNil {
			L.Push(method)
			return 1
		}
		return s.missing(L, class, methods, fields)
	}
	s.L.SetFuncs(s.types[class], map[string]lua.LGFunction{"__index": index, "__newindex": s.assignField})
	if class == ownUnitClass {
		// There is only one such object, so its methods can be found with no call into Go.
		s.own = s.NewObject(class, &handle{shell: s, Value: UnitValue(0)})
		s.types[class].RawSetString("__index", methods)
		methods.Metatable = s.onMissing(func(L *lua.LState) int {
			L.Replace(1, s.own)
			return index(L)
		})
	}
}

func (s *Shell) missing(L *lua.LState, class string, functions *lua.LTable, fields map[string]lua.LGFunction) int {
	name := sandbox.Text(L.Get(2))
	if class == "Unit" && s.own != nil && ownFunctions[name] != nil {
		L.RaiseError("%s works only on the doctrine's own unit; of others it knows the status, and it can order its subordinates", name)
	}
	known := slices.Collect(maps.Keys(fields))
	functions.ForEach(func(name, _ lua.LValue) { known = append(known, name.String()) })
	slices.Sort(known)
	s.Charge(L, 1000)
	L.RaiseError("%s has %v", class, unknown("member", name, known))
	return 0
}

// callFee is what a call into Go costs, in instructions.
const callFee = 10

func (s *Shell) bind(f *Function, receivers []lua.LValue) lua.LGFunction {
	return func(L *lua.LState) int {
		s.Charge(L, callFee)
		c := s.begin(L)
		defer s.end()
		first := 1
		if receivers != nil {
			self, ok := L.Get(1).(*lua.LUserData)
			if !ok || !slices.Contains(receivers, self.Metatable) {
				c.Failf("%s is a method; call it with a colon, as in x:%s(...)", f.Name, f.Name)
			}
			c.self, first = self, 2
		}
		if !f.Field && (len(f.Params) > 0 || L.GetTop() >= first) {
			if err := c.gather(f.Params, first); err != nil {
				c.Failf("%s: %w", f.Name, err)
			}
		}
		result := f.Run(c)
		if result == nil {
			result = lua.LNil
		}
		L.Push(result)
		return 1
	}
}

func (s *Shell) begin(L *lua.LState) *Call {
	if s.depth == len(s.calls) {
		s.calls = append(s.calls, &Call{Shell: s})
	}
	c := s.calls[s.depth]
	s.depth++
	c.L, c.Args, c.Raw = L, c.Args[:0], c.Raw[:0]
	return c
}

func (s *Shell) end() { s.depth-- }

// gather fills in Raw and Args from the stack.
func (c *Call) gather(params signature, first int) error {
	count := c.L.GetTop() - first + 1
	named, _ := c.L.Get(-1).(*lua.LTable)
	if named != nil && count > 0 && named.Len() == 0 && (count > len(params) || !takesTable(&params[count-1], named)) {
		count--
	} else {
		named = nil
	}
	if count > len(params) {
		return fmt.Errorf("takes at most %d arguments, not %d", len(params), count)
	}
	for i := range params {
		if c.Raw = append(c.Raw, lua.LNil); i < count {
			c.Raw[i] = c.L.Get(first + i)
		}
	}
	if named != nil {
		keys, _ := sandbox.Keys(named)
		for _, key := range keys {
			i, err := params.index(sandbox.Text(key))
			if err != nil {
				return err
			} else if c.Raw[i] != lua.LNil {
				return errors.New(params[i].Name + " is given twice")
			}
			c.Raw[i] = named.RawGet(key)
		}
	}
	for i := range params {
		v, err := c.argument(&params[i], c.Raw[i])
		if err != nil {
			return err
		}
		c.Args = append(c.Args, v)
	}
	return nil
}

// takesTable reports whether a table with no list part is a parameter's own argument, and not the arguments by name.
func takesTable(p *Param, table *lua.LTable) bool {
	if p.Type == ListType || p.Type == LineType || p.Type == AreaType {
		key, _ := table.Next(lua.LNil)
		return key == lua.LNil
	}
	return p.Type == AnyType || p.Type == LuaType
}

func (c *Call) argument(p *Param, raw lua.LValue) (Value, error) {
	switch {
	case raw == lua.LNil && p.Optional && !p.Default.Given(), raw != lua.LNil && p.Type == LuaType:
		return Value{}, nil
	case c.loading && raw.Type() == lua.LTString && p.Type >= UnitType && p.Type <= TargetType:
		return Value{}, errNoWorld
	}
	v, size, err := c.convert(raw)
	if err != nil {
		return v, fmt.Errorf("%s: %w", p.Name, err)
	}
	c.Charge(c.L, size)
	return p.accept(v, c.names)
}

// World returns the world, or raises an error if the script is only being loaded.
func (c *Call) World() *cgf.World {
	if c.runtime == nil || c.loading {
		c.Check(errNoWorld)
	}
	return c.runtime.world
}
