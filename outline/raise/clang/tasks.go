package clang

import (
	"strings"

	"omplens/outline/ir"
)

const taskWithDependences = "__kmpc_omp_task_with_deps"

// sequentialise makes the host's threads and tasks run in the order of the text,
// which is one of the orders that a correct program allows.
func sequentialise(call *ir.Op, filled stores) {
	callee, args := call.Text("callee"), call.Operands
	emit := func(op *ir.Op, t ir.Type) *ir.Value {
		insertBefore(call, op)
		return op.AddResult(t)
	}
	wait := func() { insertBefore(call, ir.NewOp(ir.Wait, call.Loc)) }
	switch {
	case (callee == "__kmpc_fork_call" || callee == "__kmpc_fork_teams") && len(args) >= 3:
		thread := emit(ir.NewOp(ir.Alloc, call.Loc).Set("size", ir.Int(4)), ir.Pointer)
		insertBefore(call, ir.NewOp(ir.Call, call.Loc, append([]*ir.Value{args[2], thread, thread}, args[3:]...)...))
		call.Become(ir.Wait)
	case callee == "__kmpc_omp_taskwait" || callee == "__kmpc_end_taskgroup":
		call.Become(ir.Wait)
	case (callee == "__kmpc_omp_taskwait_deps_51" || callee == "__kmpc_omp_wait_deps") && len(args) >= 4:
		raiseDependences(call, args[2], args[3], filled)
		call.Become(ir.Wait)
	case callee == "__kmpc_omp_task_alloc" && len(args) > entryOperand:
		// (place, thread, flags, size, size of the shared variables, function). A task starts with their address.
		shared := emit(ir.NewOp(ir.Alloc, call.Loc, args[4]), ir.Pointer)
		task := emit(ir.NewOp(ir.Alloc, call.Loc, args[3]), ir.Pointer)
		insertBefore(call, ir.NewOp(ir.Store, call.Loc, shared, task).Set("size", ir.Int(wordSize)))
		call.Become(ir.Cast, task).Set("function", ir.Symbol(args[entryOperand].Symbol()))
	case (callee == "__kmpc_omp_task" || callee == taskWithDependences || strings.HasPrefix(callee, "__kmpc_taskloop")) && len(args) >= 3:
		if callee == taskWithDependences && len(args) >= 5 {
			raiseDependences(call, args[3], args[4], filled)
			wait()
		}
		if task := args[2].DefinedBy(ir.Cast); task != nil && task.Has("function") {
			call.Become(ir.Call, args[1], args[2]).Set("callee", task.Get("function"))
		}
	case callee == "__kmpc_omp_task_begin_if0" || callee == "__kmpc_omp_task_complete_if0" || callee == "__kmpc_taskgroup":
		becomeConstant(call, 0)
	}
}

// raiseDependences puts a Depend before anchor for each kmp_depend_info of a list.
func raiseDependences(anchor *ir.Op, count, list *ir.Value, filled stores) {
	const size, kindAt, in, allMemory = 24, 16, 1, 0x80
	n, constant := count.Constant()
	if !constant {
		insertBefore(anchor, ir.NewOp(ir.Depend, anchor.Loc))
		return
	}
	discard(list)
	for i := range n {
		op := ir.NewOp(ir.Depend, anchor.Loc)
		if address, kind := filled.at(list, i*size), filled.at(list, i*size+kindAt); address != nil && kind != nil {
			if bits, _ := kind.Constant(); bits&allMemory == 0 {
				op.Operands = []*ir.Value{address.Uncast()}
				if bits != in {
					op.Set("out", ir.Unit{})
				}
			}
		}
		insertBefore(anchor, op)
	}
}
