package flang

import (
	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

// counterStore returns the store with which the loop of a DO statement begins,
// or nil. Such a loop carries the variable's value beside its own counter.
func counterStore(loop *ir.Op) *ir.Op {
	initial, body := mlir.Segment(loop, 4), loop.Regions[0].Entry()
	first := body.Ops[0]
	if len(initial) != 1 || unconverted(initial[0]) != unconverted(loop.Operands[0]) ||
		first.Name != "fir.store" || first.Operands[0] != body.Args[1] {
		return nil
	}
	return first
}

// branchingCounterStore is counterStore for a DO statement that flang has built
// from branches, as it does around an EXIT or a GO TO. The variable is set just
// before each jump to a block that tests the iterations left, in a temporary.
func branchingCounterStore(jump *ir.Op) *ir.Op {
	ops, left := jump.Block.Ops, jump.Successors[0].Ops[0]
	if len(ops) < 2 || ops[len(ops)-2].Name != "fir.store" || left.Name != "fir.load" || left.Operands[0].DefinedBy("fir.alloca") == nil {
		return nil
	}
	return ops[len(ops)-2]
}

// doVariables returns the addresses of the DO variables for which construct is
// the innermost one that forks.
func doVariables(construct *ir.Op) []*ir.Value {
	var variables []*ir.Value
	for _, r := range construct.Regions {
		for _, b := range r.Blocks {
			for _, op := range b.Ops {
				var store *ir.Op
				switch op.Name {
				case ir.Teams, ir.Parallel, ir.Target:
					continue
				case "fir.do_loop":
					store = counterStore(op)
				case "cf.br":
					store = branchingCounterStore(op)
				}
				if store != nil {
					variables = append(variables, store.Operands[1])
				}
				variables = append(variables, doVariables(op)...)
			}
		}
	}
	return variables
}

// privatiseCounters gives a construct its own copy of each DO variable in it, as
// OpenMP says and flang does not always. It returns the bindings to restore.
func (f *function) privatiseCounters(construct *ir.Op) map[*ir.Value]*entity {
	shared := map[*ir.Value]*entity{}
	for _, v := range doVariables(construct) {
		original := f.entities[v]
		if original == nil || shared[v] != nil || v.Def == nil {
			continue
		}
		own := f.private(original, false)
		for _, result := range v.Def.Results {
			shared[result], f.entities[result] = original, own
		}
	}
	return shared
}
