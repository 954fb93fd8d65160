package behavior

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// signature writes how a function is called, such as unit:move_to(to, [speed]).
func (f *Function) signature(class *Class) string {
	name := f.Name
	switch receiver := strings.ToLower(strings.TrimPrefix(class.Name, "Own")); {
	case f.Field:
		return receiver + "." + name
	case class.Object:
		name = receiver + ":" + name
	case class.Name != "":
		name = class.Name + "." + name
	}
	params := make([]string, len(f.Params))
	for i, p := range f.Params {
		if params[i] = p.Name; !p.Required() {
			params[i] = "[" + p.Name + "]"
		}
	}
	return name + "(" + strings.Join(params, ", ") + ")"
}

// row writes one row of a Markdown table.
func row(page *strings.Builder, cells ...string) {
	for _, cell := range cells {
		page.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	page.WriteString("|\n")
}

func header(page *strings.Builder, cells ...string) {
	row(page, cells...)
	page.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

// describe says what a parameter takes and means.
func (p *Param) describe() string {
	text := strings.TrimSuffix(p.Takes()+"; "+p.Doc, "; ")
	if p.Default.Given() {
		text += "; by default " + p.Default.String()
	}
	return text
}

// Reference returns Markdown sections that describe some classes.
func Reference(api []Class) string {
	var page strings.Builder
	for i := range api {
		class := &api[i]
		title, doc := class.Name, class.Doc
		if title == "" {
			title, doc, _ = strings.Cut(doc, ".") // global functions go under their description's first words
		}
		if class.Extends != "" {
			doc += " It also has all that a [" + class.Extends + "](#" + strings.ToLower(class.Extends) + ") has."
		}
		page.WriteString(strings.TrimSpace(fmt.Sprintf("## %s\n\n%s", title, strings.TrimSpace(doc))) + "\n\n")
		header(&page, "Use", "Gives", "Meaning")
		for _, f := range class.Functions {
			meaning := f.Doc
			for _, p := range f.Params {
				meaning += "<br>" + code(p.Name) + ": " + p.describe()
			}
			row(&page, code(f.signature(class)), code(f.Returns), meaning)
		}
		page.WriteString("\n")
	}
	return page.String()
}

var shapes = []*shape{&doctrineShape, &stateShape, &reactionShape, &ruleShape, &afterShape, &eventShape}

// DoctrineReference returns the reference page for doctrine and plans.
func DoctrineReference() string {
	var page strings.Builder
	page.WriteString(`# Lua reference

<!-- Generated from the description of the API: go test ./behavior -run TestGenerated -update -->

Everything that a doctrine can declare and call. [Doctrine](doctrine.md) is the guide.

Arguments go in order, or by name in a last table: ` + "`unit:move_to(p, { speed = \"20km/h\" })`" + `. Those in brackets may be left out.
A quantity is text with its unit, or a number of metres, metres a second, seconds or degrees.

## Declarations

`)
	for _, s := range shapes {
		fmt.Fprintf(&page, "### %s\n\n%s", s.name, s.doc)
		if s.extends != nil {
			fmt.Fprintf(&page, " It also has the keys of a %s.", s.extends.name)
		}
		page.WriteString("\n\n")
		header(&page, "Key", "Type", "Meaning")
		for _, k := range s.keys {
			row(&page, code(k.name), code(k.luaType), k.doc)
		}
		page.WriteString("\n")
	}
	page.WriteString("## Events\n\nAny other name in `on` or `trigger` is a signal.\n\n")
	header(&page, "Event", "Meaning")
	for _, e := range builtinEvents {
		row(&page, code(e.name), e.doc)
	}
	page.WriteString("\n" + Reference(doctrineAPI) + "## Plans\n\nA step takes the arguments of the method beside it. A lone value is the first.\n\n")
	header(&page, "Step", "Method")
	for _, action := range stepKeys {
		if f := method(action); f != nil {
			row(&page, code(action), code(f.signature(&Class{Name: "Unit", Object: true})))
		}
	}
	page.WriteString("\n")
	header(&page, "Condition", "Takes", "Holds when")
	for _, p := range conditionParams {
		row(&page, code(p.Name), p.Takes(), p.Doc)
	}
	return page.String()
}

func luaType(t Type, p *Param) string {
	switch {
	case t == BooleanType:
		return "boolean"
	case t == NumberType, t == CountType:
		return "number"
	case t >= ShareType && t <= AngleType:
		return "number|string"
	case t == TextType:
		return "string"
	case t == ChoiceType:
		words := make([]string, len(p.Choices))
		for i, word := range p.Choices {
			words[i] = strconv.Quote(word)
		}
		return strings.Join(words, "|")
	case t == UnitType:
		return "Unit|string"
	case t == ContactType:
		return "Contact"
	case t == PointType:
		return "Where"
	case t >= LineType && t <= TargetType:
		return "Where|Where[]"
	case t == ListType:
		return fmt.Sprintf("%[1]s|(%[1]s)[]", luaType(p.Of, p))
	}
	return "any"
}

func (p *Param) annotation(tag, others string, optional bool) string {
	name := p.Name
	if optional {
		name += "?"
	}
	return fmt.Sprintf("---@%s %s %s%s # %s\n", tag, name, cmp.Or(p.Annotation, luaType(p.Type, p)), others, p.describe())
}

// Annotations returns LuaLS definitions of some classes, to go in a file beside that of DoctrineAnnotations.
func Annotations(api []Class) string {
	var text strings.Builder
	text.WriteString("---@meta\n-- Generated from the description of the API.\n")
	for i := range api {
		class := &api[i]
		prefix := ""
		switch {
		case class.Object:
			fmt.Fprintf(&text, "\n--- %s\n---@class %s\n", class.Doc, strings.TrimSuffix(class.Name+": "+class.Extends, ": "))
			for _, f := range class.Functions {
				if f.Field {
					fmt.Fprintf(&text, "---@field %s %s # %s\n", f.Name, f.Returns, f.Doc)
				}
			}
			if class.Name == "Place" {
				text.WriteString(placeOperators)
			}
			prefix = class.Name + ":"
			fmt.Fprintf(&text, "local %s = {}\n", class.Name)
		case class.Name != "":
			prefix = class.Name + "."
			fmt.Fprintf(&text, "\n--- %s\n%s = {}\n", class.Doc, class.Name)
		}
		for _, f := range class.Functions {
			if !f.Field {
				f.annotate(&text, prefix)
			}
		}
	}
	return text.String()
}

const placeOperators = `---@operator add(Place): Place
---@operator sub(Place): Place
---@operator mul(number): Place
---@operator div(number): Place
---@operator unm: Place
---@operator len: integer
`

func (f *Function) annotate(text *strings.Builder, prefix string) {
	// Where names help, any argument may be the table that gives the rest by name.
	named := ""
	if slices.ContainsFunc(f.Params, func(p Param) bool { return !p.Required() && p.Type != AnyType }) {
		class := strings.ReplaceAll(prefix, ":", ".") + f.Name + ".arguments"
		fmt.Fprintf(text, "\n---@class (exact) %s\n", class)
		for _, p := range f.Params {
			text.WriteString(p.annotation("field", "", true))
		}
		named = "|" + class
	}
	fmt.Fprintf(text, "\n--- %s\n", f.Doc)
	for _, p := range f.Params {
		text.WriteString(p.annotation("param", named, !p.Required()))
	}
	if f.Returns != "" {
		fmt.Fprintf(text, "---@return %s\n", f.Returns)
	}
	fmt.Fprintf(text, "function %s%s(%s) end\n", prefix, f.Name, strings.Join(signature(f.Params).names(), ", "))
}

// DoctrineAnnotations returns the LuaLS definitions for doctrine.
func DoctrineAnnotations() string {
	var text strings.Builder
	text.WriteString(Annotations(doctrineAPI) + "\n---@alias Where Place|Unit|Contact|string\n")
	text.WriteString("\n--- What the library's doctrines share; see drills.lua.\n---@type Drills\ndrills = nil\n")
	for _, s := range shapes {
		name := s.name
		if s.extends != nil {
			name += ": " + s.extends.name
		}
		fmt.Fprintf(&text, "\n--- %s\n---@class (exact) %s\n", s.doc, name)
		for _, k := range s.keys {
			fmt.Fprintf(&text, "---@field %s %s # %s\n", k.name, k.luaType, k.doc)
		}
	}
	return text.String()
}
