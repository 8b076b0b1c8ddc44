package device

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// A Position is a place in a source file. Lines and byte columns start at 1; zero is unknown.
type Position struct {
	File         string
	Line, Column int
}

// ParsePosition returns the place that a compiler printed. What is not a file, such as clang's
// <built-in>, is no place.
func ParsePosition(file, line, column string) Position {
	if !filepath.IsAbs(file) {
		return Position{}
	}
	p := Position{File: filepath.Clean(file)}
	p.Line, _ = strconv.Atoi(line) // digits, or none for unknown
	p.Column, _ = strconv.Atoi(column)
	return p
}

// A Note is a place that helps to explain a diagnostic.
type Note struct {
	Position
	Message string
}

// A Diagnostic is one error of a compiler. Its File is empty if it has no place in the source.
type Diagnostic struct {
	Position
	Message      string
	Notes        []Note
	IncludedFrom []Position // the include lines that lead to File, outermost first
}

// A CompileError says that the compiler rejected the source. If both sides would, it holds
// the host's errors.
type CompileError struct {
	Side        Side
	Diagnostics []Diagnostic // at least one
}

func (e *CompileError) Error() string {
	lines := make([]string, len(e.Diagnostics))
	for i, d := range e.Diagnostics {
		lines[i] = d.Message
		if d.File != "" {
			lines[i] = fmt.Sprintf("%s:%d:%d: %s", d.File, d.Line, d.Column, d.Message)
		}
	}
	return fmt.Sprintf("the %v compile failed: %s", e.Side, strings.Join(lines, "\n"))
}
