package sandbox

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/opfor/opfor/cgf/problem"
)

// maxNesting bounds the recursion of the rewriter and of the compiler after it.
const maxNesting = 200

// rewriter puts the guards of guard.go into a syntax tree.
type rewriter struct {
	chunk    *Chunk
	state    *State
	inspect  func(ast.Expr)
	problems problem.List

	locals    []local
	functions []*function // from the script itself inwards
	nesting   int
}

type local struct {
	name  string
	owner int // an index into functions
}

type function struct {
	assignedWithin bool // an inner function assigns one of its locals
}

// at gives a node its line.
func at[Node ast.PositionHolder](line int, n Node) Node {
	n.SetLine(line)
	n.SetLastLine(line)
	return n
}

func name(line int, value string) ast.Expr { return at(line, &ast.IdentExpr{Value: value}) }
func text(line int, value string) ast.Expr { return at(line, &ast.StringExpr{Value: value}) }

func guard(line int, guard string, args ...ast.Expr) ast.Expr {
	for _, arg := range args {
		// An argument in last place would otherwise pass all of its values, or none.
		switch arg := arg.(type) {
		case *ast.FuncCallExpr:
			arg.AdjustRet = true
		case *ast.Comma3Expr:
			arg.AdjustRet = true
		}
	}
	return at(line, &ast.FuncCallExpr{Func: name(line, guard), Args: args, AdjustRet: true})
}

func guardStatement(line int, name string, args ...ast.Expr) ast.Stmt {
	return at(line, &ast.FuncCallStmt{Expr: guard(line, name, args...)})
}

// birth names the hidden local that holds the number of the call in which a function's locals were made.
func birth(owner int) string { return fmt.Sprintf("(born %d)", owner) }

func (r *rewriter) declare(names ...string) {
	for _, name := range names {
		r.locals = append(r.locals, local{name, len(r.functions) - 1})
	}
}

func (r *rewriter) owner(name string) (owner int, isLocal bool) {
	for _, l := range slices.Backward(r.locals) {
		if l.name == name {
			return l.owner, true
		}
	}
	return 0, false
}

func (r *rewriter) descend(line int) bool {
	if r.nesting++; r.nesting > maxNesting && len(r.problems) == 0 {
		r.problems.Addf(r.chunk.File, line, "this is nested more than %d deep", maxNesting)
	}
	return r.nesting <= maxNesting
}

func (r *rewriter) ascend() { r.nesting-- }

func (r *rewriter) function(f *ast.FunctionExpr) {
	own, depth := &function{}, len(r.functions)
	r.functions = append(r.functions, own)
	r.block(f.Stmts, nil, f.ParList.Names...)
	r.functions = r.functions[:depth]
	if own.assignedWithin {
		born := &ast.LocalAssignStmt{Names: []string{birth(depth)}, Exprs: []ast.Expr{guard(f.Line(), guardNow)}}
		f.Stmts = slices.Insert(f.Stmts, 0, ast.Stmt(at(f.Line(), born)))
	}
}

// block rewrites statements in a new scope, which also holds the names given and the condition that ends a repeat.
func (r *rewriter) block(statements []ast.Stmt, until *ast.Expr, names ...string) {
	outer := len(r.locals)
	r.declare(names...)
	for i := range statements {
		statements[i] = r.statement(statements[i])
	}
	if until != nil {
		r.expressions(until)
	}
	r.locals = r.locals[:outer]
}

