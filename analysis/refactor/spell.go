package refactor

import (
	"slices"
	"strings"

	"omplens/analysis/edit"
	"omplens/analysis/effect"
	"omplens/outline/source"
)

// mostWords limits a spelling, which would otherwise grow with each substitution.
const mostWords = 64

// A scope is the text of a frame's function.
type scope struct {
	*frame
	file      *edit.File
	statement *edit.Statement
	words     words
	name      string
}

// A speller writes what a callee calls something in the names that are valid before the region.
type speller struct {
	Request
	region region
	files  map[string]*edit.File
	scopes map[*frame]*scope
}

func (s *speller) open(path string) *edit.File {
	if s.IsFile(path) {
		return s.region.file
	}
	if _, tried := s.files[path]; !tried {
		if text := s.Read(path); text != nil {
			s.files[path] = edit.Open(text)
		}
	}
	return s.files[path]
}

// scope returns nil if the function's text cannot be found.
func (s *speller) scope(f *frame) *scope {
	if found, tried := s.scopes[f]; tried {
		return found
	}
	s.scopes[f] = nil
	at := f.unit.Pos(f.Pos)
	file := s.open(at.File)
	if file == nil {
		return nil
	}
	statement := file.Statement(at)
	if file.Fortran() {
		if f.caller == nil {
			statement = s.region.statements[0]
		}
		statement = statement.Enclosing(edit.Procedure)
	}
	if statement != nil {
		name, _, _ := strings.Cut(f.Name, "<")
		s.scopes[f] = &scope{f, file, statement, statementWords(file, statement), foldName(file.Syntax, name[strings.LastIndexByte(name, ':')+1:])}
	}
	return s.scopes[f]
}

// item returns a use's name and its whole spelling, or nothing.
func (s *speller) item(u *use) (name, text words) {
	in := s.scope(u.frame)
	if in == nil {
		return nil, nil
	}
	fortran := in.file.Fortran()
	at := in.file.Offset(u.Range.Line, u.Range.Column)
	own := scan(u.Name, in.file.Syntax)
	if !own.isDesignator(fortran) {
		return nil, nil
	}
	name = s.expression(in, own, at)
	if fortran {
		// A section's bounds depend on each procedure's declaration, so the whole array stands for it.
		if !name.isDesignator(true) || s.root(in).isAssumedSize(name[0].key) {
			return nil, nil
		}
		return name, name
	}
	text = s.expression(in, scan(u.Spelling, in.file.Syntax), at)
	if name.is(0, "&") && name[1:].isDesignator(false) && strings.HasSuffix(text.key(), ":1]") {
		return name[1:], name[1:]
	}
	if !name.isDesignator(false) || text == nil {
		return nil, nil
	}
	return name, text
}

func (s *speller) root(in *scope) *scope {
	f := in.frame
	for f.caller != nil {
		f = f.caller
	}
	return s.scope(f)
}

// expression translates words that stand at an offset of a function. It returns nil if it cannot.
func (s *speller) expression(in *scope, ws words, at int) words {
	fortran := in.file.Fortran()
	var out words
	for i := 0; i < len(ws); i++ {
		if len(out) > mostWords || ws.is(i, assignments...) || ws.is(i, "::", "{", "?") ||
			ws.isName(i) && ws.is(i+1, "(") && !ws.is(i, "sizeof", "size") {
			return nil
		}
		if !ws.isVariable(i, fortran) || !fortran && ws.is(i, typeWords...) {
			out = append(out, ws[i])
			continue
		}
		meant := slices.Clone(s.variable(in, ws[i], at))
		if len(meant) == 0 {
			return nil
		}
		spaced, member := ws[i].spaced, false
		switch alone := (i == 0 || ws.is(i-1, "[", ":")) && (i+1 == len(ws) || ws.is(i+1, "]", ":")); {
		case meant.is(0, "&") && ws.is(i+1, "->") && meant[1:].isDesignator(false):
			meant, member = meant[1:], true
		case !alone && len(meant) > 1 && !meant.isDesignator(fortran):
			meant[0].spaced = false
			meant = slices.Concat(words{{text: "(", key: "("}}, meant, words{{text: ")", key: ")"}})
		}
		meant[0].spaced = spaced
		if out = append(out, meant...); member {
			out, i = append(out, word{text: ".", key: "."}), i+1
		}
	}
	return out
}

var (
	assignments = strings.Fields("= += -= *= /= %= &= |= ^= <<= >>= ++ --")
	typeWords   = strings.Fields("sizeof size_t int long unsigned char float double")
)

func (s *speller) variable(in *scope, name word, at int) words {
	text := in.words
	if in.caller == nil {
		text = text.between(s.region.offsets())
	}
	if !in.file.Fortran() {
		switch set := text.setting(name.key); {
		case len(set) == 1 && text.declares(set[0]) && text.is(set[0]+1, "=") && text[set[0]].offset < at:
			// It must be in scope here, and not a parameter's default.
			declared := text[set[0]].offset
			if statement := in.file.Statement(in.file.Pos(declared)); statement == in.statement || !statement.Parent.Holds(in.file.Statement(in.file.Pos(at))) {
				return nil
			}
			return s.expression(in, text[set[0]+2:text.end(set[0]+2, ",", ";")], declared)
		case len(set) > 0 || in.caller == nil && text.declaresName(name.key):
			return nil
		}
	} else if text.associates(name.key) {
		return nil
	}
	if in.caller == nil {
		return words{name}
	}
	caller := s.scope(in.caller)
	if caller == nil {
		return nil
	}
	arguments, offset, found := caller.arguments(in)
	if !found {
		return nil
	}
	if i := slices.Index(in.parameters(), name.key); i >= 0 {
		for j, argument := range arguments {
			if keyword := in.file.Fortran() && argument.is(1, "="); keyword && argument.is(0, name.key) {
				return s.expression(caller, argument[2:], offset)
			} else if !keyword && j == i {
				return s.expression(caller, argument, offset)
			}
		}
		return nil
	}
	if in.shares(caller, name.key) {
		return s.variable(caller, name, offset)
	}
	return nil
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
