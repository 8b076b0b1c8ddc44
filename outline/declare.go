package outline

import (
	"fmt"
	"slices"
	"strings"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

func isDeclare(op *ir.Op) bool {
	return op != nil && (op.Name == "hlfir.declare" || op.Name == "fir.declare") && len(op.Operands) > 0
}

// A declare's operands come in these groups. The last places it in a common block.
const (
	addressGroup = iota
	shapeGroup
	lengthsGroup
	scopeGroup
)

// cloneDeclare brings in a Fortran variable. Its address becomes a parameter, and
// it is declared again as a dummy argument: flang's alias analysis looks out of a
// region through the maps, and without a declaration would find that any two
// variables may overlap, and generate other code.
func (in *inputs) cloneDeclare(op *ir.Op) {
	name, address := in.dialect.variable(op.Result()), op.Operands[0]
	if in.isLinked(address) || isPartOfVariable(address) {
		in.cloneWithOperands(op, name)
		return
	}
	in.values[address] = in.parameter(address.Type, name)
	shape, lengths := mlir.Segment(op, shapeGroup), mlir.Segment(op, lengthsGroup)

	dummy := *op
	dummy.Operands = slices.Concat(op.Operands[:1], shape, lengths, []*ir.Value{in.dummyScope()})
	sizes := make([]int, max(scopeGroup+1, len(mlir.Integers(op.Get(mlir.SegmentSizes)))))
	sizes[addressGroup], sizes[shapeGroup], sizes[lengthsGroup], sizes[scopeGroup] = 1, len(shape), len(lengths), 1
	clone := in.cloneWithOperands(&dummy, name)
	clone.Properties.Set(mlir.SegmentSizes,
		ir.Raw("array<i32: "+strings.Join(strings.Fields(strings.Trim(fmt.Sprint(sizes), "[]")), ", ")+">"))
	if clone.Has("storage_offset") {
		clone.Properties.Set("storage_offset", ir.Raw("0 : ui64"))
	}
}

// isPartOfVariable reports whether an address lies in another variable, as that
// of an associate name does. The two overlap, so they must stay one parameter.
func isPartOfVariable(v *ir.Value) bool {
	for v.Def != nil && cheapFIR[v.Def.Name] && len(v.Def.Operands) > 0 {
		v = v.Def.Operands[0]
	}
	return isDeclare(v.Def)
}

// dummyScope returns the value that ties the function's dummy arguments together.
func (in *inputs) dummyScope() *ir.Value {
	if in.scope == nil {
		op := ir.NewOp("fir.dummy_scope", in.loc)
		in.body.Insert(0, op)
		in.scope = op.AddResult("!fir.dscope")
		in.values[in.scope] = in.scope
	}
	return in.scope
}
