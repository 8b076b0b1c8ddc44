package source

import (
	"sort"
	"strings"
)

// File is the immutable text of one file, byte for byte as the compiler read it.
type File struct {
	Path  string
	Text  string
	lines []int // the offset at which each line starts
}

// Reader returns the file at an absolute path, or nil if it cannot be read.
type Reader func(path string) *File

// NewFile indexes text. LF, CRLF and a lone CR each end a line, as they do for
// clang and in LSP.
func NewFile(path, text string) *File {
	lines := make([]int, 1, strings.Count(text, "\n")+1)
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			lines = append(lines, i+1)
		}
	}
	return &File{Path: path, Text: text, lines: lines}
}

// Lines returns the number of lines. Text that ends in a line end has an empty last line.
func (f *File) Lines() int { return len(f.lines) }

// Line returns line n without its line end, or "" if there is no such line.
func (f *File) Line(n int) string {
	if n < 1 || n > len(f.lines) {
		return ""
	}
	if n == len(f.lines) {
		return f.Text[f.lines[n-1]:]
	}
	return strings.TrimRight(f.Text[f.lines[n-1]:f.lines[n]], "\r\n")
}

// Offset returns the byte offset of a line and column, clamped to the line and the file.
func (f *File) Offset(line, column int) int {
	if line < 1 {
		return 0
	}
	if line > len(f.lines) {
		return len(f.Text)
	}
	return f.lines[line-1] + min(max(column-1, 0), len(f.Line(line)))
}

// Pos returns the place at a byte offset.
func (f *File) Pos(offset int) Pos {
	line := sort.SearchInts(f.lines, offset+1)
	return Pos{File: f.Path, Line: line, Column: offset - f.lines[line-1] + 1}
}

// Range returns the range between two byte offsets.
func (f *File) Range(start, end int) Range {
	last := f.Pos(end)
	return Range{Pos: f.Pos(start), EndLine: last.Line, EndColumn: last.Column}
}

// Word returns the range of the identifier, or else the one byte, that starts
// at p. It is the empty range at p where the file or the place does not exist.
func (read Reader) Word(p Pos) Range {
	f := read(p.File)
	if f == nil || p.Line < 1 || p.Line > f.Lines() {
		return At(p)
	}
	line := f.Line(p.Line)
	start := min(p.Column-1, len(line))
	if start < 0 {
		start = len(line) - len(strings.TrimLeft(line, " \t"))
	}
	end := start
	for end < len(line) && IsWordByte(line[end]) {
		end++
	}
	p.Column = start + 1
	return Range{Pos: p, EndLine: p.Line, EndColumn: min(max(end, start+1), len(line)) + 1}
}

// Name returns the range of the identifier name on p's line: its first
// occurrence from p on, or else its first on the line. Without one it is Word(p).
func (read Reader) Name(p Pos, name string) Range {
	if f := read(p.File); f != nil && name != "" {
		line := f.Line(p.Line)
		for _, from := range []int{max(p.Column-1, 0), 0} {
			if i := indexWord(line, name, from); i >= 0 {
				p.Column = i + 1
				return Range{Pos: p, EndLine: p.Line, EndColumn: p.Column + len(name)}
			}
		}
	}
	return read.Word(p)
}

// indexWord finds word as a whole identifier, preferring its exact letter case
// to the other spellings that Fortran allows.
func indexWord(line, word string, from int) int {
	folded := -1
	for i := from; i+len(word) <= len(line); i++ {
		end := i + len(word)
		if i > 0 && IsWordByte(line[i-1]) || end < len(line) && IsWordByte(line[end]) {
			continue
		}
		if line[i:end] == word {
			return i
		}
		if folded < 0 && strings.EqualFold(line[i:end], word) {
			folded = i
		}
	}
	return folded
}

// IsWordByte reports whether c can be part of an identifier in C, C++ or Fortran.
func IsWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// Text returns the text in a range, or "" if its file cannot be read.
func (read Reader) Text(r Range) string {
	if f := read(r.File); f != nil {
		return f.Text[f.Offset(r.Line, r.Column):f.Offset(r.EndLine, r.EndColumn)]
	}
	return ""
}
