package directive

import "omplens/outline/source"

// group returns the inside and the end of the brackets that open at an offset.
// Brackets that are not closed before limit end with their last token.
func (p *parser) group(open, limit int) (inside span, end int) {
	depth := 0
	for i := open; i < limit; i++ {
		switch p.text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return span{open + 1, i}, i + 1
			}
		case '"', '\'':
			i = p.literalEnd(i, limit) - 1
		}
	}
	end = p.trim(span{open, limit}).end
	return span{open + 1, end}, end
}

// literalEnd returns the end of the string or character literal that opens at i.
func (p *parser) literalEnd(i, limit int) int {
	quote := p.text[i]
	if p.syntax == C && quote == '\'' && p.endsNumber(i) {
		return i + 1 // a digit separator
	}
	for i++; i < limit; i++ {
		if p.text[i] == quote {
			return i + 1
		}
		if p.text[i] == '\\' && p.syntax == C {
			i++
		}
	}
	return limit
}

// endsNumber reports whether the word just before i starts with a digit.
func (p *parser) endsNumber(i int) bool {
	start := i
	for start > 0 && source.IsWordByte(p.text[start-1]) {
		start--
	}
	return start < i && isDigit(p.text[start])
}

// step returns the offset after the byte, literal or bracketed group at i.
func (p *parser) step(i, limit int) int {
	switch p.text[i] {
	case '(', '[', '{':
		_, end := p.group(i, limit)
		return end
	case '"', '\'':
		return p.literalEnd(i, limit)
	}
	return i + 1
}

// colon returns the offset of the first colon of s that is outside brackets and
// belongs to neither ?: nor a qualified name, or -1.
func (p *parser) colon(s span) int {
	questions := 0
	for i := s.start; i < s.end; i = p.step(i, s.end) {
		switch {
		case p.text[i] == '?':
			questions++
		case p.text[i] != ':':
		case p.isScope(i):
			i++
		case questions > 0:
			questions--
		default:
			return i
		}
	}
	return -1
}

// isScope tells the :: of ns::x from the two colons of a[0::2].
func (p *parser) isScope(i int) bool {
	if p.syntax != C || !hasPrefixAt(p.text, i, "::") || p.endsNumber(i) {
		return false
	}
	next := skipBlanks(p.text, i+2)
	return skipWord(p.text, next) > next && !isDigit(p.text[next])
}

// split cuts s at the commas outside brackets, and trims the pieces. Outside
// brackets a list holds no comparison, so < opens template arguments.
func (p *parser) split(s span) []span {
	var pieces []span
	start, angles := s.start, 0
	for i := s.start; i < s.end; i = p.step(i, s.end) {
		switch c := p.text[i]; {
		case c == '<' && p.syntax == C:
			angles++
		case c == '>' && angles > 0:
			angles--
		case c == ',' && angles == 0:
			pieces = append(pieces, p.trim(span{start, i}))
			start = i + 1
		}
	}
	return append(pieces, p.trim(span{start, s.end}))
}
