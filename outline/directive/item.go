package directive

import (
	"strings"

	"omplens/outline/source"
)

func (p *parser) item(s span) Item {
	bracket := byte('(')
	if p.syntax == C {
		bracket = '['
	}
	name := span{s.start, s.start}
	var trailing []span
	for i := s.start; i < s.end; i = skipBlanks(p.text[:s.end], i) {
		if p.text[i] == bracket && i > s.start {
			var inside span
			inside, i = p.group(i, s.end)
			trailing = append(trailing, inside)
		} else {
			i = p.step(i, s.end)
			name.end, trailing = i, trailing[:0]
		}
	}

	it := Item{Text: p.cut(s), Name: p.squeeze(p.cut(name)), Range: p.place(s)}
	it.Base = base(it.Name)
	for _, inside := range trailing {
		dimensions := []span{p.trim(inside)}
		if p.syntax != C {
			dimensions = p.split(inside)
		}
		for _, dimension := range dimensions {
			it.Subscripts = append(it.Subscripts, p.subscript(dimension))
		}
	}
	return it
}

func (p *parser) subscript(s span) Subscript {
	sub := Subscript{Range: p.place(s), Section: p.colon(s) >= 0}
	for _, part := range []*Word{&sub.Lower, &sub.Extent, &sub.Stride} {
		end := p.colon(s)
		if end < 0 {
			end = s.end
		}
		*part = p.word(p.trim(span{s.start, end}))
		s.start = min(end+1, s.end)
	}
	return sub
}

// squeeze drops blanks, but for one between two words of C.
func (p *parser) squeeze(text string) string {
	pieces := strings.Fields(text)
	for i := 1; i < len(pieces); i++ {
		before := pieces[i-1]
		if p.syntax == C && source.IsWordByte(before[len(before)-1]) && source.IsWordByte(pieces[i][0]) {
			pieces[i] = " " + pieces[i]
		}
	}
	return strings.Join(pieces, "")
}

// base returns the variable that a squeezed name starts from: its first
// identifier outside a qualifier, a template's name and arguments, and a cast.
func base(name string) string {
	angles := 0
	for i := 0; i < len(name); {
		end := skipWord(name, i)
		switch {
		case end > i:
			if angles == 0 && !hasPrefixAt(name, end, "::") && !hasPrefixAt(name, end, "<") {
				return name[i:end]
			}
		case name[i] == '<':
			angles++
		case name[i] == '>':
			angles--
		case name[i] == '(' && angles == 0:
			end = castEnd(name, i)
		}
		i = max(end, i+1)
	}
	return ""
}

// castEnd returns the end of the cast or array shape that opens at i, or i if
// the parenthesis opens something else.
func castEnd(name string, i int) int {
	end := i + 1 + strings.IndexAny(name[i+1:], "()")
	if name[end] == ')' && end+1 < len(name) && (source.IsWordByte(name[end+1]) || name[end+1] == '(') {
		return end + 1
	}
	return i
}
