package outline

import (
	"slices"

	"omplens/outline/ir"
)

// prologue is what happens between the last change to the user's memory and a launch.
type prologue struct {
	// freshLoads would read the same at the launch, so they can be cloned.
	freshLoads map[*ir.Op]bool
	// temporaries are the compiler's locals that it fills there, with their values.
	temporaries map[*ir.Value]*ir.Value
}

func prologueOf(target *ir.Op, d *dialect) prologue {
	p := prologue{freshLoads: map[*ir.Op]bool{}, temporaries: map[*ir.Value]*ir.Value{}}
	if target.Block == nil {
		return p
	}
	before := target.Block.Ops[:slices.Index(target.Block.Ops, target)]
	for _, outer := range slices.Backward(before) {
		for op := range outer.All() {
			switch {
			case op.Name == d.load && len(op.Operands) == 1:
				p.freshLoads[op] = p.temporaries[op.Operands[0]] == nil && !op.Has("atomic")
			case op.Name == d.store && len(op.Operands) == 2 && d.isTemporary(op.Operands[1]):
				p.temporaries[op.Operands[1]] = op.Operands[0]
			case !d.cheap(op) && !d.harmless[op.Name]:
				return p
			}
		}
	}
	return p
}
