package flow

import (
	"omplens/analysis/poly"
	"omplens/outline/ir"
	"omplens/outline/source"
)

// Access is a read or a write of one object.
type Access struct {
	*Node
	Object  *Object
	Address *Node
	Write   bool
	// Sure is whether the address can point into no other object.
	Sure bool

	graph *Graph
	at    int64   // the constant offset, or ir.AnyOffset
	size  int64   // 0 if not constant
	of    ir.Type // of the value; "" for plain bytes
}

func (g *Graph) recordAccesses() {
	for _, n := range g.Nodes {
		switch {
		case n.Is(ir.Load):
			g.record(n, n.Inputs[0], false, n.Op.Int("size"), n.typ)
		case n.Is(ir.Store):
			g.record(n, n.Inputs[1], true, n.Op.Int("size"), n.Inputs[0].typ)
			expose(n.Inputs[0])
		case n.Is(ir.Copy) || n.Is(ir.Fill):
			size, _ := n.Inputs[2].literal()
			if n.Is(ir.Copy) {
				g.record(n, n.Inputs[1], false, size, "")
			}
			g.record(n, n.Inputs[0], true, size, "")
		case n.kind == accesses:
			for i, input := range n.Inputs {
				if use := n.function.Uses(i); use != '-' {
					g.record(n, input, use == 'w', 0, "")
				}
			}
		case n.Is(ir.Compare) || n.Is(ir.Compute) || n.Is(ir.Cast) && n.typ != ir.Pointer:
			expose(n.Inputs...)
		}
	}
}

func expose(pointers ...*Node) {
	for _, n := range pointers {
		for _, r := range n.Refs {
			r.Object.Exposed = true
		}
	}
}

func (g *Graph) record(n, address *Node, write bool, size int64, of ir.Type) {
	if of == ir.Aggregate {
		of = ""
	}
	for _, r := range address.Refs {
		a := &Access{
			Node: n, Object: r.Object, Address: address, Write: write, Sure: len(address.Refs) == 1 && r.Object != g.Unknown,
			graph: g, at: r.Offset, size: size, of: of,
		}
		g.Accesses = append(g.Accesses, a)
		r.Object.Accesses = append(r.Object.Accesses, a)
		if write {
			r.Object.writes = append(r.Object.writes, a)
		}
	}
}

// Offset returns where in its object the access starts, in bytes.
func (a *Access) Offset() poly.Poly { return a.graph.Value(a.Address) }

// Size returns how many bytes are accessed, if that is known.
func (a *Access) Size() (poly.Poly, bool) {
	if a.Is(ir.Copy) || a.Is(ir.Fill) {
		return a.graph.Value(a.Inputs[2]), true
	}
	return poly.Const(a.size), a.size > 0
}

// IsPlumbing reports whether a read only fetches a pointer, or makes the private copy of a record.
func (a *Access) IsPlumbing() bool {
	if a.Is(ir.Copy) {
		return a.at == 0 && a.Object.Origin == Argument && len(a.Object.Children) > 0
	}
	return a.of == ir.Pointer
}

// Synchronised reports whether the access is atomic or made under a lock.
func (a *Access) Synchronised() bool { return a.locked || a.Op.Has("atomic") }

// Touches reports whether the access may overlap some bytes of its object. A size of 0 means all.
func (a *Access) Touches(offset, size int64) bool {
	return a.at == ir.AnyOffset || offset == ir.AnyOffset || size == 0 ||
		a.at < offset+size && (a.size == 0 || offset < a.at+a.size)
}

// overlaps is Touches for a value of some type. An element of unknown index is
// taken not to be a member of another type, as the languages' aliasing rules allow.
func (a *Access) overlaps(offset, size int64, of ir.Type) bool {
	unplaced := a.at == ir.AnyOffset || offset == ir.AnyOffset
	return a.Touches(offset, size) && (!unplaced || a.of == of || a.of == "" || of == "")
}

// Loc returns where n is in the source, or else the nearest call that has a place.
func (n *Node) Loc() source.Pos {
	for ; n != nil; n = n.Site.Frame.Call {
		if n.Op != nil && n.Op.Loc.Known() {
			return n.Op.Loc
		}
	}
	return source.Pos{}
}
