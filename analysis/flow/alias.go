package flow

import (
	"slices"

	"omplens/outline/ir"
)

// Pointees returns the objects that a value of the graph's own region may point into.
func (g *Graph) Pointees(v *ir.Value) []*Object {
	var objects []*Object
	if n := g.root.values[v]; n != nil {
		for _, r := range n.Refs {
			objects = append(objects, r.Object)
		}
	}
	return objects
}

// MayAlias reports whether an object of one set may be an object of the other.
// What comes in through different pointers may be the same, unless the region
// allocated it and has told nobody. An empty set may be anything.
func MayAlias(these, those []*Object) bool {
	declared := func(o *Object) bool { return o.Origin == Local || o.Origin == Global }
	hidden := func(o *Object) bool { return o.Origin == Local && !o.Exposed && o.Escape() == nil }
	return len(these) == 0 || len(those) == 0 || slices.ContainsFunc(these, func(a *Object) bool {
		return slices.ContainsFunc(those, func(b *Object) bool {
			distinct := declared(a) && declared(b) || hidden(a) || hidden(b)
			return a == b || !distinct
		})
	})
}

// IsRecurrence reports whether an iteration of l provably reads an element that
// an earlier one wrote, so that the iterations cannot run side by side.
func (g *Graph) IsRecurrence(l *Loop) bool {
	counter := g.Counter(l).Var
	for _, w := range g.Accesses {
		stride, _, _ := w.Offset().Linear(counter)
		if !w.Write || !w.Sure || !l.Contains(w.Site.Loop) || len(stride) == 0 {
			continue
		}
		for _, r := range w.Object.Accesses {
			if r.Write || !l.Contains(r.Site.Loop) {
				continue
			}
			distance, exact := w.Offset().Sub(r.Offset()).Div(stride)
			if n, constant := distance.Constant(); exact && constant && n > 0 {
				return true
			}
		}
	}
	return false
}
