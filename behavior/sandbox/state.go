package sandbox

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/cgf/problem"
)

// maxList is the most items in a list. gopher-lua fills the gap below any smaller index, and keeps larger ones in a hash.
const maxList = 1 << 16

func init() { lua.MaxArrayIndex = maxList + 1 }

// Options set a state's limits. Those left zero suit doctrine.
type Options struct {
	Budget  int // instructions in one call
	MaxText int // bytes in one string
	// Session lets scripts keep globals and change what earlier calls made, as a console must.
	Session bool
	// Random returns the next draw, from 0 up to 1, for math.random.
	Random func(*lua.LState) float64
	// Print takes what print is given.
	Print func(L *lua.LState, line string)
}

// The limits for doctrine.
const (
	DefaultBudget  = 200_000
	DefaultMaxText = 4096
)

// State is one Lua interpreter. It is not safe for concurrent use.
type State struct {
	L *lua.LState // may be replaced after an error

	options Options
	defined map[string]bool                // the globals
	files   map[string]bool                // of the chunks loaded
	frozen  *lua.LTable                    // the metatable of tables that refuse writes
	threads [maxProtectedDepth]*lua.LState // one for each depth of pcall
	depth   int

	meter  meter
	call   int    // counts calls, to tell what this one made from what it found
	writes int    // counts changes to tables
	thrown string // where error was last called, for a message that does not say

	loading *Chunk
	layouts map[*lua.LTable]*Layout
}

// meter counts instructions: the interpreter asks its context for Done before each one. Once spent it stays spent, so that
// pcall cannot swallow the error.
type meter struct {
	context.Context
	left int
	err  error
}

var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

func (m *meter) Done() <-chan struct{} {
	if m.left--; m.left < 0 {
		return closed
	}
	return nil
}

func (m *meter) Err() error { return m.err }

// New returns a state with the safe parts of the standard library.
func New(options Options) *State {
	if options.Budget == 0 {
		options.Budget = DefaultBudget
	}
	if options.MaxText == 0 {
		options.MaxText = DefaultMaxText
	}
	s := &State{options: options, defined: map[string]bool{}, files: map[string]bool{}}
	s.meter = meter{
		Context: context.Background(),
		err:     fmt.Errorf("the script used up its budget of %d instructions; look for an endless loop, or do less at once", options.Budget),
	}
	s.L = lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 200, RegistrySize: 4096})
	s.frozen = s.L.CreateTable(0, 0)
	s.openLibraries()
	s.openGuards()
	s.L.SetContext(&s.meter)
	return s
}

// Define sets a global, which scripts compiled from then on may use. A table is frozen.
func (s *State) Define(name string, value lua.LValue) {
	s.Freeze(value)
	s.L.SetGlobal(name, value)
	s.defined[name] = true
}

// Load runs a chunk and returns its results, with the layout of each table that it made outside any function.
func (s *State) Load(chunk *Chunk) ([]lua.LValue, map[*lua.LTable]*Layout, error) {
	layouts := map[*lua.LTable]*Layout{}
	s.files[chunk.File], s.loading, s.layouts = true, chunk, layouts
	defer func() { s.loading, s.layouts = nil, nil }()
	base := s.L.GetTop()
	if err := s.run(s.L.NewFunctionFromProto(chunk.proto), lua.MultRet, nil); err != nil {
		return nil, nil, err
	}
	results := make([]lua.LValue, s.L.GetTop()-base)
	for i := range results {
		results[i] = s.L.Get(base + 1 + i)
	}
	s.L.SetTop(base)
	return results, layouts, nil
}

// Call calls a function with a full budget, and returns its first result. Its error is a problem.Problem.
func (s *State) Call(f *lua.LFunction, args ...lua.LValue) (lua.LValue, error) {
	if err := s.run(f, 1, args); err != nil {
		return lua.LNil, err
	}
	result := s.L.Get(-1)
	s.L.Pop(1)
	return result, nil
}

