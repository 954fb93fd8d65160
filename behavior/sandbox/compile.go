package sandbox

import (
	"errors"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/opfor/opfor/cgf/problem"
)

// MaxSource is the longest script, in bytes.
const MaxSource = 256 << 10

// Chunk is a compiled script. It never changes, and any number of states may load it.
type Chunk struct {
	File string
	// Faults are what will be an error if the script comes to it, such as a misspelt global.
	Faults problem.List

	proto   *lua.FunctionProto
	layouts []Layout
}

// Layout tells where a table was written.
type Layout struct {
	Line int
	Keys map[string]int // the line of each named field
}

// Compile prepares a script for states like this one. It shows each expression, as written, to inspect, which may be nil.
// Its error is a problem.List.
func (s *State) Compile(file, source string, inspect func(ast.Expr)) (*Chunk, error) {
	if len(source) > MaxSource {
		return nil, problem.List{{File: file, Message: "the script is longer than 256 KiB; split it into several doctrines"}}
	}
	source = strings.TrimPrefix(source, "\ufeff")
	block, err := parse.Parse(strings.NewReader(source), file)
	if err != nil {
		return nil, problem.List{syntaxProblem(file, source, err)}
	}
	r := rewriter{chunk: &Chunk{File: file}, state: s, inspect: inspect}
	main := &ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: block}
	r.function(main)
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	if r.chunk.proto, err = lua.Compile(main.Stmts, file); err != nil {
		return nil, problem.List{syntaxProblem(file, source, err)}
	}
	return r.chunk, nil
}

func syntaxProblem(file, source string, err error) problem.Problem {
	p := problem.Problem{File: file, Message: err.Error()}
	if e, ok := errors.AsType[*lua.CompileError](err); ok {
		p.Line, p.Message = e.Line, e.Message
	}
	if e, ok := errors.AsType[*parse.Error](err); ok {
		p.Line, p.Message = e.Pos.Line, e.Message+" near '"+clip(e.Token, 40)+"'"
		if e.Token == "!" {
			p.Message += `; in Lua, write "~=" for "!=", and "not" for "!"`
		}
		if e.Pos.Line == parse.EOF {
			p.Line = strings.Count(strings.TrimRight(source, "\r\n"), "\n") + 1
			p.Message = e.Message + " at the end of the script; is an 'end', a bracket or a quote missing?"
		}
	}
	return p
}

func clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.ToValidUTF8(text[:length], "") + "..."
}
