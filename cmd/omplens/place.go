package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"omplens/outline/source"
)

// place is a position as people count it: from 1, in characters.
type place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func placeOf(read source.Reader, p source.Pos) place {
	line, offset := lineAt(read, p)
	within := min(offset, len(line))
	column := utf8.RuneCountInString(line[:within]) + offset - within + 1
	return place{File: shortPath(p.File), Line: max(p.Line, 1), Column: column}
}

func (p place) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// lineAt returns p's line, less any byte order mark, and p's byte offset in it.
// The line is empty, and shorter than the offset, if it cannot be read.
func lineAt(read source.Reader, p source.Pos) (line string, offset int) {
	offset = p.Column - 1
	if f := read(p.File); f != nil {
		line = f.Line(p.Line)
	}
	if rest, ok := strings.CutPrefix(line, "\ufeff"); ok && p.Line == 1 {
		line, offset = rest, offset-(len(line)-len(rest))
	}
	return line, max(offset, 0)
}

// workingFolders holds the working folder as the shell spells it and as the
// compilers do, without symbolic links.
var workingFolders = sync.OnceValue(func() []string {
	dir, err := os.Getwd()
	if err != nil {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return []string{dir, resolved}
	}
	return []string{dir}
})

// shortPath makes a path relative if it is below the working folder.
func shortPath(path string) string {
	for _, dir := range workingFolders() {
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}
