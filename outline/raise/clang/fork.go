package clang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
)

// fork is a decoded start of a teams or a parallel region.
type fork struct {
	operation string
	callback  string
	arguments []*ir.Value // after the two thread numbers
	alone     bool
}

// decodeFork reads the GPU runtime's and the CPU runtime's ways to start a region.
func decodeFork(call *ir.Op, filled stores) (fork, bool) {
	callee, args := call.Text("callee"), call.Operands
	is := func(i int, want int64) bool {
		n, constant := args[i].Constant()
		return constant && n == want
	}
	switch {
	case strings.HasPrefix(callee, "__kmpc_parallel_") && len(args) >= 9:
		// (place, thread, if, num_threads, proc_bind, callback, wrapper, arguments, count, ...)
		f := fork{operation: ir.Parallel, callback: args[5].Symbol(), alone: is(2, 0) || is(3, 1)}
		count, _ := args[8].Constant()
		for i := range count {
			f.arguments = append(f.arguments, filled.at(args[7], i*wordSize))
		}
		discard(args[7])
		return f, !slices.Contains(f.arguments, nil)
	case callee == "__kmpc_fork_call" && len(args) >= 3:
		return fork{operation: ir.Parallel, callback: args[2].Symbol(), arguments: args[3:]}, true
	case callee == "__kmpc_fork_teams" && len(args) >= 3:
		return fork{operation: ir.Teams, callback: args[2].Symbol(), arguments: args[3:]}, true
	case strings.Contains(callee, "_omp_outlined") && len(args) >= 2:
		// On a GPU every team is already running, so the kernel simply calls the region.
		discard(args[:2]...)
		return fork{operation: ir.Teams, callback: callee, arguments: args[2:]}, true
	case strings.Contains(callee, ".omp_outlined") && len(args) >= 2:
		// On a CPU the call stands for a parallel region whose if clause is false.
		return fork{operation: ir.Parallel, callback: callee, arguments: args[2:], alone: true}, true
	}
	return fork{}, false
}

// inline makes call a teams or parallel operation whose region is the callback's body.
func (u *Unit) inline(call *ir.Op, f fork, own *ownConstructs) {
	s := u.device.Symbol(f.callback)
	if s == nil || !s.Defined() {
		return
	}
	callback := u.device.Function(s)
	block := callback.Body().Entry()
	if len(block.Args) != len(f.arguments)+2 || !strings.HasPrefix(block.Args[0].Name, ".global_tid.") {
		return
	}
	undefined := ir.NewOp(ir.Undefined, call.Loc)
	threadNumber := undefined.AddResult(ir.Pointer)
	same := map[*ir.Value]*ir.Value{}
	for i, v := range append([]*ir.Value{threadNumber, threadNumber}, f.arguments...) {
		same[block.Args[i]] = v
	}
	var inner *ownConstructs
	if own != nil && own.includes(f.operation, callback) {
		filled := indexStores(callback)
		references, _ := callback.Get("by_reference").(ir.Ints)
		for i, parameter := range block.Args {
			if storage := own.shared[parameter.Name]; storage != nil && !slices.Contains(references, int64(i)) {
				filled.homes(callback, parameter).replace(storage, same)
			}
		}
		if f.operation == ir.Teams {
			inner = own
		}
	}
	u.lowerRuntime(u.device, callback, inner)
	block.Args = nil
	block.Insert(0, undefined)
	ir.Substitute(callback, same)

	call.Become(f.operation)
	call.Regions, callback.Body().Op = callback.Regions, call
	if f.alone || f.operation == ir.Teams && own != nil && own.oneTeam {
		call.Set("alone", ir.Unit{})
	}
}

// includes reports whether a region is a leaf of the target's own directive.
// Clang makes a loop construct a distribute parallel for where it can.
func (o *ownConstructs) includes(operation string, callback *ir.Op) bool {
	if operation == ir.Teams {
		return slices.Contains(o.directive, "teams")
	}
	return slices.Contains(o.directive, "parallel") || slices.Contains(o.directive, "loop") && continuesDistribute(callback)
}

// continuesDistribute reports whether a function is the inner half of a
// distribute parallel for, which is given its team's share of the iterations.
func continuesDistribute(function *ir.Op) bool {
	return slices.ContainsFunc(function.Body().Entry().Args, func(v *ir.Value) bool { return v.Name == ".previous.lb." })
}
