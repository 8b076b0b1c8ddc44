package flang

import (
	"strings"

	"omplens/outline/ir"
)

func (f *function) procedureCall(op *ir.Op) *entity {
	callee := op.Text("callee")
	if name, ok := strings.CutPrefix(callee, runtimePrefix); ok && f.runtimeCall(name, op) {
		return nil
	}
	if f.isMathematical(op) {
		return computes(callee)(f, op)
	}
	raised := f.emit(ir.Call, f.values(op.Operands)...)
	if f.symbols.Lookup(callee).Body() == nil {
		// A library knows an external procedure by its name in the object file.
		callee = linkerName(callee)
	}
	if callee != "" {
		raised.Set("callee", ir.Symbol(callee))
	}
	f.results(op, raised)
	return nil
}

// isMathematical reports whether op calls a library function, from numbers to a
// number, by which flang implements an intrinsic.
func (f *function) isMathematical(op *ir.Op) bool {
	callee := f.symbols.Lookup(op.Text("callee"))
	if callee == nil || !callee.Has("fir.runtime") || len(op.Operands) == 0 || len(op.Results) != 1 {
		return false
	}
	for _, v := range append(op.Results[:1:1], op.Operands...) {
		if f.types.of(v).raised == ir.Pointer {
			return false
		}
	}
	return true
}
