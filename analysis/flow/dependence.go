package flow

import (
	"slices"

	"omplens/outline/ir"
)

const bothLevels = ir.AcrossTeams | ir.AcrossThreads

// solveVariation finds the values that may differ between teams or threads.
func (g *Graph) solveVariation() {
	for changed := true; changed; {
		changed = false
		for _, n := range g.Nodes {
			varies, identifies := n.ownVariation()
			for _, inputs := range [][]*Node{n.Inputs, n.gates} {
				for _, input := range inputs {
					varies, identifies = varies|input.Varies, identifies|input.Identifies
				}
			}
			if varies |= identifies; varies != n.Varies || identifies != n.Identifies {
				n.Varies, n.Identifies, changed = varies, identifies, true
			}
		}
		for _, a := range g.Accesses {
			if a.Write && a.Object.noteWrite(a) {
				changed = true
			}
		}
	}
}

// identity is the key under which an object notes the identifying values that are stored in it.
const identity ir.Type = "identity"

// ownVariation returns what n has regardless of its inputs.
func (n *Node) ownVariation() (varies, identifies ir.Level) {
	varies, identifies = n.Varies, n.Identifies
	switch {
	case n.kind == iteration:
		varies |= n.Op.Level()
	case n.Is(ir.Member) || n.Is(ir.Chosen):
		identifies |= n.Op.Level()
	case n.kind == opaque && !slices.ContainsFunc(n.Inputs, func(input *Node) bool { return !input.Is(ir.Constant) }):
		// With nothing to go on, its result can only tell where or when it runs.
		identifies = bothLevels
	case n.kind == opaque || n.kind == accesses || n.kind == allocates:
		varies = bothLevels
	case n.Is(ir.Load) && n.Op.Has("atomic"):
		identifies = bothLevels
	case n.Is(ir.Load) || n.Is(ir.Copy):
		for _, r := range n.source().Refs {
			varies |= r.Object.variation(n.typ)
			if r.Object.Origin == Local {
				identifies |= r.Object.varies[identity]
			}
		}
	}
	return varies, identifies
}

// source returns the address from which a load or a copy reads.
func (n *Node) source() *Node {
	if n.Is(ir.Copy) {
		return n.Inputs[1]
	}
	return n.Inputs[0]
}

func (o *Object) variation(of ir.Type) (varies ir.Level) {
	if o.Escape() != nil || o.Origin == Unknown {
		return bothLevels
	}
	for t, level := range o.varies {
		if t == of || t == "" || of == "" || of == ir.Aggregate {
			varies |= level
		}
	}
	return varies
}

// noteWrite reports whether a write makes the object's contents vary more than was known.
func (o *Object) noteWrite(a *Access) bool {
	varies := a.Varies
	for g := a.Site.guard; g != nil; g = g.outer {
		varies |= g.Condition.Varies
	}
	if o.varies[a.of]&varies == varies && o.varies[identity]&a.Identifies == a.Identifies {
		return false
	}
	if o.varies == nil {
		o.varies = map[ir.Type]ir.Level{}
	}
	o.varies[a.of] |= varies
	o.varies[identity] |= a.Identifies
	return true
}

// Slice says which dependences a walk follows, beyond operands and memory.
type Slice struct {
	Control bool // also the branches that choose a value or allow an effect
	// Skip is an object whose loads end the walk.
	Skip *Object
}

// Reaches reports whether any of the nodes depends on one for which found holds.
func (s Slice) Reaches(from []*Node, found func(*Node) bool) bool {
	seen := map[*Node]bool{nil: true}
	seenObjects := map[*Object]bool{s.Skip: true}
	seenSites := map[*Site]bool{}
	for work := slices.Clone(from); len(work) > 0; {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[n] {
			continue
		}
		if seen[n] = true; found(n) {
			return true
		}
		work = append(work, n.Inputs...)
		if s.Control {
			work = append(work, n.gates...)
			if n.hasEffect() && !seenSites[n.Site] {
				seenSites[n.Site] = true
				for c := range n.Site.Controls() {
					work = append(work, c.Condition)
				}
			}
		}
		for _, o := range n.readObjects() {
			if !seenObjects[o] {
				seenObjects[o] = true
				for _, write := range o.writes {
					work = append(work, write.Node)
				}
			}
		}
	}
	return false
}

func (n *Node) hasEffect() bool {
	return n.Is(ir.Store) || n.Is(ir.Copy) || n.Is(ir.Fill) || n.kind == opaque || n.kind == accesses
}

func (n *Node) readObjects() []*Object {
	var pointers []*Node
	switch {
	case n.Is(ir.Load) || n.Is(ir.Copy):
		pointers = []*Node{n.source()}
	case n.kind == opaque || n.kind == accesses:
		pointers = n.Inputs
	}
	var objects []*Object
	for _, p := range pointers {
		for _, r := range p.Refs {
			objects = append(objects, r.Object)
		}
	}
	return objects
}

// Influences reports whether what is read from o can change anything that
// outlasts the region, other than the objects for which ignore holds.
func (g *Graph) Influences(o *Object, ignore func(*Object) bool) bool {
	if o.Escape() != nil {
		return true
	}
	var effects []*Node
	for _, n := range g.Nodes {
		if n.kind == opaque || n.kind == accesses {
			effects = append(effects, n)
		}
	}
	for _, a := range g.Accesses {
		if a.Write && a.Object.Origin != Local && !ignore(a.Object) {
			effects = append(effects, a.Node)
		}
	}
	return Slice{Control: true}.Reaches(effects, func(n *Node) bool { return slices.Contains(n.readObjects(), o) })
}
