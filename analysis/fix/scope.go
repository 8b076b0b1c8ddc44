package fix

import (
	"regexp"
	"slices"
	"strings"

	"omplens/analysis/edit"
)

var (
	// variable matches a name, with what makes it a member or a qualified name.
	variable     = regexp.MustCompile(`(\.|->|%|::)?\s*\b[A-Za-z_]\w*`)
	word         = regexp.MustCompile(`\b[A-Za-z_]\w*`)
	cComment     = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(\\.|[^"\\\n])*"`)
	fComment     = regexp.MustCompile(`![^\n]*|&`)
	cDeclarator  = regexp.MustCompile(`^[\w\s:]*\w[\s*&]+(\w+[\s*&]+)*\w+$`)
	fDeclaration = regexp.MustCompile(`(?i)^(integer|real|double|complex|logical|character|type\s*\(|class\s*\()`)
	notAType     = regexp.MustCompile(`^(return|delete|goto|throw|else|using|co_\w+)\b`)
	templated    = regexp.MustCompile(`<[\w\s:,*]*>`)
)

// split cuts text at the separators that are in no brackets. Each piece keeps the one before it.
func split(text, separators string) []string {
	var pieces []string
	depth, start := 0, 0
	for i, c := range []byte(text) {
		switch {
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case depth == 0 && i > start && strings.IndexByte(separators, c) >= 0 && !strings.HasPrefix(text[i:], "->"):
			pieces, start = append(pieces, text[start:i]), i
		}
	}
	return append(pieces, text[start:])
}

// list returns the pieces of text between commas.
func list(text string) []string {
	pieces := split(text, ",")
	for i := range pieces {
		pieces[i] = strings.TrimSpace(strings.TrimPrefix(pieces[i], ","))
	}
	return pieces
}

// inside returns what is in the brackets that text starts with.
func inside(text string) string {
	depth := 0
	for i, c := range []byte(text) {
		if strings.IndexByte("([{", c) >= 0 {
			depth++
		} else if strings.IndexByte(")]}", c) >= 0 {
			if depth--; depth == 0 {
				return text[1:i]
			}
		}
	}
	return ""
}

// Bare returns the statement's text without comments.
func (p Place) Bare() string { return p.uncomment(p.Code()) }

func (p Place) uncomment(text string) string {
	if p.Fortran() {
		return fComment.ReplaceAllString(text, " ")
	}
	return cComment.ReplaceAllString(text, " ")
}

// header returns the statement's text up to its first child.
func (p Place) header() string {
	if len(p.Children) == 0 {
		return p.Bare()
	}
	return p.uncomment(p.Text[p.Start():p.With(p.Children[0]).Start()])
}

func (p Place) same(a, b string) bool { return a == b || p.Fortran() && strings.EqualFold(a, b) }

// Mentions counts the uses of a word in the statement.
func (p Place) Mentions(name string) int {
	return len(slices.DeleteFunc(word.FindAllString(p.Bare(), -1), func(w string) bool { return !p.same(w, name) }))
}

// rename replaces each variable of an expression, and reports whether all could be.
func (p Place) rename(text string, replace func(name string) (string, bool)) (string, bool) {
	all := true
	return variable.ReplaceAllStringFunc(text, func(match string) string {
		name := word.FindString(match)
		lead := strings.TrimSuffix(match, name)
		if mark := strings.TrimSpace(lead); mark != "" && (mark != "%" || p.Fortran()) {
			return match
		}
		replacement, ok := replace(name)
		all = all && ok
		return lead + replacement
	}), all
}

// Function returns the function or Fortran procedure around p. Outside any, as in a
// main program with no program statement, that is the whole file.
func (p Place) Function() Place {
	function := p.Root()
	for s := p.Statement; s != nil; s = s.Parent {
		switch {
		case s.Kind == edit.Procedure && !strings.HasPrefix(strings.ToLower(p.Source(s)[:min(7, len(p.Source(s)))]), "module "):
			return p.With(s)
		case s.Kind == edit.Simple && len(s.Children) > 0 && strings.Contains(p.With(s).header(), "("):
			function = s
		}
	}
	return p.With(function)
}

// signature returns a function's name and those of its parameters.
func (p Place) signature() (name string, parameters []string) {
	header := p.header()
	if p.Fortran() {
		header = header[max(0, strings.Index(strings.ToLower(header), "function ")):]
	}
	open := strings.Index(header, "(")
	if open < 0 {
		return "", nil
	}
	for _, parameter := range list(templated.ReplaceAllString(inside(header[open:]), " ")) {
		parameters = append(parameters, declarator(parameter))
	}
	return declarator(header[:open]), parameters
}

// declarator returns the name that a part of a declaration introduces.
func declarator(text string) string {
	if words := word.FindAllString(upTo(text, "=([{;"), -1); len(words) > 0 {
		return words[len(words)-1]
	}
	return ""
}

func upTo(text, ends string) string {
	if i := strings.IndexAny(text, ends); i >= 0 {
		text = text[:i]
	}
	return strings.TrimSpace(text)
}

// declares reports whether the statement, or a loop's header, declares a name.
func (p Place) declares(name string) bool {
	text := p.header()
	if !strings.Contains(strings.ToLower(text), strings.ToLower(name)) {
		return false
	}
	switch {
	case p.Fortran():
		if !fDeclaration.MatchString(text) {
			return false
		}
		if _, entities, found := strings.Cut(text, "::"); found {
			text = entities
		} else if pieces := split(text, " "); len(pieces) > 1 {
			text = strings.Join(pieces[1:], "")
		}
	case p.Kind == edit.Loop:
		_, text, _ = strings.Cut(text, "(")
		text = upTo(text, ";")
		fallthrough
	default:
		for range 2 {
			text = templated.ReplaceAllString(text, " ")
		}
		if notAType.MatchString(text) || !cDeclarator.MatchString(upTo(text, "=([{;,")) {
			return false
		}
	}
	return slices.ContainsFunc(list(text), func(part string) bool { return p.same(declarator(part), name) })
}

// declaration returns the statement of p's function that declares a name as it is
// just before p: the function itself for a parameter, and nil for what is not local.
func (p Place) declaration(name string) *edit.Statement {
	if !p.Found() {
		return nil
	}
	function := p.Function()
	for s := p.Statement; s != function.Statement; s = s.Parent {
		siblings := s.Parent.Children
		for _, earlier := range slices.Backward(siblings[:slices.Index(siblings, s)]) {
			if earlier.Kind == edit.Simple && p.With(earlier).declares(name) {
				return earlier
			}
		}
		if s.Parent.Kind == edit.Loop && p.With(s.Parent).declares(name) {
			return s.Parent
		}
	}
	if _, parameters := function.signature(); slices.ContainsFunc(parameters, func(q string) bool { return p.same(q, name) }) {
		return function.Statement
	}
	return nil
}

// Changes reports whether the statement assigns to a variable of an expression, or swaps it.
func (p Place) Changes(expression string) bool {
	code := p.Bare()
	_, steady := p.rename(expression, func(name string) (string, bool) {
		const assignment = `(?i)(^|[^\w.>%])NAME\s*([-+*/]?=[^=]|\+\+|--)|(\+\+|--)\s*NAME\b[^\[]|(swap|allocate|move_alloc)\w*\s*\([^)]*\bNAME\b`
		return name, !regexp.MustCompile(strings.ReplaceAll(assignment, "NAME", name)).MatchString(code)
	})
	return !steady
}

// Global returns the definition of a variable at the top of p's file, which may not be found.
func (p Place) Global(name string) Place {
	for _, s := range p.Root().Children {
		if at := p.With(s); s.Kind == edit.Simple && at.declares(name) && at.Mentions("extern") == 0 {
			return at
		}
	}
	return p.With(nil)
}

// later returns the statements that follow p in its block.
func (p Place) later() []*edit.Statement {
	return p.Parent.Children[slices.Index(p.Parent.Children, p.Statement)+1:]
}

// next returns the statement after p, from which its declarations can be seen. It may not be found.
func (p Place) next() Place {
	if later := p.later(); len(later) > 0 {
		return p.With(later[0])
	}
	return p.With(nil)
}

// isReassigned reports whether a variable that p declares is changed afterwards.
func (p Place) isReassigned(name string) bool {
	return slices.ContainsFunc(p.later(), func(s *edit.Statement) bool { return p.With(s).Changes(name) })
}

// EarlyReturns returns the return statements that are nested in those after p, up to one at which stop holds.
func (p Place) EarlyReturns(stop func(*edit.Statement) bool) (returns []*edit.Statement, stopped bool) {
	var walk func(statements []*edit.Statement, nested bool) bool
	walk = func(statements []*edit.Statement, nested bool) bool {
		for _, s := range statements {
			switch {
			case stop(s):
				return true
			case s.Kind == edit.Simple && nested && p.same(word.FindString(p.Source(s)), "return"):
				returns = append(returns, s)
			case s.Kind != edit.Simple && s.Kind != edit.Procedure: // the returns of a lambda are its own
				walk(s.Children, true)
			}
		}
		return false
	}
	stopped = walk(p.later(), false)
	return returns, stopped
}
