package program

import (
	"testing"

	"pgregory.net/rapid"

	"omplens/analysis/poly"
)

// block draws a rectangle of a grid, and returns its access and its bytes.
func block(t *rapid.T, width int64) (access, map[int64]bool) {
	const element = 8
	x, y := rapid.Int64Range(0, width-1).Draw(t, "x"), rapid.Int64Range(0, 5).Draw(t, "y")
	columns, rows := rapid.Int64Range(1, width-x).Draw(t, "columns"), rapid.Int64Range(1, 6).Draw(t, "rows")
	a := access{pointer: integer((y*width + x) * element), size: poly.Const(element)}
	a.add(dimension{poly.Const(element), poly.Const(columns)})
	a.add(dimension{poly.Const(width * element), poly.Const(rows)})
	bytes := map[int64]bool{}
	for row := range rows {
		for i := range columns * element {
			bytes[((y+row)*width+x)*element+i] = true
		}
	}
	return a, bytes
}

func TestSpansAgreeWithSetsOfBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, width := &machine{}, rapid.Int64Range(1, 8).Draw(t, "width")
		a, inA := block(t, width)
		b, inB := block(t, width)
		want := no
		for at := range inA {
			if inB[at] {
				want = yes
			}
		}
		if got := m.overlap(m.span(a), m.span(b)); got != want {
			t.Fatalf("overlap is %d, want %d", got, want)
		}
		left, _ := m.without(m.span(a), m.span(b))
		for _, part := range left {
			low, _ := part.low.Constant()
			high, _ := part.high.Constant()
			for at := low; at < high; at++ {
				if inA[at] && inB[at] {
					t.Fatalf("byte %d was not taken away", at)
				}
			}
		}
	})
}

func TestImplicationsHoldForEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() poly.Condition {
			side := poly.Of(0).Times(rapid.SampledFrom([]int64{1, -1}).Draw(t, "sign"))
			return poly.Compare(side, rapid.SampledFrom([]string{"eq", "ne", "lt", "le", "gt", "ge"}).Draw(t, "predicate"), poly.Const(rapid.Int64Range(-3, 3).Draw(t, "bound")))
		}
		known, c := draw(), draw()
		verdict := implies(known, c)
		for x := int64(-9); x <= 9; x++ {
			holds := func(c poly.Condition) bool {
				n, _ := c.Replace(0, poly.Const(x)).Constant()
				return [...]bool{poly.NotZero: n != 0, poly.Zero: n == 0, poly.NotNegative: n >= 0}[c.Is]
			}
			if holds(known) && verdict != 0 && holds(c) != (verdict > 0) {
				t.Fatalf("verdict %d fails at %d", verdict, x)
			}
		}
	})
}
