// Package console lets a controller command an exercise in Lua. Its commands reach the exercise only through exercise.Control,
// as plain inputs, so all of them are recorded and can be run again.
package console

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/behavior/sandbox"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

// Console is one Lua session, whose globals last. It is for one goroutine.
type Console struct {
	live     *exercise.Exercise
	out      io.Writer
	shell    *behavior.Shell
	sections []section

	// These hold only while a command runs.
	control  exercise.Control
	answers  strings.Builder     // printed afterwards, so that a slow reader cannot hold up the exercise
	tasked   map[cgf.UnitID]bool // the units that it has given a task
	quitting bool
}

// section is the functions under one heading of the help.
type section struct {
	title     string
	methods   bool // of a unit
	functions []behavior.Function
}

// New returns a console that prints its answers to out.
func New(live *exercise.Exercise, out io.Writer) *Console {
	c := &Console{live: live, out: out}
	c.sections = []section{
		{"The clock", false, c.clockFunctions()},
		{"The network", false, c.networkFunctions()},
		{"Command", false, c.commandFunctions()},
		{"Interventions", false, c.interventionFunctions()},
		{"Questions", false, c.questionFunctions()},
		{"Tasks", true, c.taskFunctions()},
		{"A unit's status", true, behavior.StatusFunctions()},
	}
	globals, unit := behavior.Class{}, behavior.Class{Name: "Unit", Object: true}
	for _, s := range c.sections {
		if s.methods {
			unit.Functions = append(unit.Functions, s.functions...)
		} else {
			globals.Functions = append(globals.Functions, s.functions...)
		}
	}
	c.shell = behavior.NewShell(nil, sandbox.Options{Print: func(_ *lua.LState, line string) { c.sayf("%s", line) }}, globals, unit)
	return c
}

func (c *Console) sayf(format string, args ...any) { fmt.Fprintf(&c.answers, format+"\n", args...) }

func (c *Console) sim() *exercise.Simulation { return c.control.Simulation() }

const chunkName = "console"

// Execute runs a command and prints its results. If the clock is running, it returns once the command has taken effect. What a
// command did before an error stands.
func (c *Console) Execute(command string) error {
	source, err := c.expand(command)
	if err != nil {
		return err
	}
	c.answers.Reset()
	err = c.live.Control(func(control exercise.Control) error {
		c.control, c.tasked = control, map[cgf.UnitID]bool{}
		c.shell.Attach(c.sim().Behavior())
		results, err := c.shell.Run(chunkName, source)
		for _, result := range results {
			if result != lua.LNil {
				c.sayf("%s", c.show(result))
			}
		}
		control.Settle()
		return err
	})
	_, printing := io.WriteString(c.out, c.answers.String())
	if c.quitting {
		// Only now, lest the program end before the answers are out.
		_ = c.live.Control(func(control exercise.Control) error { control.End(); return nil }) // it may have ended by itself
	}
	return errors.Join(err, printing)
}

var (
	shorthand = regexp.MustCompile(`^\s*([a-z_]+)(?:\s+([^\s"'({=[-].*?))??(?:\s+--.*)?\s*$`)
	keywords  = strings.Fields("do false for function if local nil not repeat return true while")
)

// expand makes Lua of the short forms: an expression, whose value is wanted, and a command's name followed by nothing or by
// one argument with no quotes.
func (c *Console) expand(command string) (string, error) {
	if part := shorthand.FindStringSubmatch(command); part != nil && !slices.Contains(keywords, part[1]) {
		name, argument, names := part[1], part[2], c.commandNames()
		switch known := slices.Contains(names, name); {
		case known && argument == "":
			return "return " + name + "()", nil
		case known:
			return fmt.Sprintf(`return %s("%s")`, name, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(argument)), nil
		case c.shell.L.GetGlobal(name) == lua.LNil && syntaxError(command) != nil:
			return "", fmt.Errorf("no command %q%s", name, cmp.Or(problem.Suggest(name, names), "; help lists them"))
		}
	}
	if syntaxError("return "+command) == nil {
		return "return " + command, nil
	}
	return command, nil
}

func (c *Console) commandNames() (names []string) {
	for _, s := range c.sections {
		for _, f := range s.functions {
			if !s.methods {
				names = append(names, f.Name)
			}
		}
	}
	return names
}

func syntaxError(source string) error {
	_, err := parse.Parse(strings.NewReader(source), chunkName)
	return err
}

// unfinished reports whether a command needs more lines.
func (c *Console) unfinished(command string) bool {
	source, _ := c.expand(command) // with an error, it is blank and so complete
	var syntax *parse.Error
	return errors.As(syntaxError(source), &syntax) && syntax.Pos.Line == parse.EOF
}

// show writes a result for people. Unlike plain data, it knows units by name.
func (c *Console) show(v lua.LValue) string {
	table, ok := v.(*lua.LTable)
	if !ok {
		return sandbox.Text(v)
	}
	value, err := c.shell.Value(table)
	if err != nil {
		return sandbox.Text(v)
	}
	if value.Kind != behavior.List {
		return value.String()
	}
	items := make([]string, len(value.Items))
	for i := range items {
		items[i] = c.show(table.RawGetInt(i + 1))
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// maxCommand is the most bytes in one command.
const maxCommand = 64 << 10

// Serve executes what it reads, a command at a time, and passes errors to complain. At the end of the input the controller
// leaves. With prompts, it prints one before each line.
func (c *Console) Serve(in io.Reader, complain func(string), prompts bool) {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxCommand)
	command, read, first := "", 0, 1
	execute := func() error {
		err := c.Execute(command)
		if err != nil && !errors.Is(err, exercise.ErrEnded) {
			complain(placed(err, first, prompts))
		}
		command, first = "", read+1
		return err
	}
	for c.prompt(prompts, command != ""); lines.Scan(); c.prompt(prompts, command != "") {
		read++
		command += strings.TrimPrefix(lines.Text(), "\ufeff") + "\n"
		if (len(command) > maxCommand || !c.unfinished(command)) && errors.Is(execute(), exercise.ErrEnded) {
			return
		}
	}
	if err := lines.Err(); err != nil {
		complain(fmt.Sprintf("%s:%d: cannot read on: %v", chunkName, read+1, err))
	} else if command != "" {
		_ = execute() // it has complained
	}
	_ = c.live.Control(func(control exercise.Control) error { control.Leave(); return nil }) // there is no leaving one that has ended
}

// placed puts an error at its line in the whole input or, for someone who has just typed the command, at none.
func placed(err error, firstLine int, typed bool) string {
	var problems problem.List
	problems.Include(err, chunkName, 1)
	messages := make([]string, len(problems))
	for i, p := range problems {
		if p.File == chunkName {
			p.Line += firstLine - 1
		}
		if messages[i] = p.Error(); typed && p.File == chunkName {
			messages[i] = p.Message
		}
	}
	return strings.Join(messages, "\n")
}

func (c *Console) prompt(wanted, continued bool) {
	if !wanted {
		return
	}
	prompt := "... "
	err := c.live.Control(func(control exercise.Control) error {
		if !continued {
			prompt = fmt.Sprintf("%s %s> ", recording.Clock(control.Simulation().World().Now()), control.Phase())
		}
		return nil
	})
	if err == nil {
		fmt.Fprint(c.out, prompt)
	}
}
