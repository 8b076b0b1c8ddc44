package fix

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"omplens/analysis/edit"
	"omplens/analysis/poly"
)

// algebra turns the text of sums and products into polynomials, and back. Whatever else it meets is an unknown.
type algebra struct{ unknowns []string }

// looser matches the operators that bind less tightly than a sum.
var looser = regexp.MustCompile(`[<?&|^=,]|[^-]>`)

func (a *algebra) parse(text string) poly.Poly {
	text = strings.TrimSpace(text)
	terms, factors := split(text, "+-"), split(text, "*")
	n, err := strconv.ParseInt(text, 10, 32)
	switch {
	case err == nil:
		return poly.Const(n)
	case strings.HasPrefix(text, "(") && len(inside(text)) == len(text)-2:
		return a.parse(inside(text))
	case looser.MatchString(text):
	case len(terms) > 1:
		var sum poly.Poly
		for _, term := range terms {
			sum = sum.Add(a.parse(strings.TrimPrefix(term, "+")))
		}
		return sum
	case strings.HasPrefix(text, "-"):
		return a.parse(text[1:]).Times(-1)
	case len(factors) > 1 && len(split(text, "/%")) == 1:
		return a.parse(factors[0]).Mul(a.parse(strings.Join(factors[1:], "")[1:]))
	}
	if !slices.Contains(a.unknowns, text) {
		a.unknowns = append(a.unknowns, text)
	}
	return poly.Of(poly.Var(slices.Index(a.unknowns, text)))
}

var (
	spaced      = strings.NewReplacer("+", " + ", "-", " - ", "*", " * ")
	placeholder = regexp.MustCompile(`#\d+`)
)

func (a *algebra) format(p poly.Poly) string {
	_, alone := p.Var()
	text := spaced.Replace(p.Format(func(v poly.Var) string { return "#" + strconv.Itoa(int(v)) }))
	return placeholder.ReplaceAllStringFunc(strings.TrimSpace(text), func(mark string) string {
		i, _ := strconv.Atoi(mark[1:]) // it was written just above
		if !alone && len(split(a.unknowns[i], "+-*/%<?&|^=")) > 1 {
			return "(" + a.unknowns[i] + ")"
		}
		return a.unknowns[i]
	})
}

// plus adds a constant to an expression.
func plus(text string, n int64) string {
	if n == 0 {
		return text
	}
	var a algebra
	return a.format(a.parse(text).Plus(n))
}

// Minus subtracts one expression from another.
func Minus(x, y string) string {
	var a algebra
	return a.format(a.parse(x).Sub(a.parse(y)))
}

var counting = regexp.MustCompile(`^for\s*\((?:[\w:]+\s+)*(\w+)\s*=([^;,]+);\s*(\w+)\s*(<=?)([^;&|<]+);\s*(\w+\s*\+\+|\+\+\s*\w+)\s*\)`)

// Bounds returns the section, such as "[1:n - 2]", that holds the elements of an
// array that a C or C++ statement uses. Each index must be made of its loops' counters.
func (p Place) Bounds(name string) (string, bool) {
	if !p.Found() || p.Fortran() || name == "" {
		return "", false
	}
	var a algebra
	var low, high poly.Poly
	uses, start := 0, p.Start()
	for _, at := range regexp.MustCompile(`(?:^|[^\w.>])(`+regexp.QuoteMeta(name)+`)\b\s*(.)`).FindAllStringSubmatchIndex(p.Code(), -1) {
		use := p.With(p.File.Statement(p.Pos(start + at[2])))
		if use.Kind == edit.Construct || use.Kind == edit.Block {
			continue // a clause, or a comment
		}
		if p.Code()[at[4]] != '[' {
			return "", false
		}
		first, last, ok := p.extremes(&a, use, a.parse(inside(p.Code()[at[4]:])))
		if uses++; uses == 1 {
			low, high = first, last
		}
		below, lowKnown := first.Sub(low).Constant()
		beyond, highKnown := last.Sub(high).Constant()
		// A test may keep a neighbour's index in range.
		if !ok || !lowKnown || !highKnown || (below != 0 || beyond != 0) && (p.Mentions("if") > 0 || strings.Contains(p.Bare(), "?")) {
			return "", false
		}
		low, high = low.Plus(min(below, 0)), high.Plus(max(beyond, 0))
	}
	if n, constant := low.Constant(); uses == 0 || constant && n < 0 {
		return "", false
	}
	return "[" + a.format(low) + ":" + a.format(high.Sub(low).Plus(1)) + "]", true
}

// extremes returns the least and the greatest value that an index at use has within p.
func (p Place) extremes(a *algebra, use Place, index poly.Poly) (first, last poly.Poly, ok bool) {
	first, last = index, index
	for s := use.Statement; s != p.Statement; s = s.Parent {
		for _, earlier := range slices.Backward(s.Parent.Children[:slices.Index(s.Parent.Children, s)]) {
			if m := definition.FindStringSubmatch(p.With(earlier).Bare()); m != nil {
				v, _ := a.parse(m[1]).Var()
				first, last = first.Replace(v, a.parse(m[2])), last.Replace(v, a.parse(m[2]))
			}
		}
		if m := counting.FindStringSubmatch(p.With(s.Parent).header()); m != nil && m[1] == m[3] {
			v, _ := a.parse(m[1]).Var()
			slope, _, linear := last.Linear(v)
			if sign, known := slope.Sign(); !linear || known && sign < 0 {
				return nil, nil, false
			}
			first, last = first.Replace(v, a.parse(m[2])), last.Replace(v, a.parse(m[5]).Plus(int64(len(m[4])-2)))
		}
	}
	text := a.format(first) + ":" + a.format(last)
	_, visible := Translate(text, use, p)
	return first, last, visible && !p.Changes(text) && !strings.Contains(text, "[")
}

var definition = regexp.MustCompile(`^(?:[\w:]+\s+)+(\w+)\s*=([^;,]+);$`)
