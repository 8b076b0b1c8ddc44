package flang

import (
	"slices"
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
	for _, i := range f.outputsOf(callee) {
		// The old value is lost, so passing the variable is not a use of it.
		if i < len(op.Operands) && f.types.of(op.Operands[i]).kind == pointerKind {
			e := f.get(op.Operands[i])
			f.store(f.emit(ir.Undefined).AddResult(e.typ.raised), e.value, e.typ.size)
		}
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

// outputsOf returns the positions of a procedure's INTENT(OUT) numbers that must be present.
func (m *module) outputsOf(callee string) []int {
	positions, known := m.outputs[callee]
	if body := m.symbols.Lookup(callee).Body(); !known && body != nil {
		for _, op := range body.Entry().Ops {
			if op.Name != "hlfir.declare" || op.Text("fortran_attrs") != "#fir.var_attrs<intent_out>" {
				continue
			}
			i, t := slices.Index(body.Entry().Args, op.Operands[0]), m.types.of(op.Operands[0])
			if i >= 0 && t.kind == pointerKind && t.element.inRegister() {
				positions = append(positions, i)
			}
		}
		m.outputs[callee] = positions
	}
	return positions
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
