package refactor

import (
	"slices"
	"strings"

	"omplens/analysis/edit"
)

// mostWords limits a spelling, which would otherwise grow with each substitution.
const mostWords = 64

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
