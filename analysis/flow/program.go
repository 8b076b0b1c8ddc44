package flow

import "omplens/outline/ir"

// Program is the code that graphs are built from. It keeps what is known of each
// function, so that kernels that call the same one share the work.
type Program struct {
	symbols ir.Symbols
	shapes  map[*ir.Region]*shape
}

// NewProgram returns the program that has these functions and globals.
func NewProgram(symbols ir.Symbols) *Program {
	return &Program{symbols: symbols, shapes: map[*ir.Region]*shape{}}
}

// Build analyses the region of a function or a target.
func (p *Program) Build(root *ir.Op) *Graph {
	g := &Graph{program: p, globals: map[string]*Object{}}
	g.Unknown = g.newObject(Unknown, nil)
	g.unfold(root)
	g.solvePointers()
	g.recordAccesses()
	g.solveVariation()
	g.evaluateAll()
	return g
}

// shape is a region's control flow.
type shape struct {
	*ir.CFG
	loops       []*ir.Loop
	controllers [][]int
	returning   []bool // a failed assertion or a throw is not a way out of a loop
}

func (p *Program) shape(r *ir.Region) *shape {
	if p.shapes[r] == nil {
		cfg := ir.NewCFG(r)
		p.shapes[r] = &shape{CFG: cfg, loops: cfg.Loops(), controllers: cfg.Controllers(), returning: cfg.Returning()}
	}
	return p.shapes[r]
}

// holds returns what is known of branch's condition in block b: 1 true, -1 false, 0 nothing.
func (s *shape) holds(branch, b int) int {
	if s.Blocks[branch].Terminator().Name != ir.Branch {
		return 0
	}
	for i, next := range s.Succs[branch] {
		if len(s.Preds[next]) == 1 && s.Dominators.Dominates(next, b) {
			return 1 - 2*i
		}
	}
	return 0
}

// gates returns the blocks whose branches choose by which way control reaches a join.
func (s *shape) gates(join int) []int {
	top := s.Dominators.Parent[join]
	seen := map[int]bool{}
	var found []int
	for work := append([]int(nil), s.Preds[join]...); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[b] || !s.Dominators.Dominates(top, b) {
			continue
		}
		seen[b] = true
		found = append(found, b)
		if b != top {
			work = append(work, s.controllers[b]...)
		}
	}
	return found
}

// leadsTo reports whether b is the header, or only jumps to it.
func (s *shape) leadsTo(b, header int) bool {
	return b == header || len(s.Blocks[b].Ops) == 1 && len(s.Succs[b]) == 1 && s.Succs[b][0] == header
}
