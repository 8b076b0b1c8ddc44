package outline

import (
	"cmp"
	"slices"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

// reachedSymbols returns clones of all the symbols that code reaches. They keep
// the order of the region's module, and otherwise that in which they are found.
func reachedSymbols(code *ir.Block, r Region, d *dialect) []*ir.Op {
	var clones []*ir.Op
	seen := map[string]bool{}
	visit := func(user *ir.Op) {
		for op := range user.All() {
			for _, name := range append(references(op), d.implied(op)...) {
				if seen[name] {
					continue
				}
				seen[name] = true
				if symbol := r.Symbols.Lookup(name); symbol != nil {
					clones = append(clones, cloneForDevice(symbol, map[*ir.Value]*ir.Value{}, d))
				}
			}
		}
	}
	for _, op := range code.Ops {
		visit(op)
	}
	for i := 0; i < len(clones); i++ {
		visit(clones[i])
	}

	place := map[string]int{}
	if module := r.Target.Enclosing(ir.Module); module != nil {
		for i, op := range module.Body().Entry().Ops {
			place[op.Text("sym_name")] = i
		}
	}
	slices.SortStableFunc(clones, func(a, b *ir.Op) int {
		return cmp.Compare(place[a.Text("sym_name")], place[b.Text("sym_name")])
	})
	return clones
}

// references returns the symbols that op itself names.
func references(op *ir.Op) []string {
	var symbols []string
	for _, a := range slices.Concat(op.Properties, op.Attributes) {
		symbols = slices.AppendSeq(symbols, mlir.References(a.Value))
	}
	return symbols
}