func (s *State) run(f *lua.LFunction, results int, args []lua.LValue) error {
	s.call++
	s.meter.left, s.thrown = s.options.Budget, ""
	s.L.Push(f)
	for _, arg := range args {
		s.L.Push(arg)
	}
	if err := s.try(&s.L, len(args), results); err != nil {
		return s.locate(f, err)
	}
	return nil
}

// try is PCall. If the stack overflows before a function's first instruction, gopher-lua panics while it writes the traceback,
// and leaves the thread half unwound; a new one then takes its place.
func (s *State) try(thread **lua.LState, args, results int) (err error) {
	defer func() {
		if recover() != nil {
			*thread, err = s.newThread(), errors.New("stack overflow")
		}
	}()
	return (*thread).PCall(args, results, nil)
}

func (s *State) newThread() *lua.LState {
	thread := lua.NewState(s.L.Options)
	thread.G, thread.Env = s.L.G, s.L.Env
	thread.SetContext(&s.meter)
	return thread
}

// Spent returns the instructions that the last call used.
func (s *State) Spent() int { return s.options.Budget - max(s.meter.left, 0) }

// Calls returns a number that differs in each call.
func (s *State) Calls() int { return s.call }

// Writes returns a number that changes whenever a script changes a table.
func (s *State) Writes() int { return s.writes }

// Charge takes instructions from the budget for work that Go is about to do, and raises the budget's error if too few are left.
func (s *State) Charge(L *lua.LState, instructions int) {
	if s.meter.left -= instructions; s.meter.left < 0 {
		L.RaiseError("%v", s.meter.err)
	}
}

var (
	position = regexp.MustCompile(`(?s)^(.*?):(\d+): ?(.*)$`)
	// An address would differ from run to run.
	address = regexp.MustCompile(`(table|function|userdata): 0x[0-9a-f]+`)
	// The interpreter's own words for common slips.
	plainer = strings.NewReplacer(
		"attempt to index a non-table object(nil) with key", "attempt to index nil with key",
		"attempt to call a non-function object", "attempt to call something that is not a function",
		"registry overflow", "stack overflow",
	)
)

// raised returns what a failed call raised.
func raised(err error) lua.LValue {
	value := lua.LValue(lua.LString(err.Error()))
	if e, ok := errors.AsType[*lua.ApiError](err); ok {
		value = e.Object
	}
	if message, ok := value.(lua.LString); ok {
		return lua.LString(plainer.Replace(address.ReplaceAllString(string(message), "$1")))
	}
	return value
}

// locate finds the file and line of an error: in its message, or where it was thrown, or else at the function called.
func (s *State) locate(f *lua.LFunction, err error) problem.Problem {
	message := clip(Text(raised(err)), 500)
	for _, candidate := range []string{message, s.thrown + " " + message} {
		if parts := position.FindStringSubmatch(candidate); parts != nil && s.files[parts[1]] {
			line, _ := strconv.Atoi(parts[2])
			return problem.Problem{File: parts[1], Line: line, Message: parts[3]}
		}
	}
	if f.IsG {
		return problem.Problem{Message: strings.TrimSpace(message)}
	}
	return problem.Problem{File: f.Proto.SourceName, Line: max(f.Proto.LineDefined, 1), Message: message}
}

// Where returns FILE:LINE of the script that called the Go function now running, or nothing if Go called it.
func Where(L *lua.LState) string {
	if where := L.Where(1); !strings.HasPrefix(where, "[G]") {
		return strings.TrimSuffix(where, ":")
	}
	return ""
}

// Text is tostring. It never shows an address; userdata speaks for itself if it is a fmt.Stringer.
func Text(v lua.LValue) string {
	switch v := v.(type) {
	case *lua.LUserData:
		if stringer, ok := v.Value.(fmt.Stringer); ok {
			return stringer.String()
		}
		return "userdata"
	case lua.LNumber:
		return strconv.FormatFloat(float64(v), 'g', 14, 64) // as C Lua does
	case *lua.LTable, *lua.LFunction:
		return v.Type().String()
	}
	return v.String()
}
