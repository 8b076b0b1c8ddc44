package suppress

import (
	"regexp"
	"strings"

	"omplens/outline/directive"
	"omplens/outline/source"
)

// A layout says where a file has comments and where it has code.
type layout struct {
	comments []comment
	code     []int // the lines with anything but blanks and comments, in order
}

// A comment is the bytes between its marks.
type comment struct{ start, end int }

const byteOrderMark = "\uFEFF"

func layOut(f *source.File, syntax directive.Syntax) *layout {
	l := &layout{}
	if syntax == directive.C {
		l.readC(f)
	} else {
		l.readFortran(f, syntax == directive.FixedForm)
	}
	return l
}

func (l *layout) addCode(line int) {
	if len(l.code) == 0 || l.code[len(l.code)-1] < line {
		l.code = append(l.code, line)
	}
}

func (l *layout) readC(f *source.File) {
	for i := len(f.Text) - len(strings.TrimPrefix(f.Text, byteOrderMark)); i < len(f.Text); {
		rest, n := f.Text[i:], 1
		switch {
		case strings.HasPrefix(rest, "//"):
			n = len(lineComment.FindString(rest))
			l.comments = append(l.comments, comment{i + 2, i + n})
		case strings.HasPrefix(rest, "/*"):
			body, after, _ := strings.Cut(rest[2:], "*/")
			n = len(rest) - len(after)
			l.comments = append(l.comments, comment{i + 2, i + 2 + len(strings.TrimRight(body, "*"))})
		case rest[0] > ' ':
			n = tokenLength(rest)
			l.addCode(f.Pos(i).Line)
			l.addCode(f.Pos(i + n - 1).Line)
		}
		i += n
	}
}

// A backslash continues a comment or a literal, and a literal that is not closed ends with its line.
var (
	lineComment = regexp.MustCompile(`^(?:\\(?:\r\n?|\n)|[^\r\n])*`)
	literal     = regexp.MustCompile(`^(?s:"(?:\\(?:\r\n|.)|[^"\r\n])*"?|'(?:\\(?:\r\n|.)|[^'\r\n])*'?)`)
	rawOpening  = regexp.MustCompile(`^(?:L|u8?|U)?R"([^\s()\\]{0,16})\(`)
)

// tokenLength measures the literal, word or single byte with which text starts.
func tokenLength(text string) int {
	if text[0] == '"' || text[0] == '\'' {
		return len(literal.FindString(text))
	}
	n, number := 0, '0' <= text[0] && text[0] <= '9'
	for n < len(text) && (source.IsWordByte(text[n]) || number && text[n] == '\'') {
		n++
	}
	if n > 0 && strings.HasPrefix(text[n-1:], `R"`) {
		if match := rawOpening.FindStringSubmatch(text); match != nil {
			_, after, _ := strings.Cut(text[len(match[0]):], ")"+match[1]+`"`)
			return len(text) - len(after)
		}
	}
	return max(n, 1)
}

// sentinel matches the start of a directive, or of a statement that only OpenMP compilers see.
var sentinel = regexp.MustCompile(`^.\$(?i:omp|[\s&\d])`)

func (l *layout) readFortran(f *source.File, fixed bool) {
	const markColumn = 6
	var quote byte // of the string that is open
	for n := 1; n <= f.Lines(); n++ {
		whole := f.Line(n)
		line := strings.TrimPrefix(whole, byteOrderMark)
		text, end := strings.TrimLeft(line, " \t"), f.Offset(n, 1)+len(whole)
		indent := len(line) - len(text)
		marked := fixed && text != "" && indent == markColumn-1 && !strings.Contains(line[:indent], "\t")
		switch {
		case text == "":
			continue
		case marked && text[0] != '0':
			text = text[1:]
		case text[0] != '!' && (!fixed || indent > 0 || !strings.ContainsAny(text[:1], "cC*")):
			if fixed {
				quote = 0
			}
		case sentinel.MatchString(text):
			text = text[1:]
		default:
			l.comments = append(l.comments, comment{end - len(text) + 1, end})
			continue
		}
		l.addCode(n)
		var remark string
		if remark, quote = trailingComment(text, quote); remark != "" {
			l.comments = append(l.comments, comment{end - len(remark) + 1, end})
		}
		if !fixed && !strings.HasSuffix(strings.TrimRight(text, " \t"), "&") {
			quote = 0
		}
	}
}

// trailingComment returns a line's comment with its mark, and the quote of a string that it leaves open.
func trailingComment(line string, quote byte) (string, byte) {
	for i := range len(line) {
		switch c := line[i]; {
		case quote == 0 && c == '!':
			return line[i:], 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		}
	}
	return "", quote
}
