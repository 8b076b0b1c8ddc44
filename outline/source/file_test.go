package source

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPlacesAndOffsetsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringMatching(`[a-zé \t]{1,6}`), 1, 6).Draw(t, "lines")
		f := NewFile("f", strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")))
		for i, line := range lines {
			column := rapid.IntRange(1, len(line)+1).Draw(t, "column")
			if want := (Pos{"f", i + 1, column}); f.Line(i+1) != line || f.Pos(f.Offset(i+1, column)) != want {
				t.Fatalf("line %q at %v", f.Line(i+1), want)
			}
		}
	})
}

func TestName(t *testing.T) {
	read := Reader(func(path string) *File { return NewFile(path, "  sum = sums + SUM2 + Sum(x)\n") })
	for _, c := range []struct {
		column int
		name   string
		want   int
	}{{1, "sum", 3}, {8, "sum", 23}, {28, "sums", 9}, {0, "absent", 3}, {14, "", 14}} {
		if got := read.Name(Pos{"f", 1, c.column}, c.name); got.Column != c.want {
			t.Errorf("%+v: got %q at column %d", c, read.Text(got), got.Column)
		}
	}
}
