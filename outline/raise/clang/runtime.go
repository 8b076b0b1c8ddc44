package clang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
	"omplens/outline/ir/llvm"
)

const allocShared = "__kmpc_alloc_shared"

// inert lists, by prefix, the runtime's bookkeeping, which has no meaning in the raised form.
var inert = []string{
	"__kmpc_target_deinit", "__kmpc_global_thread_num", "__kmpc_free_shared", "__kmpc_push_", "__kmpc_flush",
	"__kmpc_for_static_fini", "__kmpc_distribute_static_fini", "__kmpc_dispatch_init", "__kmpc_dispatch_deinit", "__kmpc_dispatch_fini",
	"__kmpc_end_single", "__kmpc_end_master", "__kmpc_end_masked", "__kmpc_end_reduce", "__kmpc_reduction_get_fixed_buffer",
	"__kmpc_warp_active_thread_mask", "__kmpc_syncwarp", "__kmpc_doacross_init", "__kmpc_doacross_fini",
	"__kmpc_serialized_parallel", "__kmpc_end_serialized_parallel",
}

// marker is a runtime routine that becomes one operation without operands.
type marker struct {
	prefix, operation string
	level             ir.Level
	reason            string
}

var markers = []marker{
	{"__kmpc_single", ir.Chosen, ir.AcrossThreads, "single"},
	{"__kmpc_master", ir.Chosen, ir.AcrossThreads, "master"},
	{"__kmpc_masked", ir.Chosen, ir.AcrossThreads, "master"},
	{"__kmpc_nvptx_parallel_reduce", ir.Chosen, ir.AcrossThreads, "reduction"},
	{"__kmpc_nvptx_teams_reduce", ir.Chosen, ir.AcrossTeams, "reduction"},
	{"__kmpc_reduce", ir.Chosen, ir.AcrossTeams | ir.AcrossThreads, "reduction"}, // on the CPU, it takes a lock
	{"__kmpc_get_hardware_thread_id_in_block", ir.Member, ir.AcrossThreads, ""},
	{"__kmpc_critical", ir.Lock, 0, ""},
	{"__kmpc_ordered", ir.Lock, 0, ""},
	{"__kmpc_doacross_wait", ir.Lock, 0, ""},
	{"__kmpc_end_critical", ir.Unlock, 0, ""},
	{"__kmpc_end_ordered", ir.Unlock, 0, ""},
	{"__kmpc_doacross_post", ir.Unlock, 0, ""},
	{"__kmpc_barrier", ir.Barrier, 0, ""},
}

// ownConstructs describes the teams and parallel constructs of a combined target directive.
type ownConstructs struct {
	directive []string // the words of its name
	oneTeam   bool
	// shared gives the storage of the variables that are firstprivate on the target
	// alone. Clang hands each team and thread a copy of them, but the specification
	// makes them shared, and other compilers share them.
	shared map[string]*ir.Value
}

// lowerRuntime turns a function's calls of the OpenMP runtime into operations.
// own is nil except in a kernel, and in the teams region directly inside one.
func (u *Unit) lowerRuntime(module *llvm.Module, function *ir.Op, own *ownConstructs) {
	all := calls(function)
	if !slices.ContainsFunc(all, func(call *ir.Op) bool { return strings.HasPrefix(call.Text("callee"), "__kmpc_") }) && own == nil {
		return
	}
	filled := indexStores(function)
	loops := worksharing{function: function, filled: filled}
	for _, call := range all {
		callee := call.Text("callee")
		is := func(prefix string) bool { return strings.HasPrefix(callee, prefix) }
		switch i := slices.IndexFunc(markers, func(m marker) bool { return is(m.prefix) }); {
		case i >= 0:
			markers[i].replace(call)
		case slices.ContainsFunc(inert, is):
			becomeConstant(call, 0)
		case callee == "__kmpc_target_init":
			becomeConstant(call, -1) // the result of the threads that run the user's code
		case callee == "__kmpc_get_hardware_num_threads_in_block":
			call.Become(ir.Compute).Set("operator", ir.String("threads"))
		case callee == allocShared:
			u.lowerGlobalized(call)
		case is("__kmpc_for_static_init") || is("__kmpc_distribute_static_init") || is("__kmpc_dispatch_next"):
			loops.lower(call)
		default:
			if module == u.host {
				sequentialise(call, filled)
			} else if f, ok := decodeFork(call, filled); ok {
				u.inline(call, f, own)
			}
		}
	}
	loops.finish()
}

func (m marker) replace(call *ir.Op) {
	discard(call.Operands...)
	call.Become(m.operation)
	if m.level != 0 {
		call.Set("level", m.level)
	}
	if m.reason != "" {
		call.Set("reason", ir.String(m.reason))
	}
}

func (u *Unit) lowerGlobalized(call *ir.Op) {
	value := call.Result().Name
	if size, constant := call.Operands[0].Constant(); constant {
		call.Become(ir.Alloc).Set("size", ir.Int(size))
		if size <= wordSize {
			call.Set("scalar", ir.Unit{})
		}
	} else {
		call.Become(ir.Alloc, call.Operands[0])
	}
	call.Set("globalized", ir.String(value)).Set("variable", &ir.Variable{Name: u.localName(value, call.Loc), Decl: call.Loc})
}
