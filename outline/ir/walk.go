package ir

import "slices"

// WalkAfter visits the operations that can run after start in its function,
// nearest first. A path ends where visit returns false. It enters teams and
// parallel regions, but neither a target's nor a path that a throw takes.
func WalkAfter(start *Op, visit func(*Op) bool) {
	type point struct {
		block *Block
		index int
	}
	after := func(op *Op) point { return point{op.Block, slices.Index(op.Block.Ops, op) + 1} }
	seen := map[point]bool{}
	for work := []point{after(start)}; len(work) > 0; work = work[1:] {
		at := work[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		for _, op := range at.block.Ops[at.index:] {
			if !visit(op) {
				break
			}
			if op.Name != Target && op.Body() != nil {
				work = append(work, point{block: op.Body().Entry()})
				break
			}
			if op.Name == Return && op.Parent().Name != Func {
				work = append(work, after(op.Parent()))
			}
			for i, next := range op.Successors {
				if op.Name != Unwind || i == 0 {
					work = append(work, point{block: next})
				}
			}
		}
	}
}

// SameAddress reports whether two values are the same expression. Memory is
// taken not to change between the loads in them.
func SameAddress(a, b *Value) bool {
	if a, b = a.Uncast(), b.Uncast(); a == b {
		return true
	}
	if a.Def == nil || b.Def == nil || a.Def.Name != b.Def.Name {
		return false
	}
	switch a.Def.Name {
	case Address:
		return a.Symbol() == b.Symbol()
	case Offset, Load:
		return a.Def.Int("constant") == b.Def.Int("constant") && slices.EqualFunc(a.Def.Operands, b.Def.Operands, SameAddress)
	}
	return false
}
