package directive

import (
	"strings"

	"omplens/outline/source"
)

// Token is a word, a literal, one byte of punctuation or a whole directive.
type Token struct {
	Text       string
	Start, End int // offsets in the file
	Directive  *Directive
}

// Tokens splits a C or C++ file that has these directives. It leaves out
// comments and the preprocessor's other lines.
func Tokens(f *source.File, directives []*Directive) []Token {
	t := newCText(f.Text)
	var tokens []Token
	done := 0 // the file offset after the last directive
	for i := len(t.text) - len(strings.TrimPrefix(t.text, byteOrderMark)); i < len(t.text); {
		word, at := t.token(i, false)
		if i = at.end; word == "" {
			break
		}
		origin := t.origin(at.start, at.end)
		for rest := word; word == "#" && rest != ""; i = at.end {
			rest, at = t.token(i, true)
		}
		if len(directives) > 0 && f.Offset(directives[0].Range.Line, directives[0].Range.Column) <= origin.start {
			d := directives[0]
			done, directives = f.Offset(d.Range.EndLine, d.Range.EndColumn), directives[1:]
			tokens = append(tokens, Token{Start: origin.start, End: done, Directive: d})
		} else if word != "#" && origin.start >= done {
			tokens = append(tokens, Token{Text: word, Start: origin.start, End: origin.end})
		}
	}
	return tokens
}
