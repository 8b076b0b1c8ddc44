package program

import (
	"slices"

	"omplens/analysis/effect"
	"omplens/analysis/poly"
	"omplens/outline/ir"
	"omplens/outline/source"
)

// Evidence is what a fix needs to know of a fault, beyond its witness.
type Evidence struct {
	// Write and Use are the ways to the write that made one copy old, and to where the
	// fault showed: the place itself, and then the kernel and each call that led there.
	Write, Use []Step
	// Transfer is that of the fault's item, Items those of all that acted on its
	// data, and Owners those of all that acted on the record that points to it.
	Transfer      *Transfer
	Items, Owners []*Transfer
	// Siblings are the items of other data that its construct found present.
	Siblings []*Transfer
	// Alike are items for other data, whose sections have as many elements as this data's allocation.
	Alike []*Transfer
	// Origin is where the data is allocated or the symbol defined. Of a global only the file is known.
	Origin source.Pos
	// HostWrites and KernelWrites are whether each side ever gives the data a value.
	HostWrites, KernelWrites bool
	// Below and Beyond are how many elements a section lacks at each end, if that is constant.
	// Beyond is negative for a section that is too long.
	Below, Beyond int64
	ToDevice      bool   // the direction of a wasted copy
	Masked        *Fault // what follows from an item that finds its data unmapped
}

// trail is a call that is in progress, and those around it.
type trail struct {
	site
	outer *trail
}

// calls returns the user's calls that led to a frame.
func (f *frame) calls() *trail {
	if c := f.caller; c != nil && f.trail == nil {
		if f.trail = c.calls(); !c.Library && c.at != nil && c.at.Pos.Line != 0 {
			f.trail = &trail{site{unit: c.unit, pos: c.at.Pos}, f.trail}
		}
	}
	return f.trail
}

// way returns a site and the calls that led to it.
func (s site) way(calls *trail) []Step {
	steps := []Step{s.step(s.name, "")}
	for ; calls != nil; calls = calls.outer {
		if step := calls.step("", ""); step.At != steps[len(steps)-1].At {
			steps = append(steps, step)
		}
	}
	return steps
}

// elements converts bytes of an item's data, and gives 0 for what is not a constant number of them.
func elements(item *effect.Item, bytes poly.Poly) int64 {
	if n, constant := bytes.Constant(); constant && item.Stride > 0 {
		return (n + max(min(n, 1), -1)*(item.Stride-1)) / item.Stride
	}
	return 0
}

// gather keeps with each item those that have shared its data in this run, and completes the evidence of the run's faults.
func (m *machine) gather() {
	users := map[*object][]*clause{}
	for e := range m.ran {
		if e.obj != nil && !e.Item.Hidden && e.Item.Capture != ir.ByCopy {
			users[e.obj] = append(users[e.obj], e.clause)
		}
	}
	items := map[*object][]*Transfer{}
	for o, clauses := range users {
		slices.SortFunc(clauses, func(a, b *clause) int { return a.index - b.index })
		for _, c := range clauses {
			items[o] = append(items[o], &c.Transfer)
		}
	}
	for o, clauses := range users {
		for _, c := range clauses {
			if c.first == o {
				c.peers, c.allocated = items[o], o.site.step("", "").At.Pos
			}
		}
	}
	for i := range m.faults {
		f := &m.faults[i]
		o := f.obj
		f.Items, f.Owners, f.Origin, f.KernelWrites = items[o], items[f.holder], o.site.step("", "").At.Pos, o.kernelWrites
		for _, c := range m.order {
			if f.Siblings == nil && c.Construct == f.Construct && c.first != o && c.MappedAt.Known() {
				f.Siblings = c.peers
			}
			sameCount := f.element > 0 && c.Item.Stride > 0 && c.size.Times(f.element).Equal(o.size.Times(c.Item.Stride))
			if o.sized && c.first != o && (sameCount || c.Item.Mapper != "" && c.pushed.Equal(o.size)) {
				f.Alike = append(f.Alike, &c.Transfer)
			}
		}
	}
}
