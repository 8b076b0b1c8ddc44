package flow

import (
	"slices"

	"omplens/analysis/poly"
	"omplens/outline/ir"
)

// Race is an unsynchronised write that several members of a construct make to
// one place, together with a read that sees it.
type Race struct {
	Write, Read *Access
	Scope       *Scope
	// Accumulates is whether the write updates what was read. Otherwise each
	// member writes the place first, and uses it as scratch.
	Accumulates bool
}

// Races returns the races that are certain once two members run. Where an
// address or a condition may tell the members apart, there is none.
func (g *Graph) Races() []Race {
	if g.races == nil {
		g.races = []Race{}
		for _, o := range g.Objects {
			g.findRaces(o)
		}
	}
	return g.races
}

func (g *Graph) findRaces(o *Object) {
	type place struct {
		scope *Scope
		loop  *Loop
		at    int64
	}
	tried := map[place]bool{}
	for _, w := range o.writes {
		for s := w.Site.Scope; s != nil && s != o.Scope(); s = s.Parent {
			at := place{s, sharedLoop(w.Site.Loop, s), w.at}
			if tried[at] || !g.collides(w, s) {
				continue
			}
			if race, ok := g.classify(w, s, at.loop); ok {
				tried[at], g.races = true, append(g.races, race)
				break
			}
		}
	}
}

// sharedLoop returns the innermost loop from l outwards whose iterations s's members share, or nil.
func sharedLoop(l *Loop, s *Scope) *Loop {
	for ; l != nil; l = l.Parent {
		if l.Level&s.Level != 0 && (s.Level == ir.AcrossTeams || l.Header.Scope == s) {
			return l
		}
	}
	return nil
}

// collides reports whether two members of s make this write to the same place.
func (g *Graph) collides(w *Access, s *Scope) bool {
	perTeam := w.Object.Global != nil && w.Object.Global.Has("per_team") && s.Level == ir.AcrossTeams
	if !w.Sure || w.Synchronised() || !s.Concurrent() || perTeam || w.kind != operation {
		return false
	}
	offset := w.Offset()
	if offset.Any(func(v poly.Var) bool { return g.Symbol(v).Counter == nil && g.Symbol(v).Varies&s.Level != 0 }) {
		return false
	}
	var free []*Counter // those that tell members apart and leave the address alone
	loop := sharedLoop(w.Site.Loop, s)
	if loop != nil {
		for _, c := range g.Counter(loop).Dimensions() {
			if count, _ := g.Count(c); !offset.Has(c.Var) && !atMost(count, 1) {
				free = append(free, c)
			}
		}
		if len(free) == 0 {
			return false
		}
	} else if offset.Any(func(v poly.Var) bool { return g.Symbol(v).Counter != nil && g.Symbol(v).Loop.Level != 0 }) {
		return false
	}
	for c := range w.Site.Controls() {
		if c.Condition == nil || c.Ends != nil {
			continue
		}
		// A test inside a loop that moves the address may deal the elements out.
		deals := c.Condition.Varies&s.Level != 0 && offset.Any(func(v poly.Var) bool {
			l := g.Symbol(v).Loop
			return l != nil && l.Level == 0 && l.Contains(c.Site.Loop)
		})
		if deals || c.Condition.Identifies&s.Level != 0 {
			return false
		}
		free = slices.DeleteFunc(free, func(counter *Counter) bool { return g.pins(c, counter, 0) })
	}
	return loop == nil || len(free) > 0
}

func atMost(p poly.Poly, limit int64) bool {
	n, constant := p.Constant()
	return constant && n <= limit
}

// pins reports whether a branch may let just one value of a counter through.
func (g *Graph) pins(c Control, counter *Counter, depth int) bool {
	n, _ := unwrap(c.Condition, c.Holds)
	switch {
	case c.Site.Block.Terminator().Name == ir.Switch && depth == 0:
		return g.Value(n).Has(counter.Var)
	case !n.Is(ir.Compare):
		// A truth value made of others is as selective as any of them may be.
		const maxDepth = 4
		return depth < maxDepth && n.typ == ir.Bool && slices.ContainsFunc(slices.Concat(n.Inputs, n.gates), func(part *Node) bool {
			return g.pins(Control{Condition: part, Site: c.Site}, counter, depth+1)
		})
	case c.Holds == 0:
		return slices.ContainsFunc([]int{1, -1}, func(holds int) bool {
			return g.pins(Control{Condition: c.Condition, Site: c.Site, Holds: holds}, counter, depth+1)
		})
	}
	test, _ := g.comparison(c)
	if test.Is != poly.NotNegative {
		return test.Is == poly.Zero && test.Has(counter.Var)
	}
	// The first or the last iteration can be picked by an inequality too.
	count, _ := g.Count(counter)
	slope, rest, _ := test.Linear(counter.Var)
	return slope.Equal(poly.Const(-1)) && atMost(rest, 0) || slope.Equal(poly.Const(1)) && atMost(rest.Add(count), 1)
}

// classify looks at how one member's iteration uses the place that w writes.
func (g *Graph) classify(w *Access, s *Scope, loop *Loop) (Race, bool) {
	var uses []*Access
	for _, a := range w.Object.Accesses {
		inside := s.Contains(a.Site.Scope) && (loop == nil || loop.Contains(a.Site.Loop))
		if inside && a.overlaps(w.at, w.size, w.of) && g.samePlaces(a, w, s) && (!a.Write || g.collides(a, s)) {
			uses = append(uses, a)
		}
	}
	isRead := func(a *Access) bool { return !a.Write }
	firstRead := slices.IndexFunc(uses, isRead)
	if firstRead < 0 {
		return Race{}, false
	}
	readsPlace := func(n *Node) bool {
		return slices.ContainsFunc(uses, func(a *Access) bool { return a.Node == n && isRead(a) })
	}
	value := w.Inputs[:1]
	if !w.Is(ir.Store) {
		value = w.Inputs[1:2]
	}
	updates := Slice{Skip: w.Object}.Reaches(value, readsPlace)
	varies := w.Varies&s.Level != 0
	if firstRead > 0 {
		return Race{Write: uses[0], Read: uses[firstRead], Scope: s}, updates || varies
	}
	// Every member running the same loop over an array is a missing worksharing construct instead.
	if _, scalar := w.Offset().Constant(); loop == nil && !scalar {
		return Race{}, false
	}
	read := slices.IndexFunc(uses, func(a *Access) bool { return isRead(a) && a.Offset().Equal(w.Offset()) })
	if read < 0 || !updates && (!varies || !(Slice{Control: true, Skip: w.Object}).Reaches([]*Node{w.Node}, readsPlace)) {
		return Race{}, false
	}
	return Race{Write: w, Read: uses[read], Scope: s, Accumulates: true}, true
}

// samePlaces reports whether a tells s's members apart by no more than w does.
func (g *Graph) samePlaces(a, w *Access, s *Scope) bool {
	written := w.Offset()
	return !a.Offset().Any(func(v poly.Var) bool { return g.Symbol(v).Varies&s.Level != 0 && !written.Has(v) })
}
