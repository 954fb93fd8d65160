package behavior

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/opfor/opfor/cgf/problem"
)

// linter finds slips inside a script's functions, where running it shows none until they are reached. It relies on the custom
// of calling the unit "unit".
type linter struct {
	script  Script
	signals []string
	uses    []Use
	params  []*ast.StringExpr // each NAME in unit.params.NAME
	faults  problem.List
}

func isUnit(e ast.Expr) bool {
	variable, ok := e.(*ast.IdentExpr)
	return ok && variable.Value == "unit"
}

func (l *linter) inspect(expression ast.Expr) {
	switch e := expression.(type) {
	case *ast.AttrGetExpr:
		key, named := e.Key.(*ast.StringExpr)
		if named && isUnit(e.Object) {
			l.member(key.Value, key.Line())
		}
		if params, ok := e.Object.(*ast.AttrGetExpr); ok && named && isUnit(params.Object) {
			if field, ok := params.Key.(*ast.StringExpr); ok && field.Value == "params" {
				l.params = append(l.params, key)
			}
		}
	case *ast.FuncCallExpr:
		if isUnit(e.Receiver) {
			l.call(e)
		}
		if len(e.Args) == 0 {
			return
		}
		switch text, ok := e.Args[0].(*ast.StringExpr); {
		case ok && strings.HasPrefix(e.Method, "signal"):
			l.signals = append(l.signals, text.Value)
		case ok && e.Method == "order" && taskNamed(text.Value) == nil:
			l.uses = append(l.uses, Use{resolve(l.script.Name, text.Value), text.Line()})
		}
	}
}

func (l *linter) member(name string, line int) *Function {
	f := ownFunctions[name]
	if f == nil && len(l.faults) < 100 {
		l.faults.Addf(l.script.File, line, "a unit has %v", unknown("member", name, slices.Sorted(maps.Keys(ownFunctions))))
	}
	return f
}

// call checks a method's name, and the names of the arguments in its last table.
func (l *linter) call(call *ast.FuncCallExpr) {
	f := l.member(call.Method, call.Line())
	if f == nil || len(call.Args) == 0 {
		return
	}
	last := len(call.Args) - 1
	table, ok := call.Args[last].(*ast.TableExpr)
	if !ok || last < len(f.Params) && (f.Params[last].Type == AnyType || f.Params[last].Type == LuaType) {
		return
	}
	for _, field := range table.Fields {
		if key, named := field.Key.(*ast.StringExpr); named {
			if _, err := signature(f.Params).index(key.Value); err != nil {
				l.faults.Addf(l.script.File, key.Line(), "%s: %v", f.Name, err)
			}
		}
	}
}

func (l *linter) checkParams(machines []*machine) {
	var names []string
	for _, m := range machines {
		names = append(names, m.params.names()...)
	}
	for _, key := range l.params {
		if !slices.Contains(names, key.Value) {
			l.faults.Addf(l.script.File, key.Line(), "%v", unknown("parameter", key.Value, names))
		}
	}
}
