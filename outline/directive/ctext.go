package directive

import (
	"sort"
	"strings"

	"omplens/outline/source"
)

// cText is C or C++ text with its backslash continuations removed, as they are
// before the compiler looks for tokens or comments.
type cText struct {
	text    string
	splices []splice
}

// splice says that the text from offset at on stands shift bytes later in the file.
type splice struct{ at, shift int }

func newCText(file string) cText {
	var t cText
	var joined strings.Builder
	copied := 0
	for i := 0; ; {
		next := strings.IndexByte(file[i:], '\\')
		if next < 0 {
			break
		}
		backslash := i + next
		// Compilers allow blanks between the backslash and the line end.
		i = len(file) - len(strings.TrimLeft(file[backslash+1:], " \t"))
		if i == len(file) || !isLineEnd(file[i]) {
			continue
		}
		if hasPrefixAt(file, i, "\r\n") {
			i++
		}
		joined.Grow(len(file) - joined.Len())
		joined.WriteString(file[copied:backslash])
		copied = i + 1
		t.splices = append(t.splices, splice{joined.Len(), copied - joined.Len()})
	}
	t.text = file
	if copied > 0 {
		joined.WriteString(file[copied:])
		t.text = joined.String()
	}
	return t
}

// origin returns where the bytes from start to end, at least one, stand in the file.
func (t *cText) origin(start, end int) span {
	return span{t.offset(start), t.offset(end-1) + 1}
}

func (t *cText) offset(i int) int {
	n := sort.Search(len(t.splices), func(k int) bool { return t.splices[k].at > i })
	if n == 0 {
		return i
	}
	return i + t.splices[n-1].shift
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func (t *cText) lineEnd(i int) int {
	for i < len(t.text) && !isLineEnd(t.text[i]) {
		i++
	}
	return i
}

func (t *cText) isComment(i int) bool {
	return t.text[i] == '/' && (hasPrefixAt(t.text, i, "//") || hasPrefixAt(t.text, i, "/*"))
}

// next returns the end of the comment, literal, word or single byte at i.
func (t *cText) next(i int) int {
	switch c := t.text[i]; {
	case source.IsWordByte(c):
		return t.wordEnd(i)
	case c == '"' || c == '\'':
		return t.literalEnd(i)
	case !t.isComment(i):
		return i + 1
	case t.text[i+1] == '/':
		return t.lineEnd(i)
	default:
		return t.past(i+2, "*/")
	}
}

// past returns the offset after the next terminator, or the end of the text.
func (t *cText) past(i int, terminator string) int {
	if n := strings.Index(t.text[i:], terminator); n >= 0 {
		return i + n + len(terminator)
	}
	return len(t.text)
}

// wordEnd takes in a number's digit separators, and the raw string that a prefix opens.
func (t *cText) wordEnd(start int) int {
	end := skipWord(t.text, start)
	for isDigit(t.text[start]) && hasPrefixAt(t.text, end, "'") && skipWord(t.text, end+1) > end+1 {
		end = skipWord(t.text, end+1)
	}
	if t.text[end-1] != 'R' || !hasPrefixAt(t.text, end, `"`) {
		return end
	}
	switch t.text[start:end] {
	case "R", "LR", "uR", "UR", "u8R":
		const longestDelimiter = 16
		if delimiter, _, ok := strings.Cut(t.text[end+1:min(end+2+longestDelimiter, len(t.text))], "("); ok {
			return t.past(end+1, ")"+delimiter+`"`)
		}
	}
	return end
}

// literalEnd ends an unclosed literal with its line, as in "#error don't".
func (t *cText) literalEnd(i int) int {
	quote := t.text[i]
	for i++; i < len(t.text) && !isLineEnd(t.text[i]); i++ {
		if t.text[i] == quote {
			return i + 1
		}
		if t.text[i] == '\\' {
			i++
		}
	}
	return min(i, len(t.text))
}

// token returns the first token from i on that is not a blank or a comment. It
// is empty at the end of the text, and at the end of the line if oneLine is set.
func (t *cText) token(i int, oneLine bool) (string, span) {
	for i < len(t.text) && (!oneLine || !isLineEnd(t.text[i])) {
		end := t.next(i)
		if !isBlank(t.text[i]) && !t.isComment(i) {
			return t.text[i:end], span{i, end}
		}
		i = end
	}
	return "", span{i, i}
}
