package outline

import (
	"slices"
	"strings"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

func isDeclare(op *ir.Op) bool {
	return op != nil && (op.Name == "hlfir.declare" || op.Name == "fir.declare") && len(op.Operands) > 0
}

// cloneDeclare brings in a Fortran variable: its address becomes a parameter, and
// it is declared again. flang's alias analysis looks out of a region through the
// maps, and what it finds there, such as the target attribute, decides the code.
func (in *inputs) cloneDeclare(op *ir.Op) {
	name, address := in.dialect.variable(op.Result()), op.Operands[0]
	// An associate name lies in another variable. The two overlap, so they stay one parameter.
	if in.values[address] == nil && !in.isLinked(address) && !isDeclare(whole(address).Def) {
		in.values[address] = in.parameter(address, name)
		op = withoutStorage(op)
	}
	in.cloneWithOperands(op, item{name: name})
}

// withoutStorage returns a declare that does not place its variable in a common
// block or an equivalence, which is the last of its groups of operands.
func withoutStorage(declare *ir.Op) *ir.Op {
	const storageGroup = 4
	sizes, ok := strings.CutSuffix(declare.Text(mlir.SegmentSizes), "1>")
	if !ok || len(mlir.Segment(declare, storageGroup)) == 0 {
		return declare
	}
	op := *declare
	op.Operands, op.Properties = op.Operands[:len(op.Operands)-1], slices.Clone(op.Properties)
	op.Properties.Set(mlir.SegmentSizes, ir.Raw(sizes+"0>"))
	op.Properties.Set("storage_offset", ir.Raw("0 : ui64"))
	return &op
}

// dropUnusedGlobals erases from root the declarations of globals that it never
// uses. flang declares every variable of every module that a procedure can see,
// which would keep them all, the host's too.
func dropUnusedGlobals(root *ir.Op) {
	uses := map[*ir.Op]int{}
	for op := range root.All() {
		for _, v := range op.Operands {
			uses[v.Def]++
		}
	}
	dead := map[*ir.Op]bool{}
	var erase func(op *ir.Op)
	erase = func(op *ir.Op) {
		dead[op] = true
		for _, v := range op.Operands {
			if uses[v.Def]--; v.Def != nil && uses[v.Def] == 0 && (isCheapFIR(v.Def) || v.Def.Name == firAddress) {
				erase(v.Def)
			}
		}
	}
	for op := range root.All() {
		if isDeclare(op) && uses[op] == 0 && whole(op.Operands[0]).DefinedBy(firAddress) != nil {
			erase(op)
		}
	}
	eraseAll(root, func(op *ir.Op) bool { return dead[op] })
}

// eraseAll erases the operations in root for which doomed holds.
func eraseAll(root *ir.Op, doomed func(*ir.Op) bool) {
	for op := range root.All() {
		for _, region := range op.Regions {
			for _, b := range region.Blocks {
				b.Ops = slices.DeleteFunc(b.Ops, doomed)
			}
		}
	}
}
