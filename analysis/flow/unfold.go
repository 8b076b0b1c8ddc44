package flow

import (
	"slices"

	"omplens/outline/ir"
)

// Past these limits a call is opaque instead of unfolded, which costs precision only.
const (
	maxNodes     = 50_000
	maxCallDepth = 64
)

// unfolder builds the nodes of a graph.
type unfolder struct {
	*Graph
	locked bool     // inside a critical region, or holding a lock
	stack  []*ir.Op // the functions being unfolded
}

func (g *Graph) unfold(root *ir.Op) {
	u := &unfolder{Graph: g}
	g.root = &Frame{Function: root, values: map[*ir.Value]*Node{}}
	outside := &Site{Frame: g.root}
	for _, v := range root.Body().Entry().Args {
		n := u.add(&Node{kind: argument, typ: v.Type, Site: outside})
		n.object = g.newObject(Argument, n)
		g.Arguments = append(g.Arguments, n.object)
		g.root.values[v] = n
	}
	u.region(root.Body(), outside, g.root, nil)
}

func (u *unfolder) add(n *Node) *Node {
	n.Index, n.locked = len(u.Nodes), u.locked
	u.Nodes = append(u.Nodes, n)
	return n
}

// region unfolds r inside the site of its call or construct, and returns the join of its results.
func (u *unfolder) region(r *ir.Region, parent *Site, frame *Frame, scope *Scope) *Node {
	s := u.program.shape(r)
	sites := make([]*Site, len(s.Blocks))
	locked := make([]bool, len(s.Blocks))
	loops := map[*ir.Loop]*Loop{nil: parent.Loop}
	result := &Node{kind: join, Site: parent}
	locked[0] = u.locked
	for b, block := range s.Blocks {
		site := &Site{Frame: frame, Scope: scope, Block: block, parent: parent, guard: parent.guard}
		sites[b] = site
		if l := s.loops[b]; l != nil && l.Header == b {
			loops[l] = &Loop{Parent: loops[l.Parent], Header: site}
			u.Loops = append(u.Loops, loops[l])
		}
		site.Loop = loops[s.loops[b]]
		if b > 0 {
			u.enter(s, sites, b)
		}
		u.locked = locked[b]
		for _, op := range block.Ops {
			u.operation(op, site, result)
		}
		for _, next := range s.Succs[b] {
			locked[next] = locked[next] || u.locked
		}
	}
	link(s, sites, loops)
	for _, site := range sites {
		if len(result.Inputs) > 1 && condition(site) != nil {
			result.gates = append(result.gates, condition(site))
		}
	}
	return result
}

// enter makes the nodes of a block's arguments, and notes what is known on the way in.
func (u *unfolder) enter(s *shape, sites []*Site, b int) {
	site, above := sites[b], s.Dominators.Parent[b]
	site.guard = sites[above].guard
	if holds := s.holds(above, b); holds != 0 {
		site.guard = &guard{Control{Condition: condition(sites[above]), Site: sites[above], Holds: holds}, site.guard}
	}
	for _, v := range site.Block.Args {
		n := u.add(joinOf(site.Frame, v))
		n.Site, n.entries = site, len(n.Inputs)
		if site.Loop != nil && site.Loop.Header == site {
			n.heads = site.Loop
		}
	}
}

func joinOf(frame *Frame, arg *ir.Value) *Node {
	if frame.values[arg] == nil {
		frame.values[arg] = &Node{kind: join, typ: arg.Type}
	}
	return frame.values[arg]
}

// condition returns the value on which a site branches, or nil.
func condition(site *Site) *Node {
	if last := site.Block.Terminator(); last.Name == ir.Branch || last.Name == ir.Switch {
		return site.Frame.values[last.Operands[0]]
	}
	return nil
}

