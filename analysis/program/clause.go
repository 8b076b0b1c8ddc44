package program

import (
	"cmp"
	"slices"
	"strconv"

	"omplens/analysis/effect"
	"omplens/analysis/poly"
	"omplens/outline/ir"
	"omplens/outline/source"
)

// clause is an item of a construct, and what all runs have seen it do.
type clause struct {
	Transfer
	index int // in the order in which they first ran
	// origin and size are the offset and the bytes of its storage, when it last ran.
	origin, size poly.Poly
	pushed       poly.Poly // the bytes of the last section that its mapper added
	// first is the data that it first ran on, allocated where that comes from, and peers all the items of that data.
	first     *object
	allocated source.Pos
	peers     []*Transfer
	// implicitMembers is whether it holds together members that are all implicit.
	implicitMembers bool

	used bool // something used a mapping that it made
	// needed is whether a copy back, and a copy in, was ever of use, and differed
	// whether the two sides could differ when it was made.
	needed, differed [2]bool
	repeated         *Step // the loop in which it copies for nothing
	faulty           bool  // its data is part of a wrong result
}

func (a *analyser) clause(c *effect.Construct, item *effect.Item) *clause {
	if a.clauses[item] == nil {
		made := &clause{Transfer: Transfer{Construct: c, Item: item}, index: len(a.order)}
		made.implicitMembers = !slices.ContainsFunc(c.Items, func(other *effect.Item) bool {
			return !other.Hidden && !other.Implicit && other.Capture == ir.NotPassed
		})
		a.clauses[item], a.order = made, append(a.order, made)
	}
	return a.clauses[item]
}

// fault returns a fault that stands on the item, under its own name unless another is given.
func (c *clause) fault(kind Kind, cause Cause, name string) Fault {
	return Fault{Kind: kind, Cause: cause, Name: cmp.Or(name, c.Item.Name), At: c.Item.Range, Construct: c.Construct, Item: c.Item,
		Evidence: Evidence{Transfer: &c.Transfer, Items: c.peers, Origin: c.allocated}}
}

func (c *clause) step(message string) Step { return Step{At: c.Item.Range, Message: message} }

// memberAt names what is at an offset of the item's object.
func (c *clause) memberAt(offset poly.Poly) string {
	n, _ := offset.Sub(c.origin).Constant()
	return c.Item.MemberAt(n)
}

// nameFor names some bytes of the item's storage: a member if they are within one record.
func (c *clause) nameFor(bytes span) string {
	if n, constant := bytes.size().Constant(); constant && n < c.Item.ElementSize && !bytes.anywhere {
		return c.memberAt(bytes.low)
	}
	return c.Item.Name
}

// noteEntry keeps the books of an item that has found or made its mapping.
func (m *machine) noteEntry(e *entry, mem *memory, fresh bool) {
	bytes := e.Item.Bytes
	if n, constant := e.size.Constant(); constant {
		bytes = strconv.FormatInt(n, 10)
	}
	if e.Runs > e.Absent && e.Bytes != bytes {
		bytes = e.Item.Bytes
	}
	m.noteItem(e, [2]EventKind{Visited, Mapped}[flag(fresh)])
	e.Runs, e.Bytes = e.Runs+1, bytes
	if n, constant := e.size.Constant(); !mem.uncertain && (!constant || n == 0 || n >= leastCopy) {
		m.informed++
	}
	switch {
	case mem.uncertain && (fresh || e.record == nil):
		e.Unknown++
	case fresh:
		e.Allocates++
	case e.record.creator.Construct != nil && e.record.creator.Construct != e.Construct:
		e.MappedAt = e.record.creator.Item.Range
	}
}

// judgeClauses reports what is true of an item only if it is true each time that the item runs.
func (a *analyser) judgeClauses() {
	a.result.Transfers = map[source.Pos][]*Transfer{}
	// An item of a template or a header is one for the user, and must do badly in each instantiation.
	type place struct {
		at   source.Pos
		name string
	}
	twins := map[place][]*clause{}
	var places []place
	// The costs of a construct can wait until it is right.
	faulty := map[*effect.Construct]bool{}
	for _, c := range a.order {
		faulty[c.Construct] = faulty[c.Construct] || c.faulty
	}
	for _, c := range a.order {
		c.faulty = faulty[c.Construct]
		if p := (place{c.Item.Range.Pos, c.Item.Name}); !c.Item.Hidden && c.Runs > 0 {
			a.result.Transfers[p.at] = append(a.result.Transfers[p.at], &c.Transfer)
			if twins[p] = append(twins[p], c); len(twins[p]) == 1 {
				places = append(places, p)
			}
		}
	}
	for _, p := range places {
		if fault, found := judge(twins[p]); found {
			a.result.Faults = append(a.result.Faults, fault)
		}
	}
}

func judge(twins []*clause) (Fault, bool) {
	all := func(test func(*clause) bool) bool {
		return !slices.ContainsFunc(twins, func(c *clause) bool { return !test(c) })
	}
	c := twins[0]
	if i := slices.IndexFunc(twins, func(c *clause) bool { return c.repeated != nil }); i >= 0 {
		c = twins[i]
	}
	switch {
	case !all(func(c *clause) bool { return !c.faulty }):
		return Fault{}, false
	case all(func(c *clause) bool { return c.Absent == c.Runs }):
		return c.fault(NotPresent, Harmless, ""), c.Construct.Kind == effect.Update || c.Item.Flags&ir.UseDevice != 0
	case all(func(c *clause) bool { return c.Allocates > 0 && c.Unknown == 0 && !c.used }):
		// The kernel's own rule knows better what a kernel uses.
		return c.fault(UnusedMap, Plain, ""), c.Construct.Kind == effect.Enter && c.Item.Clause == "map"
	case c.repeated != nil:
		f := c.fault(TransferInLoop, Plain, "")
		f.Witness = []Step{*c.repeated}
		return f, true
	}
	for _, in := range []int{0, 1} {
		copies := func(c *clause) bool { return []int{c.CopiesOut, c.CopiesIn}[in] > 0 }
		if slices.ContainsFunc(twins, copies) && all(func(c *clause) bool { return !c.needed[in] && c.Unknown == 0 }) {
			cause := []Cause{Plain, CopyIn}[in]
			if all(func(c *clause) bool { return !c.differed[in] }) {
				cause = NeverWritten
			}
			f := c.fault(RedundantTransfer, cause, "")
			f.ToDevice = in == 1
			return f, true
		}
	}
	return Fault{}, false
}
