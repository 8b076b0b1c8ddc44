package flang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
)

// loopNest is the state of the innermost OpenMP loop that is being raised.
type loopNest struct {
	level  ir.Level
	linear []linearVariable
	op     *ir.Op // the omp.loop_nest; nil while its wrappers are gathered
}

// linearVariable has the value first + step*n in iteration n.
type linearVariable struct {
	original, private *entity
	first, step       *ir.Value
}

// wraps gives the meaning of a construct around an omp.loop_nest, or around another such construct.
func wraps(level ir.Level) meaning {
	return func(f *function, op *ir.Op) *entity {
		outer := f.nest
		if !isWrapper(op.Parent()) {
			f.nest = loopNest{}
		}
		f.nest.level |= level
		originals := f.makeLinear(op)
		f.withClauses(op, level, func() { f.inline(op.Regions[0]) })
		for i, v := range clause(op, "linear") {
			f.entities[v] = originals[i]
		}
		f.nest = outer
		if level&ir.AcrossThreads != 0 && !isWrapper(op.Parent()) {
			f.wait(op)
		}
		return nil
	}
}

func isWrapper(op *ir.Op) bool {
	return slices.Contains([]string{"omp.distribute", "omp.wsloop", "omp.simd", "omp.taskloop", "omp.loop"}, op.Name)
}

// wait is the barrier that ends a worksharing construct.
func (f *function) wait(op *ir.Op) {
	if !op.Has("nowait") {
		f.emit(ir.Barrier)
	}
}

// makeLinear points the loop's uses of each linear variable to a copy, and returns the originals.
func (f *function) makeLinear(op *ir.Op) []*entity {
	var originals []*entity
	for i, v := range clause(op, "linear") {
		original := f.get(v)
		originals = append(originals, original)
		f.entities[v] = f.private(original, false)
		first := f.number(original)
		step := f.cast(f.number(f.get(clause(op, "linear_step")[i])), first.Type)
		f.nest.linear = append(f.nest.linear, linearVariable{original, f.get(v), first, step})
	}
	return originals
}

// genericLoop is a loop construct that flang has not rewritten to another.
func (f *function) genericLoop(op *ir.Op) *entity {
	var level ir.Level
	switch binding := op.Text("bind_kind"); {
	case strings.Contains(binding, "teams"), binding == "" && op.Parent().Name == "omp.teams":
		level = ir.AcrossTeams
	case strings.Contains(binding, "parallel"), binding == "" && op.Parent().Name == "omp.parallel":
		level = ir.AcrossThreads
	}
	return wraps(level)(f, op)
}

func (f *function) loopNest(op *ir.Op) *entity {
	f.nest.op = op
	counters := op.Regions[0].Entry().Args
	depth, bounds := len(counters), f.indices(op.Operands)
	firsts, steps := bounds[:depth], bounds[2*depth:]
	trips, total := make([]*ir.Value, depth), f.index(1)
	for i := range trips {
		trips[i] = f.trips(firsts[i], bounds[depth+i], steps[i])
		total = f.mul(trips[i], total)
	}
	f.share(f.nest.level, total, func(n *ir.Value) {
		for _, v := range f.nest.linear {
			f.assign(v.private, &entity{value: f.add(v.first, f.mul(f.cast(n, v.step.Type), v.step))})
		}
		for i := depth - 1; i >= 0; i-- {
			own := n
			if i > 0 {
				own, n = f.arithmetic(ir.Rem, n, trips[i]), f.arithmetic(ir.Div, n, trips[i])
			}
			f.bind(counters[i:i+1], f.cast(f.add(firsts[i], f.mul(own, steps[i])), f.types.of(counters[i]).raised))
		}
		f.inline(op.Regions[0])
		for _, inner := range op.Regions[0].Entry().Ops {
			if inner.Name == "hlfir.assign" && slices.Contains(counters, inner.Operands[0]) {
				f.counted[f.get(inner.Operands[1]).name()] = true
			}
		}
		for _, v := range f.nest.linear {
			f.when(f.chosen(f.nest.level, "last"), func() { f.assign(v.original, v.private) })
		}
	})
	return nil
}

// testsLastIteration recognises the conditional in which flang copies lastprivate
// variables out. It alone computes with the nest's own counters: the user's code
// reads them from their variables.
func (n loopNest) testsLastIteration(conditional *ir.Op) bool {
	if conditional.Parent() != n.op {
		return false
	}
	seen := map[*ir.Value]bool{}
	var fromCounter func(*ir.Value) bool
	fromCounter = func(v *ir.Value) bool {
		if v.Def == nil || seen[v] {
			return v.Owner == n.op.Regions[0].Entry()
		}
		seen[v] = true
		return strings.HasPrefix(v.Def.Name, "arith.") && slices.ContainsFunc(v.Def.Operands, fromCounter)
	}
	return fromCounter(conditional.Operands[0])
}

func (f *function) sections(op *ir.Op) *entity {
	f.withClauses(op, ir.AcrossThreads, func() {
		entry := op.Regions[0].Entry()
		sections := slices.DeleteFunc(slices.Clone(entry.Ops), func(inner *ir.Op) bool { return inner.Name != "omp.section" })
		if len(sections) == 0 {
			return
		}
		f.share(ir.AcrossThreads, f.index(int64(len(sections))), func(n *ir.Value) {
			after, starts := f.region.AddBlock("end"), make([]*ir.Block, len(sections))
			for i := range starts {
				starts[i] = f.region.AddBlock("section")
			}
			f.switchTo(n, starts)
			for i, section := range sections {
				f.block = starts[i]
				for j, arg := range section.Regions[0].Entry().Args {
					f.entities[arg] = f.get(entry.Args[j])
				}
				f.inline(section.Regions[0])
				f.jump(after)
			}
			f.block = after
		})
	})
	f.wait(op)
	return nil
}

func (f *function) workshare(op *ir.Op) *entity {
	f.divideStatements(op.Regions[0], ir.AcrossThreads)
	f.wait(op)
	return nil
}

// workdistribute uses the threads of every team.
func (f *function) workdistribute(op *ir.Op) *entity {
	f.within(f.emit(ir.Parallel), func() { f.divideStatements(op.Regions[0], ir.AcrossTeams|ir.AcrossThreads) })
	return nil
}

// divideStatements shares out each array statement's elements, and gives any other statement to one member.
func (f *function) divideStatements(r *ir.Region, level ir.Level) {
	if len(r.Blocks) > 1 {
		f.when(f.chosen(level, "single"), func() { f.inline(r) })
		return
	}
	for _, op := range r.Entry().Ops {
		switch {
		case yields[op.Name]:
		case op.Name == "hlfir.where", op.Name == "hlfir.forall", op.Name == "hlfir.assign" && len(f.get(op.Operands[0]).dims)+len(f.get(op.Operands[1]).dims) > 0:
			f.sharing = level
			f.raise(op)
			f.sharing = 0
			f.emit(ir.Barrier)
		case len(op.Results) == 0 && op.Name != "hlfir.destroy":
			f.when(f.chosen(level, "single"), func() { f.raise(op) })
			f.emit(ir.Barrier)
		default:
			f.raise(op)
		}
	}
}