func (r *rewriter) statement(statement ast.Stmt) ast.Stmt {
	defer r.ascend()
	if !r.descend(statement.Line()) {
		return statement
	}
	switch s := statement.(type) {
	case *ast.AssignStmt:
		r.list(s.Rhs)
		return r.assignment(s.Line(), s.Lhs, s.Rhs)
	case *ast.LocalAssignStmt:
		if len(s.Names) == 1 && len(s.Exprs) == 1 && is[*ast.FunctionExpr](s.Exprs[0]) {
			r.declare(s.Names...) // a local function can call itself
		}
		r.list(s.Exprs)
		r.declare(s.Names...)
	case *ast.FuncDefStmt:
		target := s.Name.Func
		if target == nil {
			target = at(s.Line(), &ast.AttrGetExpr{Object: s.Name.Receiver, Key: text(s.Line(), s.Name.Method)})
			s.Func.ParList.Names = slices.Insert(s.Func.ParList.Names, 0, "self")
		}
		if global, ok := target.(*ast.IdentExpr); ok && r.state.options.Session {
			r.state.defined[global.Value] = true // so that it can call itself
		}
		r.function(s.Func)
		return r.assignment(s.Line(), []ast.Expr{target}, []ast.Expr{s.Func})
	case *ast.FuncCallStmt:
		r.expressions(&s.Expr)
	case *ast.ReturnStmt:
		r.list(s.Exprs)
	case *ast.DoBlockStmt:
		r.block(s.Stmts, nil)
	case *ast.WhileStmt:
		r.expressions(&s.Condition)
		r.block(s.Stmts, nil)
	case *ast.RepeatStmt:
		r.block(s.Stmts, &s.Condition)
	case *ast.IfStmt:
		r.expressions(&s.Condition)
		r.block(s.Then, nil)
		r.block(s.Else, nil)
	case *ast.NumberForStmt:
		r.expressions(&s.Init, &s.Limit, &s.Step)
		r.block(s.Stmts, nil, s.Name)
	case *ast.GenericForStmt:
		r.list(s.Exprs)
		r.block(s.Stmts, nil, s.Names...)
		// gopher-lua fits the expressions to the loop's own names, and not to the three values that it needs.
		line := s.Line()
		three := &ast.LocalAssignStmt{Names: []string{"(next)", "(state)", "(first)"}, Exprs: s.Exprs}
		s.Exprs = []ast.Expr{name(line, three.Names[0]), name(line, three.Names[1]), name(line, three.Names[2])}
		return at(line, &ast.DoBlockStmt{Stmts: []ast.Stmt{at(line, three), s}})
	}
	return statement
}

func is[T ast.Expr](e ast.Expr) bool {
	_, ok := e.(T)
	return ok
}

// assignment takes values that are already rewritten. gopher-lua overwrites locals while it still has values to work out, so
// that a, b = b, a goes wrong; with several targets, everything is worked out into temporaries first.
func (r *rewriter) assignment(line int, targets, values []ast.Expr) ast.Stmt {
	for _, target := range targets {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			r.needed(&field.Object)
			r.expressions(&field.Key)
		}
	}
	if len(targets) == 1 && len(values) == 1 {
		return r.assign(line, targets[0], values[0])
	}
	var steps []ast.Stmt
	keep := func(label string, e *ast.Expr) {
		steps = append(steps, at(line, &ast.LocalAssignStmt{Names: []string{label}, Exprs: []ast.Expr{*e}}))
		*e = name(line, label)
	}
	temporaries := make([]string, len(targets))
	for i, target := range targets {
		temporaries[i] = fmt.Sprintf("(value %d)", i)
		if field, ok := target.(*ast.AttrGetExpr); ok {
			keep(fmt.Sprintf("(table %d)", i), &field.Object)
			keep(fmt.Sprintf("(key %d)", i), &field.Key)
		}
	}
	steps = append(steps, at(line, &ast.LocalAssignStmt{Names: temporaries, Exprs: values}))
	for i, target := range slices.Backward(targets) {
		steps = append(steps, r.assign(line, target, name(line, temporaries[i])))
	}
	return at(line, &ast.DoBlockStmt{Stmts: steps})
}

func (r *rewriter) assign(line int, target, value ast.Expr) ast.Stmt {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		return guardStatement(line, guardSet, field.Object, field.Key, value)
	}
	plain := at(line, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{value}})
	variable, ok := target.(*ast.IdentExpr)
	if !ok {
		r.problems.Addf(r.chunk.File, line, "this cannot be assigned to")
		return plain
	}
	owner, isLocal := r.owner(variable.Value)
	switch {
	case r.state.options.Session:
		r.state.defined[variable.Value] = r.state.defined[variable.Value] || !isLocal
	case !isLocal:
		message := fmt.Sprintf("%q is a global, which every unit would share; declare it local, or remember it in unit.mem", variable.Value)
		r.chunk.Faults.Addf(r.chunk.File, line, "%s", message)
		return guardStatement(line, guardNeed, at(line, &ast.NilExpr{}), text(line, message))
	case owner < len(r.functions)-1:
		r.functions[owner].assignedWithin = true
		message := fmt.Sprintf("%q outlives this call, and every unit would share it; remember it in unit.mem", variable.Value)
		if owner == 0 {
			r.chunk.Faults.Addf(r.chunk.File, line, "%s", message)
		}
		check := guardStatement(line, guardFresh, name(line, birth(owner)), text(line, message))
		return at(line, &ast.DoBlockStmt{Stmts: []ast.Stmt{check, plain}})
	}
	return plain
}

func (r *rewriter) list(expressions []ast.Expr) {
	for i := range expressions {
		r.expressions(&expressions[i])
	}
}

