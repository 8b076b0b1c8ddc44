package flang

import (
	"regexp"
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
	if name := mpiRoutine.FindStringSubmatch(strings.ToLower(callee)); name != nil && f.symbols.Lookup(callee).Body() == nil {
		// Each of MPI's bindings has its own symbols, and some pass a buffer's descriptor.
		arguments := make([]*ir.Value, len(op.Operands))
		for i, v := range op.Operands {
			arguments[i] = f.get(v).value
		}
		f.invoke(op, name[1], arguments)
		return nil
	}
	f.invoke(op, linkerName(callee), f.values(op.Operands))
	return nil
}

var mpiRoutine = regexp.MustCompile(`^(?:_q(?:mmpi\w*?)?p)?(mpi_\w+?)(?:_f08|_f08ts|_fts)?$`)

// invoke builds a call and binds its results. One that fits no register is written to
// a last argument, because the callee's own storage ends when it returns.
func (f *function) invoke(op *ir.Op, callee string, arguments []*ir.Value) {
	var result *ir.Value
	if len(op.Results) == 1 && !f.resultType(op).inRegister() {
		if result = f.destination(op); f.resultType(op).returnedInMemory() {
			arguments = append(arguments, result)
		}
	}
	raised := f.emit(ir.Call, arguments...)
	if callee != "" {
		raised.Set("callee", ir.Symbol(callee))
	}
	if result == nil {
		f.results(op, raised)
		return
	}
	if f.resultType(op).isCPointer() {
		f.store(raised.AddResult(ir.Pointer), result, wordBytes)
	}
	f.bind(op.Results, result)
}

// destination returns the storage for a call's result: where flang saves it, if it does.
func (f *function) destination(call *ir.Op) *ir.Value {
	next := call.Block.Ops[slices.Index(call.Block.Ops, call)+1]
	if next.Name == "fir.save_result" && f.entities[next.Operands[1]] != nil {
		return f.get(next.Operands[1]).value
	}
	return f.alloc(f.index(f.resultType(call).bytes()))
}

func (f *function) leave(op *ir.Op) *entity {
	var results []*ir.Value
	for _, v := range op.Operands {
		switch t := f.types.of(v); {
		case t.kind == boxKind:
			f.storeDescriptor(f.result, f.get(v), t.size)
		case t.returnedInMemory():
			f.emit(ir.Copy, f.result, f.value(v), f.bytes(f.get(v)))
		case t.isCPointer():
			results = append(results, f.load(f.value(v), ir.Pointer, wordBytes))
		default:
			results = append(results, f.value(v))
		}
	}
	f.terminate(ir.Return, results)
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
