package refactor

import (
	"slices"
	"strings"

	"omplens/analysis/edit"
	"omplens/analysis/effect"
	"omplens/outline/source"
)

// A scope is the text of a frame's function.
type scope struct {
	*frame
	file      *edit.File
	statement *edit.Statement
	words     words
	name      string
}

// setting returns where C code gives a variable a value, or hands it to what looks like a macro.
func (ws words) setting(name string) []int {
	var found []int
	macroEnd := -1
	for i, w := range ws {
		if ws.isName(i) && ws.is(i+1, "(") && w.key == strings.ToUpper(w.key) {
			macroEnd = max(macroEnd, ws.end(i+2))
		}
		if w.key != name || !ws.isVariable(i, false) || ws.is(i+1, "[", "->") || ws.is(i-1, "*") && ws.is(i-2, ";", "{", "}") && ws.is(i+1, "=") {
			continue
		}
		if ws.is(i+1, assignments...) || ws.is(i-1, "++", "--") || i < macroEnd && ws.is(i+1, ",", ")") {
			found = append(found, i)
		}
	}
	return found
}

// declares reports whether the name at i is being declared, in C.
func (ws words) declares(i int) bool {
	start := i
	for depth := 0; start > 0 && (depth > 0 || !ws.is(start-1, ";", "{", "}", "(", "[")); start-- {
		if ws.is(start-1, ")", "]") {
			depth++
		} else if ws.is(start-1, "(", "[") {
			depth--
		}
	}
	before := i - 1
	for ws.is(before, "*", "&") {
		before--
	}
	isType := ws.isName(start) && start < i && !ws.is(start, "return", "else", "do", "case", "delete") && (ws.isName(start+1) || ws.is(start+1, "*", "&", "::", "<"))
	if !isType || ws.is(before, ",") {
		return isType
	}
	return !ws[start:i].has(assignments...) && (before == i-1 || ws.is(i+1, "=", ";", "{", ",") || ws.is(start, typeWords...) || ws.is(start, "const")) &&
		(ws.isName(before) || ws.is(before, ">"))
}

func (ws words) declaresName(name string) bool {
	for i, w := range ws {
		if w.key == name && ws.declares(i) {
			return true
		}
	}
	return false
}

// associates reports whether Fortran code makes a name stand for something else.
func (ws words) associates(name string) bool {
	for i, w := range ws {
		if w.key == name && ws.is(i+1, "=>") {
			return true
		}
	}
	return false
}

func (in *scope) parameters() []string {
	i := slices.IndexFunc(in.words, func(w word) bool { return w.key == in.name })
	var names []string
	for _, parameter := range in.words.list(i + 1) {
		last := parameter.end(0, "=", "[") - 1
		if names = append(names, ""); i >= 0 && parameter.isName(last) {
			names[len(names)-1] = parameter[last].key
		}
	}
	return names
}

// callOf returns the index of a callee's name in its call, or -1 if a macro or another name hides it.
func (in *scope) callOf(callee *scope) int {
	at := in.unit.Pos(callee.call.Pos)
	if at.File != in.unit.Files[in.Pos.File] {
		return -1
	}
	start, end := in.file.Offset(at.Line, at.Column), len(in.file.Text)
	if in.file.Fortran() {
		statement := in.file.Statement(source.Pos{Line: at.Line})
		if statement == nil || statement.Kind != edit.Simple {
			return -1
		}
		start, end = in.file.Offset(statement.Range.Line, 1), in.file.Offset(statement.Range.EndLine, statement.Range.EndColumn)
	}
	found := -1
	for i := len(in.words.between(0, start)); i < len(in.words) && in.words[i].offset < end; i++ {
		switch named := in.words.is(i, callee.name); {
		case named && found >= 0:
			return -1
		case named:
			found = i
		}
		if !in.file.Fortran() && !in.words.is(i, "::") && !in.words.is(i+1, "::") {
			break
		}
	}
	return found
}

// arguments returns those of a call, and its offset.
func (in *scope) arguments(callee *scope) (arguments []words, offset int, found bool) {
	i := in.callOf(callee)
	if i < 0 || in.file.Fortran() != callee.file.Fortran() || in.file.Fortran() && in.words.is(i-1, "%") {
		return nil, 0, false
	}
	return in.words.list(i + 1), in.words[i].offset, true
}

// shares reports whether a name that is no parameter means the same in a function's caller.
func (in *scope) shares(caller *scope, name string) bool {
	if in.file.Fortran() {
		sibling := in.statement.Parent == caller.statement.Parent && in.statement.Parent.Kind == edit.Procedure
		return len(in.declarations(name)) == 0 && (caller.statement.Holds(in.statement) || sibling && len(caller.declarations(name)) == 0)
	}
	if in.words.declaresName(name) || caller.words.declaresName(name) || slices.Contains(caller.parameters(), name) ||
		caller.words.is(caller.callOf(in)-1, ".", "->") {
		return false
	}
	if in.file == caller.file {
		return in.Pos.Line < caller.Pos.Line || caller.words.has(name)
	}
	exported := func(g *effect.Global) bool { return g.Name == name && !g.Local }
	return slices.ContainsFunc(in.unit.Globals, exported) && slices.ContainsFunc(caller.unit.Globals, exported)
}

// declarations returns the statements that declare a name in a Fortran procedure.
func (in *scope) declarations(name string) []words {
	var found []words
	for _, s := range in.statement.Children {
		if s.Kind == edit.Simple {
			if ws := statementWords(in.file, s); ws.is(0, declaring...) && ws.has(name) {
				found = append(found, ws)
			}
		}
	}
	return found
}

var declaring = strings.Fields("real integer double doubleprecision complex logical character type class dimension common use")

func (in *scope) isAssumedSize(name string) bool {
	return in == nil || slices.ContainsFunc(in.declarations(name), func(ws words) bool { return strings.Contains(ws.key(), "*)") })
}