func (r *rewriter) expressions(places ...*ast.Expr) {
	for _, place := range places {
		if *place != nil {
			*place = r.expression(*place)
		}
	}
}

// needed rewrites what is about to be indexed or called, so that an unknown global fails by name.
func (r *rewriter) needed(place *ast.Expr) {
	variable, isVariable := (*place).(*ast.IdentExpr)
	r.expressions(place)
	if isVariable {
		if message := r.unknown(variable.Value); message != "" {
			*place = guard(variable.Line(), guardNeed, variable, text(variable.Line(), message))
		}
	}
}

var withheld = []string{
	"io", "os", "require", "dofile", "load", "loadfile", "loadstring", "package", "module", "debug", "coroutine", "channel", "_G",
	"getfenv", "setfenv", "getmetatable", "setmetatable", "rawget", "rawset", "rawequal", "collectgarbage", "newproxy",
}

// unknown returns what is wrong with reading a variable, or nothing.
func (r *rewriter) unknown(variable string) string {
	if _, isLocal := r.owner(variable); isLocal || r.state.defined[variable] {
		return ""
	}
	if slices.Contains(withheld, variable) {
		return variable + " is not available: scripts have no files, programs, sockets, clock, coroutines or metatables"
	}
	var known []string
	if len(r.chunk.Faults) < 100 { // suggestions are slow, and past this nobody reads them
		for global, defined := range r.state.defined {
			if defined {
				known = append(known, global)
			}
		}
		for _, l := range r.locals {
			known = append(known, l.name)
		}
	}
	return fmt.Sprintf("%q is not defined%s", variable, problem.Suggest(variable, known))
}

func (r *rewriter) expression(expression ast.Expr) ast.Expr {
	defer r.ascend()
	if !r.descend(expression.Line()) {
		return expression
	}
	if r.inspect != nil {
		r.inspect(expression)
	}
	switch e := expression.(type) {
	case *ast.IdentExpr:
		if message := r.unknown(e.Value); message != "" {
			r.chunk.Faults.Addf(r.chunk.File, e.Line(), "%s", message)
		}
	case *ast.AttrGetExpr:
		r.needed(&e.Object)
		r.expressions(&e.Key)
	case *ast.FuncCallExpr:
		r.needed(&e.Func)
		r.needed(&e.Receiver)
		r.list(e.Args)
	case *ast.TableExpr:
		return r.table(e)
	case *ast.FunctionExpr:
		r.function(e)
	case *ast.StringConcatOpExpr:
		r.expressions(&e.Lhs, &e.Rhs)
		return guard(e.Line(), guardJoin, e.Lhs, e.Rhs)
	case *ast.StringExpr:
		if len(e.Value) > r.state.options.MaxText {
			r.problems.Addf(r.chunk.File, e.Line(), "this text is longer than %d bytes", r.state.options.MaxText)
		}
	case *ast.LogicalOpExpr:
		r.expressions(&e.Lhs, &e.Rhs)
	case *ast.RelationalOpExpr:
		r.expressions(&e.Lhs, &e.Rhs)
	case *ast.ArithmeticOpExpr:
		r.expressions(&e.Lhs, &e.Rhs)
	case *ast.UnaryMinusOpExpr:
		r.expressions(&e.Expr)
	case *ast.UnaryNotOpExpr:
		r.expressions(&e.Expr)
	case *ast.UnaryLenOpExpr:
		r.expressions(&e.Expr)
	}
	return expression
}

// table guards a constructor whose size the source does not show, and notes the layout of one outside any function.
func (r *rewriter) table(t *ast.TableExpr) ast.Expr {
	layout, unbounded := Layout{Line: t.Line(), Keys: map[string]int{}}, false
	for _, field := range t.Fields {
		if key, named := field.Key.(*ast.StringExpr); named {
			if first, twice := layout.Keys[key.Value]; twice {
				r.problems.Addf(r.chunk.File, key.Line(), "%q is given twice; the first is on line %d", key.Value, first)
			}
			layout.Keys[key.Value] = key.Line()
		} else if field.Key != nil || is[*ast.FuncCallExpr](field.Value) || is[*ast.Comma3Expr](field.Value) {
			unbounded = true
		}
		r.expressions(&field.Key, &field.Value)
	}
	switch {
	case len(r.functions) == 1:
		r.chunk.layouts = append(r.chunk.layouts, layout)
		return guard(t.Line(), guardBuilt, t, at(t.Line(), &ast.NumberExpr{Value: strconv.Itoa(len(r.chunk.layouts))}))
	case unbounded:
		return guard(t.Line(), guardBuilt, t)
	}
	return t
}
