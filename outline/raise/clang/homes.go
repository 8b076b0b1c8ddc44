package clang

import "omplens/outline/ir"

// homes are the stores that put a parameter in the variable that stands for it:
// into a stack slot, and from there into a globalized local if it escapes.
type homes []*ir.Op

func (s stores) homes(function *ir.Op, parameter *ir.Value) homes {
	var found homes
	for _, op := range function.Body().Entry().Ops {
		if op.Name == ir.Store && op.Operands[0] == parameter && op.Operands[1].Uncast().DefinedBy(ir.Alloc) != nil {
			found = append(found, op)
			break
		}
	}
	if len(found) == 0 {
		return nil
	}
	// Clang loads the parameter, allocates its globalized home, and stores it there.
	for _, b := range function.Body().Blocks {
		for i, op := range b.Ops {
			if op.Text("callee") != allocShared || op.Name != ir.Call {
				continue
			}
			store := s.slots[slot{op.Result(), 0}]
			if store == nil || store.Block != b {
				continue
			}
			load := store.Operands[0].Uncast().DefinedBy(ir.Load)
			if load != nil && load.Operands[0].Uncast() == found[0].Operands[1].Uncast() && precedes(load, b.Ops[:i]) {
				return append(found, store)
			}
		}
	}
	return found
}

// precedes reports whether only casts stand between op and the end of ops.
func precedes(op *ir.Op, ops []*ir.Op) bool {
	i := len(ops) - 1
	for i > 0 && ops[i].Name == ir.Cast {
		i--
	}
	return i >= 0 && ops[i] == op
}

// replace makes the variable be the storage at another address, which already has its value.
func (h homes) replace(address *ir.Value, same map[*ir.Value]*ir.Value) {
	for _, store := range h {
		home := store.Operands[1].Uncast()
		same[home] = address
		home.Def.Become(ir.Undefined)
		store.Become(ir.Undefined)
	}
}
