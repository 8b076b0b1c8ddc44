package poly

import (
	"testing"

	"pgregory.net/rapid"
)

const variables = 3

var polynomials = rapid.Custom(func(t *rapid.T) Poly {
	var p Poly
	for range rapid.IntRange(0, 4).Draw(t, "terms") {
		term := Const(rapid.Int64Range(-2000, 2000).Draw(t, "coefficient"))
		for range rapid.IntRange(0, 2).Draw(t, "degree") {
			term = term.Mul(Of(Var(rapid.IntRange(0, variables-1).Draw(t, "variable"))))
		}
		p = p.Add(term)
	}
	return p
})

func TestArithmeticAgreesWithNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, q := polynomials.Draw(t, "p"), polynomials.Draw(t, "q")
		point := rapid.SliceOfN(rapid.Int64Range(-9, 9), variables, variables).Draw(t, "point")
		at := func(p Poly) int64 {
			n, _ := p.Map(func(v Var) Poly { return Const(point[v]) }).Constant()
			return n
		}
		if at(p.Add(q)) != at(p)+at(q) || at(p.Sub(q)) != at(p)-at(q) || at(p.Mul(q)) != at(p)*at(q) {
			t.Fatalf("%s and %s at %v", p, q, point)
		}
		if !p.Mul(q).Equal(q.Mul(p)) || !p.Add(q).Sub(q).Equal(p) || p.Add(q).String() != q.Add(p).String() {
			t.Fatalf("%s and %s have no single form", p, q)
		}
		if quotient, remainder := p.DivRem(q); !quotient.Mul(q).Add(remainder).Equal(p) {
			t.Fatalf("%s / %s = %s rest %s", p, q, quotient, remainder)
		}
		if quotient, exact := p.Mul(q).Div(q); len(q) > 0 && (!exact || !quotient.Equal(p)) {
			t.Fatalf("%s * %s does not divide back", p, q)
		}
		if slope, rest, linear := p.Linear(0); linear && !slope.Mul(Of(0)).Add(rest).Equal(p) {
			t.Fatalf("%s is not %s * x0 + %s", p, slope, rest)
		}
	})
}

func TestTripsCountsAsALoopDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, limit := rapid.Int64Range(-20, 20).Draw(t, "first"), rapid.Int64Range(-20, 40).Draw(t, "limit")
		step := rapid.Int64Range(1, 5).Draw(t, "step")
		var want int64
		for i := first; i < limit; i += step {
			want++
		}
		count, exact := Compare(Const(first), "lt", Const(limit)).Trips(-step)
		if got, _ := count.Constant(); !exact || got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func TestFormatAndSign(t *testing.T) {
	n, m := Of(0), Of(1)
	for _, c := range []struct {
		p     Poly
		text  string
		sign  int
		known bool
	}{
		{nil, "0", 0, true},
		{n.Mul(m).Times(2).Plus(-1), "2*n*m-1", 1, true},
		{Const(3).Sub(n), "3-n", -1, true},
		{n.Mul(m).Sub(n), "n*m-n", 1, true},
		{n.Sub(m), "n-m", 0, false},
	} {
		sign, known := c.p.Sign()
		if text := c.p.Format(func(v Var) string { return "nm"[v : v+1] }); text != c.text || sign != c.sign || known != c.known {
			t.Errorf("got %s with sign %d, %t; want %+v", text, sign, known, c)
		}
	}
}
