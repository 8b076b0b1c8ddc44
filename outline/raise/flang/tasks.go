package flang

import (
	"strings"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

// depend gives the next construct or wait the dependences of op, and reports whether it has any.
func (f *function) depend(op *ir.Op) bool {
	kinds := mlir.Elements(op.Get("depend_kinds"))
	for i, v := range clause(op, "depend") {
		dependence := f.emit(ir.Depend, f.data(f.get(v)).value)
		if !strings.Contains(kinds[i].MLIR(), "(taskdependin)") {
			dependence.Set("out", ir.Unit{})
		}
	}
	return len(kinds) > 0
}

// task runs the region at once, which is one of the orders that OpenMP allows.
func (f *function) task(op *ir.Op) *entity {
	if f.depend(op) {
		f.emit(ir.Wait)
	}
	f.withClauses(op, 0, func() { f.inline(op.Regions[0]) })
	return nil
}

func (f *function) taskgroup(op *ir.Op) *entity {
	f.task(op)
	return f.taskwait(op)
}

func (f *function) taskwait(*ir.Op) *entity {
	if f.module == f.unit.host {
		f.emit(ir.Wait)
	}
	return nil
}
