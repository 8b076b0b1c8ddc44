package clang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
)

// worksharing raises a function's worksharing loops. Clang numbers a loop's
// iterations from 0, asks the runtime for a chunk's bounds, and counts through
// the chunk, perhaps inside a loop that fetches the next one.
type worksharing struct {
	function *ir.Op
	filled   stores
	// chunkLoops are the tests of the loops that only hand out chunks.
	chunkLoops []*ir.Block
}

// lower raises the loop whose bounds call gives.
func (w *worksharing) lower(call *ir.Op) {
	// (place, thread, schedule?, is last, lower, upper, stride, ...)
	callee, args := call.Text("callee"), call.Operands
	level, first := ir.AcrossThreads, 3
	if strings.HasPrefix(callee, "__kmpc_dispatch_next") {
		first = 2
	} else if schedule, _ := args[min(2, len(args)-1)].Constant(); schedule == 91 || schedule == 92 { // kmp_distribute_static*
		level = ir.AcrossTeams
	}
	if len(args) < first+4 {
		return
	}
	if continuesDistribute(w.function) {
		level |= ir.AcrossTeams
	}
	isLast, lower, last := args[first], args[first+1].Uncast(), w.filled.at(args[first+2], 0)
	if last == nil {
		return
	}
	chosen := ir.NewOp(ir.Chosen, call.Loc).Set("level", level).Set("reason", ir.String("last"))
	one := ir.NewConstant(1, last.Type, call.Loc)
	count := ir.NewOp(ir.Add, call.Loc, last, one.Result())
	count.AddResult(last.Type)
	insertBefore(call, one, count, chosen, ir.NewOp(ir.Store, call.Loc, chosen.AddResult("i32"), isLast).Set("size", ir.Int(4)))
	becomeConstant(call, 1)

	for _, b := range w.function.Body().Blocks {
		counter := w.counterOf(b, lower)
		switch {
		case counter == nil:
		case strings.HasPrefix(lower.Name, ".omp.comb.lb"):
			// The outer half of a distribute parallel for: the inner half stands for both.
			w.chunkLoops = append(w.chunkLoops, b)
		default:
			iterate := ir.NewOp(ir.Iterate, call.Loc, count.Result()).Set("level", level)
			b.Terminator().Operands[0] = iterate.AddResult(ir.Bool)
			b.Insert(0, iterate, ir.NewOp(ir.Store, call.Loc, iterate.AddResult(last.Type), counter))
		}
	}
}

// counterOf returns the counter that b tests, if b heads a loop that starts at lower.
func (w *worksharing) counterOf(b *ir.Block, lower *ir.Value) *ir.Value {
	if !strings.HasPrefix(b.Name, "omp.inner.for.cond") || b.Terminator().Name != ir.Branch {
		return nil
	}
	i := slices.IndexFunc(b.Ops, func(op *ir.Op) bool { return op.Name == ir.Load })
	if i < 0 {
		return nil
	}
	counter := b.Ops[i].Operands[0]
	if start := w.filled.at(counter, 0); start != nil && start.Uncast().DefinedBy(ir.Load) != nil &&
		start.Uncast().Def.Operands[0].Uncast() == lower {
		return counter
	}
	return nil
}

// finish makes each loop that only hands out chunks run once.
func (w *worksharing) finish() {
	region := w.function.Body()
	for _, b := range region.Blocks {
		switch next := b.Successors(); {
		case len(next) != 2:
		case strings.HasPrefix(next[0].Name, "omp.dispatch.body"):
			w.chunkLoops = append(w.chunkLoops, b)
		case strings.HasPrefix(next[1].Name, "omp.precond.end"):
			b.Terminator().Set("guard", ir.Unit{})
		}
	}
	if len(w.chunkLoops) == 0 {
		return
	}
	graph := ir.NewCFG(region)
	loops := graph.Loops()
	for _, test := range w.chunkLoops {
		i, reachable := graph.Index[test]
		if !reachable || loops[i] == nil || len(test.Successors()) != 2 {
			continue
		}
		body, exit := test.Successors()[0], test.Successors()[1]
		for _, latch := range graph.Preds[loops[i].Header] {
			if loops[i].Contains(loops[latch]) {
				graph.Blocks[latch].Retarget(graph.Blocks[loops[i].Header], exit)
			}
		}
		test.JumpTo(body)
	}
}
