package flow

import (
	"maps"
	"slices"

	"omplens/outline/ir"
)

// solver finds what each value may point to: an inclusion analysis, after
// Andersen, "Program Analysis and Specialization for the C Programming Language"
// (1994), that tells constant offsets apart and ignores the order of stores.
type solver struct {
	*Graph
	changed bool
}

func (g *Graph) solvePointers() {
	s := solver{Graph: g, changed: true}
	for s.changed {
		s.changed = false
		for _, n := range g.Nodes {
			s.visit(n)
		}
	}
}

// include adds a pointer to a set. Two offsets into one object become any offset.
func (s *solver) include(set *[]Ref, r Ref) {
	switch i := slices.IndexFunc(*set, func(old Ref) bool { return old.Object == r.Object }); {
	case i < 0:
		*set, s.changed = append(*set, r), true
	case (*set)[i].Offset != r.Offset && (*set)[i].Offset != ir.AnyOffset:
		(*set)[i].Offset, s.changed = ir.AnyOffset, true
	}
}

func shift(offset, by int64) int64 {
	if offset == ir.AnyOffset || by == ir.AnyOffset {
		return ir.AnyOffset
	}
	return offset + by
}

// flowInto makes n point to whatever the inputs do, some bytes on.
func (s *solver) flowInto(n *Node, by int64, inputs ...*Node) {
	for _, input := range inputs {
		for _, r := range input.Refs {
			s.include(&n.Refs, Ref{r.Object, shift(r.Offset, by)})
		}
	}
}

func holdsPointers(t ir.Type) bool { return t == ir.Pointer || t == ir.Aggregate }

func (s *solver) visit(n *Node) {
	switch {
	case n.kind == join:
		s.flowInto(n, 0, n.Inputs...)
	case n.kind == opaque:
		for _, input := range n.Inputs {
			s.escapeAll(input.Refs, n)
		}
		if holdsPointers(n.typ) {
			s.include(&n.Refs, Ref{s.Unknown, ir.AnyOffset})
		}
	case n.kind == allocates || n.Is(ir.Alloc):
		if n.object == nil {
			n.object = s.newObject(Local, n)
		}
	case n.kind == operation:
		s.visitOperation(n)
	}
	if n.object != nil && (n.kind != argument || holdsPointers(n.typ)) {
		s.include(&n.Refs, Ref{n.object, 0})
	}
}

func (s *solver) visitOperation(n *Node) {
	switch n.Op.Name {
	case ir.Address:
		n.object = s.global(n.Op.Text("symbol"))
	case ir.Offset:
		by := n.Op.Int("constant")
		for i := 1; i < len(n.Inputs); i += 2 {
			index, known := n.Inputs[i].literal()
			stride, constant := n.Inputs[i+1].literal()
			if by = shift(by, index*stride); !known || !constant {
				by = ir.AnyOffset
			}
		}
		s.flowInto(n, by, n.Inputs[0])
	case ir.Cast:
		s.flowInto(n, 0, n.Inputs[0])
		if _, literal := n.Inputs[0].literal(); n.typ == ir.Pointer && n.Inputs[0].typ != ir.Pointer && len(n.Refs) == 0 && !literal {
			s.include(&n.Refs, Ref{s.Unknown, ir.AnyOffset})
		}
	case ir.DeviceAddress:
		s.flowInto(n, 0, n.Inputs[0])
	case ir.Select:
		s.flowInto(n, 0, n.Inputs[1:]...)
	case ir.Add, ir.Sub, ir.Compute:
		distance := n.Op.Name == ir.Sub && n.Inputs[1].isAddress()
		if !distance && (holdsPointers(n.typ) || n.typ == ir.Int64) {
			s.flowInto(n, ir.AnyOffset, n.Inputs...)
		}
	case ir.Load:
		for i := 0; i < len(n.Inputs[0].Refs); i++ {
			s.load(n, n.Inputs[0].Refs[i], 0)
		}
	case ir.Store:
		s.store(n)
	case ir.Copy:
		s.copy(n)
	}
}

// literal returns n's value if it is an integer constant.
func (n *Node) literal() (int64, bool) {
	if n = n.uncast(); n.Is(ir.Constant) {
		return n.Op.Result().Constant()
	}
	return 0, false
}

func (n *Node) uncast() *Node {
	for n.Is(ir.Cast) {
		n = n.Inputs[0]
	}
	return n
}

func (n *Node) isAddress() bool { return n.uncast().typ == ir.Pointer }

// maxCopies bounds the chain of copies through which a load is traced.
const maxCopies = 16

func (s *solver) load(n *Node, at Ref, depth int) {
	if !holdsPointers(n.typ) && (n.typ != ir.Int64 || at.Offset == ir.AnyOffset) {
		return
	}
	o := at.Object
	if n.typ == ir.Aggregate {
		at.Offset = ir.AnyOffset
	}
	offsets := []int64{at.Offset, ir.AnyOffset}
	if at.Offset == ir.AnyOffset {
		offsets = slices.Sorted(maps.Keys(o.pointers))
	}
	for _, offset := range offsets {
		for _, r := range o.pointers[offset] {
			s.include(&n.Refs, r)
		}
	}
	for _, c := range o.copies {
		inside := c.at == ir.AnyOffset || at.Offset == ir.AnyOffset || c.at <= at.Offset && (c.size == 0 || at.Offset < c.at+c.size)
		if inside && depth < maxCopies && c.from.Object != o {
			from := shift(c.from.Offset, shift(at.Offset, -c.at))
			if c.at == ir.AnyOffset {
				from = ir.AnyOffset
			}
			s.load(n, Ref{c.from.Object, from}, depth+max(1, len(o.copies)))
		}
	}
	switch {
	case !holdsPointers(n.typ):
	case o.Origin != Local:
		s.include(&n.Refs, Ref{s.child(o, at.Offset, n), 0})
	case o.escape != nil:
		s.include(&n.Refs, Ref{s.Unknown, ir.AnyOffset})
	}
}

func (s *solver) store(n *Node) {
	value := n.Inputs[0]
	if len(value.Refs) == 0 {
		return
	}
	for _, at := range n.Inputs[1].Refs {
		o := at.Object
		if value.typ == ir.Aggregate {
			at.Offset = ir.AnyOffset
		}
		if o.pointers == nil {
			o.pointers = map[int64][]Ref{}
		}
		set := o.pointers[at.Offset]
		for _, r := range value.Refs {
			s.include(&set, r)
		}
		o.pointers[at.Offset] = set
		if escape := o.Escape(); escape != nil {
			s.escapeAll(value.Refs, escape)
		}
	}
}

func (s *solver) copy(n *Node) {
	size, _ := n.Inputs[2].literal()
	for _, to := range n.Inputs[0].Refs {
		for _, from := range n.Inputs[1].Refs {
			if c := (copied{at: to.Offset, size: size, from: from}); !slices.Contains(to.Object.copies, c) {
				to.Object.copies, s.changed = append(to.Object.copies, c), true
			}
			// The pointers in the source are in the escaped copy too.
			if escape := to.Object.Escape(); escape != nil {
				s.escapeAll([]Ref{from}, escape)
			}
		}
	}
}

// escapeAll marks objects as reachable from an opaque call. What they point to
// follows when the stores into them are next visited.
func (s *solver) escapeAll(refs []Ref, through *Node) {
	for _, r := range refs {
		if r.Object.escape == nil {
			r.Object.escape, s.changed = through, true
		}
	}
}
