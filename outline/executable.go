package outline

import (
	"slices"

	"omplens/outline/ir"
)

// Executable returns a module of [Outline]'s in the form that flang should lower.
//
// flang names an entry after the function around it, so the function takes its
// parent's symbol and the kernel gets the name that it has in the real build.
// Launches in device code go: flang emits no code for one, only another entry.
func Executable(outlined *ir.Op) *ir.Op {
	module := ir.Clone(outlined, map[*ir.Value]*ir.Value{})
	symbols := module.Body().Entry().Ops
	function := symbols[0]
	parent := function.Text(parentSymbolAttr)
	// A parent that is also device code may be called by its own kernel.
	if parent != "" && !slices.ContainsFunc(symbols, func(op *ir.Op) bool { return op.Text("sym_name") == parent }) {
		function.Properties.Set("sym_name", ir.String(parent))
	}
	for op := range module.All() {
		for _, region := range op.Regions {
			for _, b := range region.Blocks {
				b.Ops = slices.DeleteFunc(b.Ops, func(inner *ir.Op) bool { return inner.Name == ir.Target && op != function })
			}
		}
	}
	return module
}
