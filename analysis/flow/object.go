package flow

import (
	"slices"

	"omplens/outline/ir"
)

// Origin says where an object comes from.
type Origin uint8

// The origins.
const (
	Unknown  Origin = iota
	Argument        // what an argument of the region points to
	Global
	Pointee // what a pointer in Parent points to when the region starts
	Local   // allocated in the region
)

// Object is a piece of memory.
type Object struct {
	Origin Origin
	Node   *Node  // the argument, the allocation, or the first load of the pointer
	Symbol string // of a global
	Global *ir.Op // its definition, if there is one
	Parent *Object
	At     int64 // where in Parent the pointer is; may be ir.AnyOffset
	// Many is whether it stands for several pieces, such as the rows of a table.
	Many     bool
	Children []*Object
	Accesses []*Access
	// Exposed is whether its address is compared, turned into a number or stored.
	Exposed bool

	escape   *Node
	pointers map[int64][]Ref // those stored in it, by offset
	copies   []copied
	writes   []*Access
	varies   map[ir.Type]ir.Level // of the values stored in it; "" for those of any type
}

// Ref is a pointer into an object.
type Ref struct {
	Object *Object
	Offset int64 // may be ir.AnyOffset
}

// copied says that some of an object's bytes come from another.
type copied struct {
	at, size int64 // size is 0 if unknown
	from     Ref
}

func (g *Graph) newObject(origin Origin, n *Node) *Object {
	o := &Object{Origin: origin, Node: n}
	g.Objects = append(g.Objects, o)
	return o
}

// Global returns the object of a global that the code names, or nil.
func (g *Graph) Global(symbol string) *Object { return g.globals[symbol] }

func (g *Graph) global(symbol string) *Object {
	if g.globals[symbol] == nil {
		o := g.newObject(Global, nil)
		o.Symbol, o.Global = symbol, g.program.symbols.Lookup(symbol)
		g.globals[symbol] = o
	}
	return g.globals[symbol]
}

// child returns what the pointer at an offset pointed to at the start. A load
// that follows its own result, as along a list, gets the object that it made before.
func (g *Graph) child(o *Object, at int64, load *Node) *Object {
	if o.Origin == Unknown {
		return o
	}
	if i := slices.IndexFunc(o.Children, func(c *Object) bool { return c.At == at }); i >= 0 {
		return o.Children[i]
	}
	for above := o; above.Origin == Pointee; above = above.Parent {
		if above.Node == load {
			above.Many = true
			return above
		}
	}
	c := g.newObject(Pointee, load)
	c.Parent, c.At, c.Many = o, at, at == ir.AnyOffset || o.Many
	o.Children = append(o.Children, c)
	return c
}

// Root returns the argument, global or local from which o is reached.
func (o *Object) Root() *Object {
	for o.Parent != nil {
		o = o.Parent
	}
	return o
}

// Escape returns an opaque call or operation that can reach o, or nil.
func (o *Object) Escape() *Node {
	for o.escape == nil && o.Parent != nil {
		o = o.Parent
	}
	return o.escape
}

// Scope returns the construct to whose members o is private, or nil.
func (o *Object) Scope() *Scope {
	if o.Origin == Local {
		return o.Node.Site.Scope
	}
	return nil
}

// Constant reports whether o is a constant global, or code.
func (o *Object) Constant() bool {
	return o.Global != nil && (o.Global.Has("constant") || o.Global.Name == ir.Func)
}

// PointsTo reports whether n may point into o.
func (n *Node) PointsTo(o *Object) bool {
	return slices.ContainsFunc(n.Refs, func(r Ref) bool { return r.Object == o })
}
