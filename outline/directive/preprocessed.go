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
	found := scan(f, s, f.Range)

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

// nextPlace returns the origin of the line after one that came from at. A
// marker is # 12 "file" flags, or #line 12 "file"; the file may be left out.
func nextPlace(at source.Pos, line, dir string) source.Pos {
	at.Line++
	marker, ok := strings.CutPrefix(line, "#")
	if !ok {
		return at
	}
	digits, name, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(marker, "line")), " ")
	number, err := strconv.Atoi(digits)
	if err != nil {
		return at
	}
	at.Line = number
	if name, err := strconv.Unquote(name[:strings.LastIndexByte(name, '"')+1]); err == nil {
		if at.File = filepath.Clean(name); !filepath.IsAbs(name) {
			at.File = filepath.Join(dir, name)
		}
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
