package flang

import (
	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

func integer(op *ir.Op, name string) int64 {
	n, _ := mlir.Integer(op.Get(name))
	return n
}

func (f *function) conditional(op *ir.Op) *entity {
	condition := f.value(op.Operands[0])
	if f.nest.level != 0 && f.nest.testsLastIteration(op) {
		condition = f.chosen(f.nest.level, "last")
	}
	arm := func(i int) func() []*ir.Value {
		return func() []*ir.Value { return f.values(f.inline(op.Regions[i])) }
	}
	f.bind(op.Results, f.choose(condition, arm(0), arm(1))...)
	return nil
}

func (f *function) doLoop(op *ir.Op) *entity {
	bounds, initial := f.indices(op.Operands[:3]), mlir.Segment(op, 4)
	body := op.Regions[0].Entry()
	if store := counterStore(op); store != nil {
		f.variableLoop(op, bounds, f.get(store.Operands[1]))
		return nil
	}
	final, results := f.count(bounds[0], bounds[1], bounds[2], f.values(initial), func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		f.bind(body.Args, append([]*ir.Value{i}, carried...)...)
		next := f.inline(op.Regions[0])
		return f.values(next[len(next)-len(carried):])
	})
	if op.Has("finalValue") {
		results = append([]*ir.Value{final}, results...)
	}
	f.bind(op.Results, results...)
	return nil
}

// variableLoop raises a DO statement, with one counter for the loop and its variable.
func (f *function) variableLoop(op *ir.Op, bounds []*ir.Value, variable *entity) {
	body, t := op.Regions[0].Entry(), variable.typ.raised
	final, _ := f.count(bounds[0], bounds[1], bounds[2], nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
		i.Name = variable.name()
		f.counters[variable.value] = f.cast(i, t)
		f.bind(body.Args, i, f.counters[variable.value])
		f.inline(op.Regions[0])
		delete(f.counters, variable.value)
		return nil
	})
	f.counted[variable.name()] = true
	f.bind(op.Results, []*ir.Value{final, f.cast(final, t)}[2-len(op.Results):]...)
}

// whileLoop is a counted loop that also stops when its first carried value is false.
func (f *function) whileLoop(op *ir.Op) *entity {
	operands := f.values(op.Operands)
	last, step := operands[1], operands[2]
	header := f.header(append([]*ir.Value{operands[0]}, operands[3:]...)...)
	i, carried := header.Args[0], header.Args[1:]
	inRange := f.compare("ge", f.mul(f.sub(last, i), step), f.index(0))
	after := f.fork(f.compute("&", ir.Bool, carried[0], inRange))
	// Flang makes such loops to search a string and to transfer data. Hiding the
	// counter keeps them from being taken for loops that could be shared out.
	f.bind(op.Regions[0].Entry().Args, append([]*ir.Value{f.compute("search", i.Type, i)}, carried...)...)
	next := f.inline(op.Regions[0])
	f.jump(header, append([]*ir.Value{f.add(i, step)}, f.values(next[len(next)-len(carried):])...)...)
	f.block = after
	f.bind(op.Results, header.Args[len(header.Args)-len(op.Results):]...)
	return nil
}

// canonicalLoop is a loop that a tile or an unroll construct only reorders.
func (f *function) canonicalLoop(op *ir.Op) *entity {
	f.share(0, f.value(op.Operands[0]), func(n *ir.Value) {
		f.bind(op.Regions[0].Entry().Args, n)
		f.inline(op.Regions[0])
	})
	return nil
}

// concurrentLoop is sequential, as flang compiles it, so a reduction needs no copy.
func (f *function) concurrentLoop(op *ir.Op) *entity {
	firsts, lasts, steps := f.indices(mlir.Segment(op, 0)), f.indices(mlir.Segment(op, 1)), f.indices(mlir.Segment(op, 2))
	args := op.Regions[0].Entry().Args
	var nest func(int)
	nest = func(depth int) {
		if depth < len(firsts) {
			f.loop(firsts[depth], lasts[depth], steps[depth], func(i *ir.Value) {
				f.bind(args[depth:depth+1], i)
				nest(depth + 1)
			})
			return
		}
		recipes := f.recipes(op, "local_syms")
		for i, v := range op.Operands[3*depth:] {
			f.entities[args[depth+i]] = f.get(v)
			if i < len(recipes) {
				f.entities[args[depth+i]] = f.private(f.get(v), copiesIn(recipes[i]))
			}
		}
		f.inline(op.Regions[0])
	}
	nest(0)
	return nil
}

func (f *function) branch(op *ir.Op) *entity {
	f.jump(f.blocks[op.Successors[0]], f.values(op.Operands)...)
	return nil
}

func (f *function) conditionalBranch(op *ir.Op) *entity {
	other := f.fork(f.value(op.Operands[0]))
	f.jump(f.blocks[op.Successors[0]], f.values(mlir.Segment(op, 1))...)
	f.block = other
	f.jump(f.blocks[op.Successors[1]], f.values(mlir.Segment(op, 2))...)
	return nil
}

// multiway keeps what the choice depends on, but only for integers which case is which.
func (f *function) multiway(op *ir.Op) *entity {
	if op.Name == "fir.select_case" && f.types.of(op.Operands[0]).kind == integerKind {
		f.selectCase(op)
		return nil
	}
	var inputs []*ir.Value
	for _, v := range op.Operands {
		if e := f.get(v); op.Name == "fir.select_type" || op.Name == "fir.select_rank" {
			inputs = append(inputs, f.cast(e.value, ir.Int64))
		} else {
			inputs = append(inputs, f.digest("text", e))
		}
	}
	f.dispatch(f.compute("case", ir.Int64, inputs...), op)
	return nil
}

// caseTests gives the relations that a selector must have to a case's values.
var caseTests = map[string][]string{
	"#fir.point": {"eq"}, "#fir.interval": {"ge", "le"}, "#fir.lower": {"ge"}, "#fir.upper": {"le"},
}

// selectCase tries the cases in order. Flang puts the default last.
func (f *function) selectCase(op *ir.Op) {
	selector, values := f.value(op.Operands[0]), f.values(mlir.Segment(op, 1))
	for i, tag := range mlir.Elements(op.Get("case_tags")) {
		next := f.region.AddBlock("case")
		for _, predicate := range caseTests[tag.MLIR()] {
			holds := f.region.AddBlock("then")
			f.terminate(ir.Branch, []*ir.Value{f.compare(predicate, selector, values[0])}, holds, next)
			f.block, values = holds, values[1:]
		}
		f.jump(f.blocks[op.Successors[i]])
		f.block = next
	}
	f.terminate(ir.Unreachable, nil)
}

// dispatch goes to the successor of op that which numbers.
func (f *function) dispatch(which *ir.Value, op *ir.Op) {
	successors := make([]*ir.Block, len(op.Successors))
	for i, b := range op.Successors {
		successors[i] = f.blocks[b]
	}
	f.switchTo(which, successors)
}

func (b *builder) switchTo(which *ir.Value, successors []*ir.Block) {
	var cases ir.Ints
	for i := range successors[1:] {
		cases = append(cases, int64(i+1))
	}
	b.terminate(ir.Switch, []*ir.Value{which}, successors...).Set("cases", cases)
}
