package refactor

import (
	"regexp"
	"slices"
	"strings"

	"omplens/analysis/edit"
	"omplens/outline/directive"
	"omplens/outline/source"
)

// A word is a name, a literal or an operator.
type word struct {
	text, key string // the key is in lower case in Fortran
	offset    int
	spaced    bool // it does not touch the word before
}

type words []word

const fortranWord = `|!.*|&)|'[^'\n]*'|"[^"\n]*"|\w+|=>|::|[<>=/]=|\S`

// The first group of each lexer is what is not code: comments, directives and continuation marks.
var lexers = map[directive.Syntax]*regexp.Regexp{
	directive.C: regexp.MustCompile(`(//.*|/\*(?s:.*?)\*/|#(?:.*\\\r?\n)*.*|\\)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'` +
		`|\w+|->|::|\+\+|--|<<=|>>=|[-+*/%&|^<>=!]=|\S`),
	directive.FreeForm:  regexp.MustCompile(`(#.*` + fortranWord),
	directive.FixedForm: regexp.MustCompile(`(\n[cC*#].*|\n     [^ 0\n]` + fortranWord),
}

func scan(text string, syntax directive.Syntax) words {
	var all words
	end := 0
	for _, m := range lexers[syntax].FindAllStringSubmatchIndex(text, -1) {
		if m[2] < 0 {
			all, end = append(all, word{text[m[0]:m[1]], foldName(syntax, text[m[0]:m[1]]), m[0], m[0] > end}), m[1]
		}
	}
	return all
}

func statementWords(f *edit.File, s *edit.Statement) words {
	all, start := scan(f.Source(s), f.Syntax), f.Offset(s.Range.Line, s.Range.Column)
	for i := range all {
		all[i].offset += start
	}
	return all
}

func foldName(syntax directive.Syntax, name string) string {
	if syntax == directive.C {
		return name
	}
	folded := []byte(name) // byte by byte, so that offsets stay
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

// indexWord returns the first offset at which text has a whole word, or -1.
func indexWord(text, name string) int {
	for at := 0; ; at++ {
		i := strings.Index(text[at:], name)
		if i < 0 {
			return -1
		}
		at += i
		if end := at + len(name); (at == 0 || !source.IsWordByte(text[at-1])) && (end == len(text) || !source.IsWordByte(text[end])) {
			return at
		}
	}
}

func (ws words) String() string {
	var text strings.Builder
	for i, w := range ws {
		if i > 0 && w.spaced {
			text.WriteByte(' ')
		}
		text.WriteString(w.text)
	}
	return text.String()
}

// key is the same for two spellings that differ only in blanks or Fortran's letter case.
func (ws words) key() string {
	var text strings.Builder
	for _, w := range ws {
		text.WriteString(w.key)
	}
	return text.String()
}

// is reports whether there is a word at i, and it is one of these.
func (ws words) is(i int, keys ...string) bool {
	return 0 <= i && i < len(ws) && slices.Contains(keys, ws[i].key)
}

func (ws words) has(keys ...string) bool {
	return slices.ContainsFunc(ws, func(w word) bool { return slices.Contains(keys, w.key) })
}

var identifier = regexp.MustCompile(`^[A-Za-z_]`)

func (ws words) isName(i int) bool { return 0 <= i && i < len(ws) && identifier.MatchString(ws[i].key) }

// isVariable reports whether the word at i is a name, and not a member's.
func (ws words) isVariable(i int, fortran bool) bool {
	return ws.isName(i) && !ws.is(i-1, ".", "->") && (!fortran || !ws.is(i-1, "%"))
}

// end returns the index of the first of some words from i on that is in no brackets, or else of the bracket that closes around i.
func (ws words) end(i int, keys ...string) int {
	for depth := 0; i < len(ws); i++ {
		switch {
		case depth == 0 && ws.is(i, keys...):
			return i
		case ws.is(i, "(", "[", "{"):
			depth++
		case ws.is(i, ")", "]", "}"):
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(ws)
}

// list splits what is in the brackets that open at i.
func (ws words) list(i int) []words {
	var parts []words
	for ws.is(i, "(", ",") {
		end := ws.end(i+1, ",")
		parts, i = append(parts, ws[i+1:end]), end
	}
	return parts
}

// isDesignator reports whether the words are a variable, with members and subscripts.
func (ws words) isDesignator(fortran bool) bool {
	i := 1
	for i < len(ws) {
		switch {
		case (ws.is(i, ".", "->") || fortran && ws.is(i, "%")) && ws.isName(i+1):
			i += 2
		case ws.is(i, "[") && !fortran:
			i = ws.end(i+1) + 1
		default:
			return false
		}
	}
	return ws.isName(0)
}

// between returns the words that start between two offsets.
func (ws words) between(start, end int) words {
	index := func(offset int) int {
		i, _ := slices.BinarySearchFunc(ws, offset, func(w word, offset int) int { return w.offset - offset })
		return i
	}
	return ws[index(start):index(end)]
}