// link adds what needs the whole region: a block can depend on a branch after it.
func link(s *shape, sites []*Site, loops map[*ir.Loop]*Loop) {
	ends := map[int]*Loop{}
	for b, site := range sites {
		for i, next := range s.Succs[b] {
			inner := s.loops[b]
			for l := inner; l != nil && !l.Contains(s.loops[next]) && s.returning[next]; l = l.Parent {
				loop, latch := loops[l], slices.ContainsFunc(s.Succs[b], func(n int) bool { return s.leadsTo(n, l.Header) })
				if l != inner || loop.test != nil || site.Block.Terminator().Name != ir.Branch || b != l.Header && !latch {
					loop.breaks = true
					continue
				}
				loop.test = &Control{Condition: condition(site), Site: site, Holds: 2*i - 1}
				loop.testsLast, ends[b] = latch, loop
			}
		}
	}
	for b, site := range sites {
		for _, c := range s.controllers[b] {
			site.controls = append(site.controls, Control{Condition: condition(sites[c]), Site: sites[c], Holds: s.holds(c, b), Ends: ends[c]})
		}
		if b == 0 || len(site.Block.Args) == 0 {
			continue
		}
		var gates []*Node
		for _, c := range s.gates(b) {
			if n := condition(sites[c]); n != nil {
				gates = append(gates, n)
			}
		}
		for _, v := range site.Block.Args {
			site.Frame.values[v].gates = gates
		}
	}
}

func (u *unfolder) operation(op *ir.Op, site *Site, result *Node) {
	frame := site.Frame
	inputs := make([]*Node, len(op.Operands))
	for i, v := range op.Operands {
		inputs[i] = frame.values[v]
	}
	switch op.Name {
	case ir.Jump:
		for i, v := range op.Successors[0].Args {
			n := joinOf(frame, v)
			n.Inputs = append(n.Inputs, inputs[i])
		}
	case ir.Return:
		result.Inputs = append(result.Inputs, inputs...)
	case ir.Branch, ir.Switch, ir.Unwind, ir.Unreachable, ir.OnDevice, ir.Depend, ir.Wait:
	case ir.Lock, ir.Unlock:
		u.locked = op.Name == ir.Lock
	case ir.Iterate:
		frame.values[op.Results[0]] = u.add(&Node{kind: more, Op: op, Site: site})
		frame.values[op.Results[1]] = u.add(&Node{kind: iteration, Op: op, Site: site, Inputs: inputs})
		if site.Loop != nil && site.Loop.Header == site {
			site.Loop.Level, site.Loop.count = op.Level(), inputs[0]
		}
	case ir.Teams, ir.Parallel:
		scope := &Scope{Op: op, Level: ir.AcrossThreads, Parent: site.Scope}
		if op.Name == ir.Teams {
			scope.Level = ir.AcrossTeams
		}
		u.Scopes = append(u.Scopes, scope)
		u.region(op.Body(), site, frame, scope)
	default:
		n := u.add(&Node{Op: op, Site: site, Inputs: inputs})
		if len(op.Results) > 0 {
			n.typ = op.Results[0].Type
		}
		if op.Name == ir.Call {
			n = u.call(n)
		} else if !op.Raised() {
			u.giveUp(n)
		}
		for _, v := range op.Results {
			frame.values[v] = n
		}
	}
}

func (u *unfolder) giveUp(n *Node) *Node {
	n.kind, u.Opaque = opaque, append(u.Opaque, n)
	return n
}

// call unfolds a call if it can, and returns the node of its result.
func (u *unfolder) call(n *Node) *Node {
	callee, arguments := n.Op.Text("callee"), n.Inputs
	if callee == "" && arguments[0].Is(ir.Address) {
		callee, arguments = arguments[0].Op.Text("symbol"), arguments[1:]
	}
	if u.callLibrary(n, callee) {
		return n
	}
	function := u.program.symbols.Lookup(callee)
	body := function.Body()
	if body == nil || len(body.Entry().Args) > len(arguments) ||
		len(u.Nodes) > maxNodes || len(u.stack) > maxCallDepth || slices.Contains(u.stack, function) {
		return u.giveUp(n)
	}
	frame := &Frame{Call: n, Function: function, values: map[*ir.Value]*Node{}}
	for i, v := range body.Entry().Args {
		frame.values[v] = arguments[i]
	}
	u.stack = append(u.stack, function)
	result := u.region(body, n.Site, frame, n.Site.Scope)
	u.stack = u.stack[:len(u.stack)-1]
	if len(result.Inputs) == 1 {
		return result.Inputs[0]
	}
	result.typ, result.entries = n.typ, len(result.Inputs)
	return u.add(result)
}
