package sandbox

import (
	"fmt"
	"regexp"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// textFunctions returns the string library's functions that need bounds.
func (s *State) textFunctions(stock *lua.LTable) map[string]lua.LGFunction {
	// checked runs a check, then gopher-lua's own function.
	checked := func(name string, check func(*lua.LState)) lua.LGFunction {
		original := stock.RawGetString(name).(*lua.LFunction).GFunction
		return func(L *lua.LState) int {
			check(L)
			results := original(L)
			if results > maxResults {
				L.RaiseError("string.%s cannot return more than %d values", name, maxResults)
			}
			if text, ok := L.Get(-results).(lua.LString); ok && results > 0 {
				s.reserve(L, len(text))
			}
			return results
		}
	}
	scan := func(L *lua.LState) { s.Charge(L, len(L.ToString(1))/bytesPerCharge) }
	find := func(L *lua.LState) {
		if scan(L); !L.ToBool(4) {
			s.chargePattern(L)
		}
	}
	return map[string]lua.LGFunction{
		"byte": checked("byte", scan), "char": checked("char", scan), "lower": checked("lower", scan),
		"upper": checked("upper", scan), "reverse": checked("reverse", scan),
		"find": checked("find", find), "match": checked("match", s.chargePattern), "gsub": checked("gsub", s.boundSubstitution),
		"gmatch": s.gmatch(stock.RawGetString("gmatch").(*lua.LFunction)),
		"rep":    s.rep, "format": s.format,
	}
}

func (s *State) rep(L *lua.LState) int {
	text := L.CheckString(1)
	times := min(max(L.CheckInt(2), 0), s.options.MaxText+1)
	s.reserve(L, len(text)*times)
	return push(L, lua.LString(strings.Repeat(text, times)))
}

// patternItem matches what a repetition can follow in a Lua pattern, and then the repetition if there is one.
var patternItem = regexp.MustCompile(`(?s)(%b..|%.|\[\^?\]?(?:%.|[^\]%])*\]|.)([*+?-]?)`)

// stepsPerCharge is the steps of the pattern matcher for one instruction, at worst. Most matches take far fewer.
const stepsPerCharge = 8

// chargePattern pays for the worst that backtracking can do, as a match cannot be stopped once it has begun. With r repetitions,
// the starting point among them, there are C(n+r, r) ways to share out n characters.
func (s *State) chargePattern(L *lua.LState) {
	subject, pattern := L.CheckString(1), L.CheckString(2)
	s.Charge(L, 10*len(pattern))
	steps, repetitions := 1+float64(len(pattern))/stepsPerCharge, 0.0
	repeat := func() {
		repetitions++
		steps *= (float64(len(subject)) + repetitions) / repetitions
	}
	repeat()
	for _, item := range patternItem.FindAllStringSubmatch(pattern, -1) {
		switch scans := len(item[1]) > 1 && item[1][0] == '%' && strings.Contains("b123456789", item[1][1:2]); {
		case item[2] == "?":
			steps *= 2
		case item[2] != "" || scans:
			repeat()
		}
	}
	if steps/stepsPerCharge > float64(s.options.Budget) {
		L.RaiseError("the pattern %q could take too long on %d characters; use fewer repetitions or a shorter text", clip(pattern, 40), len(subject))
	}
	s.Charge(L, int(steps/stepsPerCharge))
}

// boundSubstitution pays for gsub, which copies the whole result once for each match.
func (s *State) boundSubstitution(L *lua.LState) {
	s.chargePattern(L)
	length := len(L.CheckString(1)) + 1
	replacement := L.Get(3)
	if text, ok := replacement.(lua.LString); ok {
		longest := length * (1 + len(text))
		s.Charge(L, longest/bytesPerCharge+longest*length/1024)
		return
	}
	L.CheckTypes(3, lua.LTTable, lua.LTFunction)
	added := 0
	L.Replace(3, L.NewFunction(func(L *lua.LState) int {
		if table, ok := replacement.(*lua.LTable); ok {
			L.Push(table.RawGet(L.Get(1)))
		} else {
			L.Insert(replacement, 1)
			L.Call(L.GetTop()-1, 1)
		}
		added += len(L.ToString(-1))
		s.reserve(L, max(added, length-1))
		return 1
	}))
}

func (s *State) gmatch(original *lua.LFunction) lua.LGFunction {
	return func(L *lua.LState) int {
		s.chargePattern(L)
		s.Charge(L, len(L.CheckString(1)))
		push(L, original, L.Get(1), L.Get(2))
		L.Call(2, 2)
		next, matches := L.Get(-2), L.Get(-1)
		return push(L, s.perishable(L, func(L *lua.LState) int {
			L.SetTop(0)
			push(L, next, matches)
			L.Call(1, lua.MultRet)
			return L.GetTop()
		}), lua.LNil, lua.LNil)
	}
}

var directive = regexp.MustCompile(`(?s)%([-+ #0]{0,5}\d{0,2}(?:\.\d{0,2})?)(.?)`)

// format admits only Lua's directives. gopher-lua passes them all to fmt, where some show addresses and widths have no limit.
func (s *State) format(L *lua.LState) int {
	layout := L.CheckString(1)
	s.Charge(L, len(layout)/4)
	arg, length := 1, 0
	result := directive.ReplaceAllStringFunc(layout, func(found string) string {
		if found == "%%" {
			return "%"
		}
		arg++
		var value any
		switch verb := found[len(found)-1]; verb {
		case 'd', 'i', 'c', 'o', 'x', 'X':
			value, found = L.CheckInt64(arg), strings.Replace(found, "i", "d", 1)
		case 'e', 'E', 'f', 'g', 'G':
			value = float64(L.CheckNumber(arg))
			if (verb == 'g' || verb == 'G') && !strings.Contains(found, ".") {
				found = found[:len(found)-1] + ".6" + string(verb) // as in C
			}
		case 's', 'q':
			value = Text(L.CheckAny(arg))
		default:
			L.RaiseError("%q is not a format; widths have at most two digits", found)
		}
		part := fmt.Sprintf(found, value)
		length += len(part)
		s.reserve(L, length)
		return part
	})
	s.reserve(L, len(result))
	return push(L, lua.LString(result))
}
