package directive

import (
	"path/filepath"
	"strconv"
	"strings"

	"omplens/outline/source"
)

// ScanPreprocessed returns the directives in a compiler's -E output. Their
// Range and NameRange have the file and line that the line markers give, with
// relative names taken from dir, and no columns. All other ranges are zero.
func ScanPreprocessed(text, dir string, s Syntax) []*Directive {
	f := source.NewFile("", text)
	found := Scan(f, s)

	at, n := source.Pos{Line: 1}, 1 // at is where line n came from
	for _, d := range found {
		for ; n < d.Range.Line; n++ {
			at = nextPlace(at, f.Line(n), dir)
		}
		d.Range, d.NameRange, d.Expanded = source.At(at), source.At(at), true
		if d.Argument != nil {
			d.Argument.unplace()
		}
		for i := range d.Clauses {
			d.Clauses[i].unplace()
		}
	}
	return found
}

// nextPlace returns the origin of the line after one that came from at. clang's
// markers are # 12 "file" flags, with escapes in the name; flang's are
// #line "file" 12, with none, or #line 12.
func nextPlace(at source.Pos, line, dir string) source.Pos {
	at.Line++
	marker, ok := strings.CutPrefix(line, "#")
	if !ok {
		return at
	}
	marker, name := strings.TrimPrefix(marker, "line"), ""
	if open, end := strings.IndexByte(marker, '"'), strings.LastIndexByte(marker, '"')+1; open+1 < end {
		if strings.TrimSpace(marker[:open]) == "" {
			marker, name = marker[end:], marker[open+1:end-1]
		} else {
			name, _ = strconv.Unquote(marker[open:end]) // a malformed name leaves the file as it was
			marker = marker[:open]
		}
	}
	number, err := strconv.Atoi(strings.TrimSpace(marker))
	if err != nil {
		return at
	}
	at.Line = number
	if filepath.IsAbs(name) {
		at.File = filepath.Clean(name)
	} else if name != "" {
		at.File = filepath.Join(dir, name)
	}
	return at
}

func (c *Clause) unplace() {
	var nowhere source.Range
	c.Range = nowhere
	for i := range c.Modifiers {
		c.Modifiers[i].Range = nowhere
	}
	for i := range c.Items {
		it := &c.Items[i]
		it.Range = nowhere
		for j := range it.Subscripts {
			sub := &it.Subscripts[j]
			sub.Range, sub.Lower.Range, sub.Extent.Range, sub.Stride.Range = nowhere, nowhere, nowhere, nowhere
		}
	}
}
