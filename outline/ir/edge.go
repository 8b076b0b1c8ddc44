package ir

import "slices"

// JumpTo makes b end in a jump to next, in place of its terminator. Neither
// next nor b's former successors may have arguments.
func (b *Block) JumpTo(next *Block) {
	last := b.Terminator()
	*last = Op{Name: Jump, Loc: last.Loc, Successors: []*Block{next}, Block: b}
}

// Retarget sends b's edges that go to old to next instead.
func (b *Block) Retarget(old, next *Block) {
	for i, s := range b.Successors() {
		if s == old {
			b.Terminator().Successors[i] = next
		}
	}
}

// Edge returns the jump that carries arguments from b to its successor next.
// Only a jump can, so after any other terminator the edge gets its own block.
func (b *Block) Edge(next *Block) *Op {
	last := b.Terminator()
	if last.Name == Jump {
		return last
	}
	if i := slices.IndexFunc(last.Successors, func(s *Block) bool {
		return s.Name == edgeName && s.Successors()[0] == next
	}); i >= 0 && !slices.Contains(last.Successors, next) {
		return last.Successors[i].Terminator()
	}
	edge := b.Region.AddBlock(edgeName)
	b.Retarget(next, edge)
	return edge.Append(&Op{Name: Jump, Loc: last.Loc, Successors: []*Block{next}})
}

const edgeName = "split.edge"

// Become turns op into another operation, and keeps its place and its results.
func (op *Op) Become(name string, operands ...*Value) *Op {
	op.Name, op.Operands, op.Attributes = name, operands, nil
	return op
}

// Remove deletes, from every block under op, the operations for which drop is true.
func (op *Op) Remove(drop func(*Op) bool) {
	for _, r := range op.Regions {
		for _, b := range r.Blocks {
			b.Ops = slices.DeleteFunc(b.Ops, drop)
			for _, inner := range b.Ops {
				inner.Remove(drop)
			}
		}
	}
}

// Base strips casts and offsets from an address. It also returns their sum, and
// whether that is constant.
func (v *Value) Base() (base *Value, offset int64, constant bool) {
	constant = true
	for v = v.Uncast(); v.DefinedBy(Offset) != nil; v = v.Def.Operands[0].Uncast() {
		offset += v.Def.Int("constant")
		constant = constant && len(v.Def.Operands) == 1
	}
	return v, offset, constant
}
