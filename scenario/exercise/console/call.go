package console

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
)

// Describe returns the description of a command, or of a unit's task, from which a form can be built. It is nil for an unknown
// one. Any goroutine may call it.
func (c *Console) Describe(name string, task bool) *behavior.Function {
	for _, s := range c.sections {
		for i := range s.functions {
			if s.functions[i].Name == name && s.methods == task {
				return &s.functions[i]
			}
		}
	}
	return nil
}

// Call is a command as a form or a menu gives it.
type Call struct {
	Unit string // whose task it is, as Title names it; empty for a command that is no task
	Name string
	Args []behavior.Value // in the order of its parameters: nil, text, and lists and tables of text
}

// Title returns a name that means one unit only.
func Title(roster *cgf.Roster, id cgf.UnitID) string {
	return roster.Sides[roster.Unit(id).Side].Name + "/" + roster.Unit(id).Name
}

// String writes the call in Lua, for Execute.
func (c Call) String() string {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = literal(arg)
	}
	call := c.Name + "(" + strings.Join(args, ", ") + ")"
	if c.Unit != "" {
		return "unit " + quoted(c.Unit) + ":" + call
	}
	return call
}

var escaped = regexp.MustCompile(`["\\\x00-\x1f]`)

func quoted(text string) string {
	return `"` + escaped.ReplaceAllStringFunc(text, func(c string) string { return fmt.Sprintf(`\%03d`, c[0]) }) + `"`
}

func literal(v behavior.Value) string {
	switch v.Kind {
	case behavior.Nil:
		return "nil"
	case behavior.List, behavior.Table:
		items := make([]string, len(v.Items))
		for i, item := range v.Items {
			if items[i] = literal(item); v.Kind == behavior.Table {
				items[i] = "[" + literal(v.Keys[i]) + "] = " + items[i]
			}
		}
		return "{" + strings.Join(items, ", ") + "}"
	default:
		return quoted(v.Text)
	}
}

// Cause returns what Execute's error says, without its place in a command that has only just been given.
func Cause(err error) string { return placed(err, 1, true) }
