package flow

import (
	"fmt"

	"omplens/analysis/poly"
	"omplens/outline/ir"
)

// Symbol is what an unknown of a graph's polynomials stands for.
type Symbol struct {
	// Counter is set for the number of a loop's iteration.
	Counter *Counter
	// Object, Offset and Size are set for what memory held when the region started.
	Object       *Object
	Offset, Size int64
	// Operator and Operands are set for a function of other values, such as a quotient.
	Operator string
	Operands []poly.Poly

	Varies ir.Level
	// Loop is the innermost loop in which the value may change.
	Loop *Loop
}

// values gives nodes their polynomials. A pointer's is its offset in its object.
type values struct {
	symbols []Symbol
	shared  map[string]poly.Var // the unknowns that several nodes may have, by what they are
	splits  []split
}

type evaluation uint8

const (
	unevaluated evaluation = iota
	evaluating
	evaluated
)

// Symbol returns what v stands for.
func (g *Graph) Symbol(v poly.Var) *Symbol { return &g.values.symbols[v] }

func (g *Graph) newSymbol(s Symbol) poly.Poly {
	g.values.symbols = append(g.values.symbols, s)
	return poly.Of(poly.Var(len(g.values.symbols) - 1))
}

// sharedSymbol returns the one unknown for a key, which changes where its operands do.
func (g *Graph) sharedSymbol(key string, s Symbol) poly.Poly {
	if v, ok := g.values.shared[key]; ok {
		return poly.Of(v)
	}
	for _, operand := range s.Operands {
		for v := range operand.Vars() {
			of := g.Symbol(v)
			if s.Varies |= of.Varies; of.Loop != nil && (s.Loop == nil || s.Loop.Contains(of.Loop)) {
				s.Loop = of.Loop
			}
		}
	}
	g.values.shared[key] = poly.Var(len(g.values.symbols))
	return g.newSymbol(s)
}

// evaluateAll evaluates the divisions in order, because they may split a loop's
// counter, and every address, so that later questions all see the same unknowns.
func (g *Graph) evaluateAll() {
	g.values.shared = map[string]poly.Var{}
	for _, n := range g.Nodes {
		if n.Is(ir.Div) || n.Is(ir.Rem) {
			g.Value(n)
		}
	}
	for _, a := range g.Accesses {
		a.Offset()
	}
}

// Value returns n as a polynomial.
func (g *Graph) Value(n *Node) poly.Poly {
	switch n.state {
	case evaluating:
		return g.unknown(n)
	case unevaluated:
		n.state = evaluating
		if n.value = g.evaluate(n); n.value.Large() {
			n.value = g.unknown(n)
		}
		n.state = evaluated
	}
	n.value = g.afterSplits(n.value)
	return n.value
}

func (g *Graph) unknown(n *Node) poly.Poly {
	return g.newSymbol(Symbol{Varies: n.Varies, Loop: n.Site.Loop})
}

func (g *Graph) evaluate(n *Node) poly.Poly {
	in := func(i int) poly.Poly { return g.Value(n.Inputs[i]) }
	switch {
	case len(n.Refs) > 0 && n.object != nil:
		return nil
	case n.kind == iteration && n.Site.Loop != nil && n.Site.Loop.Header == n.Site:
		return poly.Of(g.Counter(n.Site.Loop).Var)
	case n.kind == join:
		return g.evaluateJoin(n)
	case n.kind != operation:
		return g.unknown(n)
	}
	switch n.Op.Name {
	case ir.Constant:
		if value, integer := n.literal(); integer {
			return poly.Const(value)
		}
	case ir.Cast:
		return in(0)
	case ir.Add:
		return in(0).Add(in(1))
	case ir.Sub:
		return in(0).Sub(in(1))
	case ir.Mul:
		return in(0).Mul(in(1))
	case ir.Div, ir.Rem:
		return g.divide(in(0), in(1), n.Op.Name)
	case ir.Offset:
		sum := in(0).Plus(n.Op.Int("constant"))
		for i := 1; i < len(n.Inputs); i += 2 {
			sum = sum.Add(in(i).Mul(in(i + 1)))
		}
		return sum
	case ir.Load:
		if refs := n.Inputs[0].Refs; len(refs) == 1 && !n.Op.Has("atomic") {
			return g.contents(n, refs[0].Object, in(0), n.Index, 0)
		}
	case ir.Compute:
		if operator := n.Op.Text("operator"); (operator == "max" || operator == "min") && len(n.Inputs) == 2 {
			return g.apply(operator, in(0), in(1))
		}
	}
	return g.unknown(n)
}

// apply returns the unknown for a function of two values.
func (g *Graph) apply(operator string, a, b poly.Poly) poly.Poly {
	return g.sharedSymbol(fmt.Sprint(operator, a, ",", b), Symbol{Operator: operator, Operands: []poly.Poly{a, b}})
}

func (g *Graph) evaluateJoin(n *Node) poly.Poly {
	if n.entries == 0 {
		return g.unknown(n)
	}
	first := g.Value(n.Inputs[0])
	for _, input := range n.Inputs[1:n.entries] {
		if !g.Value(input).Equal(first) {
			return g.unknown(n)
		}
	}
	if n.entries == len(n.Inputs) {
		return first
	}
	if step, ok := g.step(n); ok && len(n.Refs) <= 1 {
		return first.Add(step.Mul(poly.Of(g.Counter(n.heads).Var)))
	}
	return g.unknown(n)
}

// contents returns what a load finds in an object: the value of the one earlier
// write that reaches it, or with no write at all what was there from the start.
func (g *Graph) contents(load *Node, o *Object, offset poly.Poly, before, depth int) poly.Poly {
	at, constant := offset.Constant()
	if !constant {
		at = ir.AnyOffset
	}
	size := load.Op.Int("size")
	var only *Access
	for _, w := range o.writes {
		if w.overlaps(at, size, load.typ) {
			if only != nil {
				return g.unknown(load)
			}
			only = w
		}
	}
	switch {
	case o.Origin == Unknown || o.Escape() != nil && !o.Constant():
	case only == nil && o.Origin != Local:
		return g.initial(load, o, offset)
	case only == nil || o.Origin != Local || !only.Sure || only.Index > before || only.at == ir.AnyOffset || !constant:
	case only.Is(ir.Store) && only.at == at && only.size == size:
		return g.Value(only.Inputs[0])
	case only.Is(ir.Copy) && len(only.Inputs[1].Refs) == 1 && depth < maxCopies:
		from := only.Inputs[1]
		return g.contents(load, from.Refs[0].Object, g.Value(from).Plus(at-only.at), only.Index, depth+1)
	}
	return g.unknown(load)
}

func (g *Graph) initial(load *Node, o *Object, offset poly.Poly) poly.Poly {
	at, constant := offset.Constant()
	key := fmt.Sprintf("%p %s %s", o, load.typ, offset)
	switch {
	case !constant || o.Many:
		return g.sharedSymbol(key, Symbol{Operands: []poly.Poly{offset}})
	case load.typ == ir.Pointer:
		return nil // the start of the child
	}
	return g.sharedSymbol(key, Symbol{Object: o, Offset: at, Size: load.Op.Int("size")})
}

// changesIn reports whether p may differ from one iteration of a loop to the next.
func (g *Graph) changesIn(p poly.Poly, l *Loop) bool {
	return p.Any(func(v poly.Var) bool { return l.Contains(g.Symbol(v).Loop) })
}
