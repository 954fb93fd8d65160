package doctest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf/problem"
)

// Options says which tests to run, and how. The zero value runs them all as they are written.
type Options struct {
	Match   string  // only the tests with this in their names, in any letter case
	Seed    *uint64 // only this seed
	Seeds   int     // so many seeds, in place of what each situation asks for
	Record  string  // a folder for a recording and a picture of each situation's first seed
	Release string  // of the program, for those recordings
}

// Result is how one test went. A file that cannot be loaded gives one with no name.
type Result struct {
	File     string       `json:"file"`
	Name     string       `json:"name"`
	OK       bool         `json:"ok"`
	Runs     int          `json:"runs"`
	Seconds  float64      `json:"seconds"`
	Problems problem.List `json:"problems,omitempty"`
	Seed     *uint64      `json:"seed,omitempty"` // of the run that it failed on, if one is to blame
	Printed  []string     `json:"printed,omitempty"`
	Saved    []string     `json:"saved,omitempty"` // recordings and pictures
}

// session is one file being run.
type session struct {
	ctx     context.Context
	file    File
	options Options
	shell   *behavior.Shell

	tests  []test
	loaded bool
	result Result       // of the test that is running, or of loading
	causes problem.List // in other files, for the error that is about to be raised
	blamed *history     // the run that the test is looking at
}

type test struct {
	name string
	body *lua.LFunction
}

// Run runs a file's tests in order, and reports each as it ends. It stops early if the context does.
func Run(ctx context.Context, file File, options Options, report func(Result)) {
	s := &session{ctx: ctx, file: file, options: options}
	s.shell = behavior.NewShell(nil, sandbox.Options{Print: s.print, Random: refuseRandom}, s.api()...)

	loading := s.attempt("", func() error {
		_, err := s.shell.Run(file.Path, file.Source)
		if err == nil && len(s.tests) == 0 {
			err = errors.New(`it has no tests; write one as test("what it shows", function() ... end)`)
		}
		return err
	})
	if s.loaded = true; ctx.Err() == nil && !loading.OK {
		report(loading)
		return
	}
	for _, t := range s.tests {
		if !strings.Contains(strings.ToLower(t.name), strings.ToLower(options.Match)) {
			continue
		}
		result := s.attempt(t.name, func() error {
			_, err := s.shell.Call(t.body)
			return err
		})
		if ctx.Err() != nil {
			return
		}
		// What was done outside any test goes with the first.
		result.Runs, result.Seconds = result.Runs+loading.Runs, result.Seconds+loading.Seconds
		result.Printed, result.Saved = append(loading.Printed, result.Printed...), append(loading.Saved, result.Saved...)
		loading = Result{}
		report(result)
	}
}

func (s *session) attempt(name string, work func() error) Result {
	s.result, s.causes, s.blamed = Result{File: s.file.Path, Name: name}, nil, nil
	began := time.Now()
	err := work()
	result := s.result
	result.OK, result.Seconds = err == nil, time.Since(began).Seconds()
	if result.Problems.Include(err, s.file.Path, 0); err != nil {
		result.Problems = append(result.Problems, s.causes...)
		if s.blamed != nil {
			result.Seed = &s.blamed.seed
			result.Problems[0].Message = fmt.Sprintf("with seed %d, %s", s.blamed.seed, result.Problems[0].Message)
		}
	}
	return result
}

// maxPrinted is the most lines of one test that are kept.
const maxPrinted = 10_000

func (s *session) print(_ *lua.LState, line string) {
	if len(s.result.Printed) < maxPrinted {
		s.result.Printed = append(s.result.Printed, line)
	}
}

func refuseRandom(L *lua.LState) float64 {
	L.RaiseError("a test has no math.random; its seeds are what varies")
	return 0
}

func (s *session) api() []behavior.Class {
	globals := behavior.Class{
		Doc: "Tests. A test file also has the [places](lua.md#places) of doctrine and, once it has simulated something, its `terrain`.",
		Functions: []behavior.Function{
			{
				Name: "test", Doc: "Declares a test. It fails at the first expectation that is not met, or on any error in it or in a doctrine.",
				Params: []behavior.Param{{Name: "name", Type: behavior.TextType, Doc: "what it shows"}, callback("body", "fun()")},
				Run:    s.declare,
			},
			{
				Name: "simulate", Doc: "Plays a situation once for each of its seeds.", Returns: "Runs",
				Params: []behavior.Param{{Name: "situation", Type: behavior.AnyType, Annotation: "table", Doc: "a scenario's keys, and the short forms"}},
				Run:    s.simulate,
			},
			expectFunction,
		},
	}
	return []behavior.Class{globals, s.runsClass(), runClass, storyClass, happeningClass, expectationClass}
}

// API describes what a test can call, for behavior.Reference and behavior.Annotations.
func API() []behavior.Class { return new(session).api() }

func callback(name, annotation string) behavior.Param {
	return behavior.Param{Name: name, Type: behavior.LuaType, Annotation: annotation, Doc: "a function"}
}

func function(c *behavior.Call, argument int) *lua.LFunction {
	f, ok := c.Raw[argument].(*lua.LFunction)
	if !ok {
		c.Failf("a function is needed here, not a %s", c.Raw[argument].Type())
	}
	return f
}

func (s *session) declare(c *behavior.Call) lua.LValue {
	name := c.Args[0].Text
	switch {
	case s.loaded:
		c.Failf("a test cannot be declared inside another")
	case strings.TrimSpace(name) == "":
		c.Failf("a test needs a name")
	case slices.ContainsFunc(s.tests, func(t test) bool { return t.name == name }):
		c.Failf("another test is called %q", name)
	}
	s.tests = append(s.tests, test{name, function(c, 1)})
	return nil
}
