// Package flow works out what a piece of raised code does to memory: which
// objects it reads and writes, at which offsets, in which loops and threads.
//
// It unfolds the code and all that it calls into one dependence graph, on which
// every question is then a walk. It imports outline/ir, poly and library, and
// does not know which language or compiler the code came from.
package flow

import (
	"iter"

	"omplens/analysis/library"
	"omplens/analysis/poly"
	"omplens/outline/ir"
)

// Graph is a region with its calls unfolded.
type Graph struct {
	Nodes     []*Node   // in the order of the code
	Arguments []*Object // what each of the region's arguments points to
	Objects   []*Object
	Accesses  []*Access // in the order of the code
	Scopes    []*Scope
	Loops     []*Loop
	// Opaque are the calls and operations whose effects cannot be seen.
	Opaque []*Node
	// Unknown is the object behind every pointer whose origin cannot be seen.
	Unknown *Object

	program *Program
	root    *Frame
	globals map[string]*Object
	values  values
	races   []Race
}

// Node is one operation or block argument, in one chain of calls.
type Node struct {
	Op     *ir.Op // nil for an argument
	Inputs []*Node
	Site   *Site
	Index  int
	// Refs are the objects that the value may point into.
	Refs []Ref
	// Varies holds the levels at which different members may compute different values.
	Varies ir.Level
	// Identifies holds the levels at which the value may single out one member.
	Identifies ir.Level

	kind     kind
	function library.Function
	typ      ir.Type
	locked   bool
	gates    []*Node // of a join: the conditions that choose among its inputs
	entries  int     // of a join: how many inputs come from outside a loop that it heads
	heads    *Loop   // of a join
	object   *Object // the one whose address this is
	value    poly.Poly
	state    evaluation
}

// kind is what a node means, where its operation's name does not say.
type kind uint8

const (
	operation kind = iota
	argument       // of the region
	join           // a block argument, or a function's result
	more           // whether a worksharing loop goes on
	iteration      // its number
	pure           // a library function of its arguments
	accesses       // one that only reads or writes what its arguments point to
	allocates
	member
	opaque
)

// Is reports whether n stands for an operation of that name.
func (n *Node) Is(name string) bool { return n.kind == operation && n.Op.Name == name }

// Frame is one unfolded call.
type Frame struct {
	Call     *Node // nil for the region itself
	Function *ir.Op
	values   map[*ir.Value]*Node
}

// Calls returns the calls that lead to n, outermost first.
func (n *Node) Calls() []*Node {
	if call := n.Site.Frame.Call; call != nil {
		return append(call.Calls(), call)
	}
	return nil
}

// Scope is a teams or a parallel construct.
type Scope struct {
	Op     *ir.Op
	Level  ir.Level
	Parent *Scope
}

// Concurrent reports whether more than one team or thread may run the construct.
func (s *Scope) Concurrent() bool { return !s.Op.Has("alone") }

// Contains reports whether inner is s or is nested in it. The nil scope contains all.
func (s *Scope) Contains(inner *Scope) bool {
	for inner != nil && inner != s {
		inner = inner.Parent
	}
	return inner == s
}

// Loop is a natural loop.
type Loop struct {
	Parent *Loop
	Header *Site
	// Level holds the levels across which the iterations are shared out; 0 if each member runs all.
	Level ir.Level

	count *Node // of a worksharing loop
	// test is the branch that ends the loop in its normal course, if there is one.
	test      *Control
	testsLast bool // the test is in the latch, so the body runs once before it
	breaks    bool // there are other ways out
	counter   *Counter
}

// Contains reports whether inner is l or is nested in it.
func (l *Loop) Contains(inner *Loop) bool {
	for inner != nil && inner != l {
		inner = inner.Parent
	}
	return inner == l
}

// Site is one block, in one chain of calls.
type Site struct {
	Frame *Frame
	Scope *Scope // nil outside any construct
	Loop  *Loop  // the innermost, in any frame
	Block *ir.Block

	parent   *Site     // that of the call or the construct
	controls []Control // the branches in its own region that decide whether it runs
	guard    *guard
}

// Control is a branch on which something depends.
type Control struct {
	Condition *Node
	Site      *Site
	// Holds is 1 where the condition must have been true, -1 where false, and otherwise 0.
	Holds int
	// Ends is the loop whose normal test this is, or nil.
	Ends *Loop
}

// guard is a list of the conditions that are known to hold, innermost first.
type guard struct {
	Control
	outer *guard
}

// Controls yields every branch that decides whether s runs.
func (s *Site) Controls() iter.Seq[Control] {
	return func(yield func(Control) bool) {
		seen := map[*Site]bool{nil: true}
		for work := []*Site{s}; len(work) > 0; {
			site := work[len(work)-1]
			work = work[:len(work)-1]
			if seen[site] {
				continue
			}
			seen[site] = true
			work = append(work, site.parent)
			for _, c := range site.controls {
				if !yield(c) {
					return
				}
				work = append(work, c.Site)
			}
		}
	}
}
