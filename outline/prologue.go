package outline

import (
	"slices"

	"omplens/outline/ir"
)

// freshLoads returns the loads before a launch that would read the same at the
// launch itself, and so can be cloned. Only the compiler's temporaries are
// written between the first of them and the launch.
func freshLoads(target *ir.Op, d *dialect) map[*ir.Op]bool {
	fresh := map[*ir.Op]bool{}
	if target.Block == nil {
		return fresh
	}
	before := target.Block.Ops[:slices.Index(target.Block.Ops, target)]
	for _, outer := range slices.Backward(before) {
		for op := range outer.All() {
			switch {
			case op.Name == d.load && len(op.Operands) == 1:
				fresh[op] = !d.isTemporary(whole(op.Operands[0])) && !op.Has("atomic")
			case !d.cheap(op) && !d.harmless[op.Name] && !d.isTemporary(d.storesTo(op)):
				return fresh
			}
		}
	}
	return fresh
}
