package flow

import (
	"slices"

	"omplens/analysis/poly"
	"omplens/outline/ir"
)

// Span is the values that something takes over all iterations, in terms that
// no loop changes.
type Span struct {
	Low, High poly.Poly // both included
	// Exact is whether both ends are reached whenever the loops run. Otherwise a
	// condition that is not understood may keep the values further in.
	Exact bool
}

// Span returns the least and the greatest value of p at a site.
func (g *Graph) Span(p poly.Poly, site *Site) (Span, bool) {
	var limits []poly.Poly // each is at least 0 here
	exact := true
	for guard := site.guard; guard != nil; guard = guard.outer {
		if l := guard.Site.Loop; l != nil && l.test != nil && l.test.Site == guard.Site {
			continue
		}
		if limit, _ := g.comparison(guard.Control); limit.Is == poly.NotNegative {
			limits = append(limits, limit.Poly)
		}
	}
	used := make([]bool, len(limits))
	low, lowKnown := g.extreme(p.Times(-1), site, limits, used, &exact)
	high, highKnown := g.extreme(p, site, limits, used, &exact)
	for c := range site.Controls() {
		if c.Ends != nil || c.Condition == nil {
			continue
		}
		limit, _ := g.comparison(c)
		i := slices.IndexFunc(limits, limit.Equal)
		exact = exact && limit.Is == poly.NotNegative && i >= 0 && (used[i] || g.isEntryTest(limit.Poly, site))
	}
	return Span{Low: low.Times(-1), High: high, Exact: exact}, lowKnown && highKnown
}

// isEntryTest reports whether limit >= 0 only says that a loop around the site runs at all.
func (g *Graph) isEntryTest(limit poly.Poly, site *Site) bool {
	for l := site.Loop; l != nil; l = l.Parent {
		for _, c := range g.Counter(l).Dimensions() {
			if count, known := g.Count(c); known && count.Plus(-1).Equal(limit) {
				return true
			}
		}
	}
	return false
}

// extreme returns the greatest value of p, by putting each counter at one of its
// ends, from the innermost loop outwards.
func (g *Graph) extreme(p poly.Poly, site *Site, limits []poly.Poly, used []bool, exact *bool) (poly.Poly, bool) {
	for l := site.Loop; l != nil; l = l.Parent {
		if !g.changesIn(p, l) {
			continue
		}
		*exact = *exact && !l.breaks
		for _, c := range slices.Backward(g.Counter(l).Dimensions()) {
			slope, rest, linear := p.Linear(c.Var)
			if len(slope) == 0 {
				continue
			}
			sign, signKnown := slope.Sign()
			count, known := g.Count(c)
			if !linear || !signKnown || !known && sign > 0 {
				return nil, false
			}
			var end poly.Poly
			if sign > 0 {
				end = count.Plus(-1)
			}
			p = rest.Add(slope.Mul(g.tighten(end, c, sign, limits, used)))
		}
	}
	return p, !p.Any(func(v poly.Var) bool { return g.Symbol(v).Loop != nil })
}

// tighten moves a counter's end inwards to where a condition on it alone puts it.
func (g *Graph) tighten(end poly.Poly, c *Counter, sign int, limits []poly.Poly, used []bool) poly.Poly {
	for i, limit := range limits {
		slope, rest, _ := limit.Linear(c.Var)
		if !slope.Equal(poly.Const(int64(-sign))) || g.changesIn(rest, c.Loop) {
			continue
		}
		bound := rest.Times(int64(sign))
		if gap, constant := end.Sub(bound).Times(int64(sign)).Constant(); constant {
			if used[i] = true; gap > 0 {
				end = bound
			}
		}
	}
	return end
}

// Bytes returns the span of the bytes that an access touches in its object.
func (a *Access) Bytes() (Span, bool) {
	size, known := a.Size()
	if !known || !a.Sure || a.Object.Many {
		return Span{}, false
	}
	first, firstKnown := a.graph.Span(a.Offset(), a.Site)
	last, lastKnown := a.graph.Span(a.Offset().Add(size).Plus(-1), a.Site)
	return Span{Low: first.Low, High: last.High, Exact: first.Exact}, firstKnown && lastKnown
}

// Subscripts returns the span of each subscript, where the address has the user's own.
func (a *Access) Subscripts() ([]Span, bool) {
	n := a.Address.uncast()
	if !n.Is(ir.Offset) || !n.Op.Has("subscripts") || n.Site.Frame.Call != nil || !a.Sure {
		return nil, false
	}
	var spans []Span
	for i := 1; i < len(n.Inputs); i += 2 {
		span, known := a.graph.Span(a.graph.Value(n.Inputs[i]), a.Site)
		if !known {
			return nil, false
		}
		spans = append(spans, span)
	}
	return spans, true
}

// Hull returns the least span that holds two, if their ends can be compared.
func (s Span) Hull(t Span) (Span, bool) {
	below, lowKnown := s.Low.Sub(t.Low).Sign()
	above, highKnown := s.High.Sub(t.High).Sign()
	if below > 0 {
		s.Low = t.Low
	}
	if above < 0 {
		s.High = t.High
	}
	s.Exact = s.Exact && t.Exact
	return s, lowKnown && highKnown
}
