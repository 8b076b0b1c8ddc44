// Package source names places in the user's files. It imports no other package
// of ours.
//
// Lines and columns start at 1 and columns count bytes, as the compilers' do.
// Only the outermost layers convert to characters or UTF-16 units.
package source

import (
	"cmp"
	"fmt"
)

// Pos is a place in a file. The zero Pos is unknown.
type Pos struct {
	File   string // absolute and clean
	Line   int
	Column int // 0 when only the line is known
}

// Known reports whether p names a line of a file.
func (p Pos) Known() bool { return p.File != "" && p.Line > 0 }

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Compare orders places by file, line and column.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Range is the text from Pos up to, but not including, its end.
type Range struct {
	Pos
	EndLine   int
	EndColumn int
}

// At returns the empty range at p.
func At(p Pos) Range { return Range{Pos: p, EndLine: p.Line, EndColumn: p.Column} }

// End returns the place just after the range.
func (r Range) End() Pos { return Pos{File: r.File, Line: r.EndLine, Column: r.EndColumn} }

// Contains reports whether p is in the range or at its end.
func (r Range) Contains(p Pos) bool { return r.Compare(p) <= 0 && p.Compare(r.End()) <= 0 }
