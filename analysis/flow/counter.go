package flow

import (
	"omplens/analysis/poly"
	"omplens/outline/ir"
)

// Counter numbers a loop's iterations from 0, or one dimension of a collapsed loop's.
type Counter struct {
	Var  poly.Var
	Loop *Loop

	count   poly.Poly
	counted evaluation
	known   bool
	parts   []*Counter // the outer and the inner one, once it is split
}

// split records that a counter is quotient*divisor + remainder.
type split struct {
	whole   *Counter
	divisor poly.Poly
}

func (g *Graph) newCounter(l *Loop) *Counter {
	c := &Counter{Loop: l}
	c.Var, _ = g.newSymbol(Symbol{Counter: c, Varies: l.Level, Loop: l}).Var()
	return c
}

// Counter returns the number of a loop's iteration.
func (g *Graph) Counter(l *Loop) *Counter {
	if l.counter == nil {
		l.counter = g.newCounter(l)
	}
	return l.counter
}

// Dimensions returns the counters into which a collapsed loop's is divided, or else c itself.
func (c *Counter) Dimensions() []*Counter {
	if c.parts == nil {
		return []*Counter{c}
	}
	return append(c.parts[0].Dimensions(), c.parts[1].Dimensions()...)
}

// Count returns how many values a counter takes, unless its loop is left early.
func (g *Graph) Count(c *Counter) (poly.Poly, bool) {
	if c.counted == unevaluated {
		c.counted = evaluated
		if c.Loop.count != nil {
			c.count, c.known = g.Value(c.Loop.count), true
		} else if c.Loop.test != nil {
			c.count, c.known = g.tripCount(c)
		}
	}
	return g.afterSplits(c.count), c.known
}

// tripCount solves the test of a sequential loop for its counter.
func (g *Graph) tripCount(c *Counter) (poly.Poly, bool) {
	test, compares := g.comparison(*c.Loop.test)
	slope, start, linear := test.Linear(c.Var)
	step, constant := slope.Constant()
	if !compares || !linear || !constant || g.changesIn(start, c.Loop) {
		return nil, false
	}
	count, exact := poly.Condition{Poly: start, Is: test.Is}.Trips(step)
	if c.Loop.testsLast {
		count = count.Plus(1)
	}
	return count, exact
}

// comparison returns what a control says, if that is a comparison of integers.
func (g *Graph) comparison(c Control) (poly.Condition, bool) {
	n, holds := unwrap(c.Condition, c.Holds)
	if !n.Is(ir.Compare) || holds == 0 {
		return poly.Condition{}, false
	}
	condition := poly.Compare(g.Value(n.Inputs[0]), n.Op.Text("predicate"), g.Value(n.Inputs[1]))
	if holds < 0 {
		condition = condition.Not()
	}
	return condition, true
}

// unwrap sees through the casts, negations and tests against zero that carry a truth value.
func unwrap(n *Node, holds int) (*Node, int) {
	for {
		n = n.uncast()
		if len(n.Inputs) != 2 || n.kind != operation || n.Inputs[0].uncast().typ != ir.Bool {
			return n, holds
		}
		other, constant := n.Inputs[1].literal()
		switch test := n.Op.Text("predicate") + n.Op.Text("operator"); {
		case !constant || test != "eq" && test != "ne" && test != "^":
			return n, holds
		case (test == "eq") == (other == 0):
			holds = -holds
		}
		n = n.Inputs[0]
	}
}

// step returns the invariant amount by which a join at a loop's head grows in each iteration.
func (g *Graph) step(head *Node) (poly.Poly, bool) {
	if head.heads == nil {
		return nil, false
	}
	var step poly.Poly
	for i, next := range head.Inputs[head.entries:] {
		by, ok := g.distance(next, head, 0)
		if !ok || i > 0 && !by.Equal(step) {
			return nil, false
		}
		step = by
	}
	return step, !g.changesIn(step, head.heads)
}

// distance returns n - head, where n comes from head by additions.
func (g *Graph) distance(n, head *Node, depth int) (poly.Poly, bool) {
	const maxAdditions = 8
	n = n.uncast()
	if n == head || depth > maxAdditions || !n.Is(ir.Add) && !n.Is(ir.Sub) && !n.Is(ir.Offset) {
		return nil, n == head
	}
	by, ok := g.distance(n.Inputs[0], head, depth+1)
	switch {
	case ok && n.Is(ir.Offset):
		for i := 1; i < len(n.Inputs); i += 2 {
			by = by.Add(g.Value(n.Inputs[i]).Mul(g.Value(n.Inputs[i+1])))
		}
		return by.Plus(n.Op.Int("constant")), true
	case ok && n.Is(ir.Sub):
		return by.Sub(g.Value(n.Inputs[1])), true
	case ok:
		return by.Add(g.Value(n.Inputs[1])), true
	case n.Is(ir.Add):
		if by, ok = g.distance(n.Inputs[1], head, depth+1); ok {
			return by.Add(g.Value(n.Inputs[0])), true
		}
	}
	return nil, false
}

// divide returns a quotient or a remainder. Dividing a counter by a factor of
// its count splits it in two, which recovers the loops of a collapsed nest.
func (g *Graph) divide(a, b poly.Poly, operation string) poly.Poly {
	quotient, ok := g.quotient(a, b)
	switch {
	case !ok:
		return g.apply(operation, a, b)
	case operation == ir.Div:
		return quotient
	}
	return g.afterSplits(a).Sub(quotient.Mul(b))
}

func (g *Graph) quotient(a, b poly.Poly) (poly.Poly, bool) {
	if quotient, exact := a.Div(b); exact {
		return quotient, true
	}
	x, constantA := a.Constant()
	if y, constantB := b.Constant(); constantA && constantB && y != 0 {
		return poly.Const(x / y), true
	}
	for _, s := range g.values.splits {
		if s.divisor.Equal(b) && g.afterSplits(poly.Of(s.whole.Var)).Equal(a) {
			return g.afterSplits(poly.Of(s.whole.parts[0].Var)), true
		}
	}
	v, single := a.Var()
	if !single || g.Symbol(v).Counter == nil {
		return nil, false
	}
	whole := g.Symbol(v).Counter
	count, known := g.Count(whole)
	outerCount, exact := count.Div(b)
	if !known || !exact || g.changesIn(b, whole.Loop) {
		return nil, false
	}
	if count.Equal(b) {
		return nil, true
	}
	for _, count := range []poly.Poly{outerCount, b} {
		part := g.newCounter(whole.Loop)
		part.count, part.counted, part.known = count, evaluated, true
		whole.parts = append(whole.parts, part)
	}
	g.values.splits = append(g.values.splits, split{whole, b})
	return poly.Of(whole.parts[0].Var), true
}

// afterSplits writes p in counters that have not been split.
func (g *Graph) afterSplits(p poly.Poly) poly.Poly {
	for _, s := range g.values.splits {
		if p.Has(s.whole.Var) {
			p = p.Replace(s.whole.Var, poly.Of(s.whole.parts[0].Var).Mul(s.divisor).Add(poly.Of(s.whole.parts[1].Var)))
		}
	}
	return p
}
