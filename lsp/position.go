package lsp

import (
	"math"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"omplens/outline/source"
)

// An encoding is the unit in which the client counts the characters of a line.
type encoding protocol.PositionEncodingKind

const (
	utf8Units  = encoding(protocol.PositionEncodingKindUTF8)
	utf16Units = encoding(protocol.PositionEncodingKindUTF16)
)

// first returns the size of the first character of text, in bytes and in units.
// A byte that is not UTF-8 counts as one character, as in a Latin-1 file.
func (e encoding) first(text string) (size, units int) {
	r, size := utf8.DecodeRuneInString(text)
	if e == utf8Units {
		return size, size
	}
	return size, utf16.RuneLen(r)
}

// offset returns the byte offset of a position. One past the end of its line or
// of the file means that end, and one inside a character means its start.
func (e encoding) offset(file *source.File, p protocol.Position) int {
	line := int(p.Line) + 1
	text := file.Line(line)
	column, left := 0, int(p.Character)
	for column < len(text) {
		size, units := e.first(text[column:])
		if left -= units; left < 0 {
			break
		}
		column += size
	}
	return file.Offset(line, column+1)
}

// position converts a place in file. With no file it takes the line for ASCII.
func (e encoding) position(file *source.File, p source.Pos) protocol.Position {
	count := p.Column - 1
	if file != nil {
		line := file.Line(p.Line)
		text := line[:min(max(count, 0), len(line))]
		for count = 0; text != ""; {
			size, units := e.first(text)
			text, count = text[size:], count+units
		}
	}
	return protocol.Position{Line: unsigned(p.Line - 1), Character: unsigned(count)}
}

func (e encoding) span(file *source.File, r source.Range) protocol.Range {
	return protocol.Range{Start: e.position(file, r.Pos), End: e.position(file, r.End())}
}

func unsigned(n int) uint32 {
	if n < 0 || n > math.MaxInt32 {
		return 0
	}
	return uint32(n)
}
