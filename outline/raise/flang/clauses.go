package flang

import (
	"fmt"
	"slices"
	"strings"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

// operandGroups names the groups of each construct's operands, in order.
var operandGroups = map[string][]string{
	"omp.target": {
		"allocate", "allocator", "depend", "device", "has_device_addr", "host_eval", "if", "in_reduction",
		"is_device_ptr", "map", "private", "thread_limit",
	},
	"omp.target_data":         {"device", "if", "map", "use_device_addr", "use_device_ptr"},
	"omp.target_enter_data":   {"depend", "device", "if", "map"},
	"omp.target_exit_data":    {"depend", "device", "if", "map"},
	"omp.target_update":       {"depend", "device", "if", "map"},
	"omp.declare_mapper.info": {"map"},
	"omp.map.info":            {"variable", "pointer", "members", "bounds"},
	"omp.map.bounds":          {"lower", "upper", "extent", "stride", "start"},

	"omp.teams":      {"allocate", "allocator", "if", "fewest", "most", "private", "reduction", "thread_limit"},
	"omp.parallel":   {"allocate", "allocator", "if", "most", "private", "reduction"},
	"omp.distribute": {"allocate", "allocator", "chunk", "private"},
	"omp.wsloop":     {"allocate", "allocator", "linear", "linear_step", "private", "reduction", "chunk"},
	"omp.simd":       {"aligned", "if", "linear", "linear_step", "nontemporal", "private", "reduction"},
	"omp.loop":       {"private", "reduction"},
	"omp.sections":   {"allocate", "allocator", "private", "reduction"},
	"omp.single":     {"allocate", "allocator", "copyprivate", "private"},
	"omp.task":       {"allocate", "allocator", "depend", "final", "if", "in_reduction", "priority", "private", "event"},
	"omp.taskgroup":  {"allocate", "allocator", "task_reduction"},
	"omp.taskloop": {
		"allocate", "allocator", "final", "grainsize", "if", "in_reduction", "num_tasks", "priority", "private", "reduction",
	},
}

// argumentClauses are those whose operands have an argument in the region, in the arguments' order.
var argumentClauses = strings.Fields("has_device_addr host_eval in_reduction map private reduction task_reduction use_device_addr use_device_ptr")

// clause returns the operands of one of op's clauses.
func clause(op *ir.Op, name string) []*ir.Value {
	groups := operandGroups[op.Name]
	i := slices.Index(groups, name)
	if i < 0 {
		return nil
	}
	if len(groups) == 1 {
		return op.Operands
	}
	if n := strings.Count(op.Text("operandSegmentSizes"), ",") + 1; n != len(groups) {
		panic(fmt.Sprintf("%s has %d groups of operands, not %d", op.Name, n, len(groups)))
	}
	return mlir.Segment(op, i)
}

// clauseArguments returns the region's arguments for the operands of one of op's clauses.
func clauseArguments(op *ir.Op, name string) []*ir.Value {
	if op.Body() == nil {
		return nil
	}
	args := op.Body().Entry().Args
	for _, earlier := range argumentClauses[:slices.Index(argumentClauses, name)] {
		if earlier != "map" || op.Name == ir.Target {
			args = args[len(clause(op, earlier)):]
		}
	}
	return args[:len(clause(op, name))]
}

// condition returns the value of op's if clause, or nil.
func (f *function) condition(op *ir.Op) *ir.Value {
	if operands := clause(op, "if"); len(operands) > 0 {
		return f.value(operands[0])
	}
	return nil
}

// recipes returns the operations that a list of symbols names.
func (f *function) recipes(op *ir.Op, attribute string) []*ir.Op {
	var recipes []*ir.Op
	if op.Has(attribute) {
		for name := range mlir.References(op.Get(attribute)) {
			recipes = append(recipes, f.symbols.Lookup(name))
		}
	}
	return recipes
}
