package flang

import (
	"fmt"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
	"omplens/outline/source"
)

// function raises the code of one procedure or one kernel.
type function struct {
	builder
	*module

	entities map[*ir.Value]*entity // what each of flang's values stands for
	blocks   map[*ir.Block]*ir.Block
	// counters gives the value of each active DO variable, by its address. Fortran
	// forbids a loop to change its variable, so it need not be read from memory.
	counters  map[*ir.Value]*ir.Value
	counted   map[string]bool   // the names of all the DO variables so far
	unrolling map[*firType]bool // the derived types for whose components code is being built
	result    *ir.Value         // where the procedure puts a result that fits no register
	sharing   ir.Level          // who divides the next array statement, in a workshare construct
	allocated *firType          // the type that the ALLOCATE statement in hand names
	nest      loopNest
	position  []*ir.Value // the element that the enclosing WHERE has reached
	pairs     int64       // the target data constructs so far
}

func newFunction(m *module, r *ir.Region, loc source.Pos) *function {
	return &function{
		builder: builder{region: r, block: r.AddBlock("entry"), loc: loc}, module: m,
		entities: map[*ir.Value]*entity{}, blocks: map[*ir.Block]*ir.Block{},
		counters: map[*ir.Value]*ir.Value{}, counted: map[string]bool{}, unrolling: map[*firType]bool{},
	}
}

// enter raises a procedure's body.
func (f *function) enter(body *ir.Region) {
	entry := f.block
	f.bindArguments(body.Entry(), entry)
	for _, b := range body.Blocks {
		if last := b.Terminator(); f.result == nil && last.Name == "func.return" && len(last.Operands) == 1 && f.types.of(last.Operands[0]).returnedInMemory() {
			f.result = entry.AddArg(ir.Pointer, "")
		}
	}
	f.inline(body)
	f.terminate(ir.Unreachable, nil)
}

func (f *function) bindArguments(original, raised *ir.Block) {
	for _, arg := range original.Args {
		t := f.types.of(arg)
		f.entities[arg] = f.unpack(raised.AddArg(t.raised, ""), t)
	}
}

func (f *function) get(v *ir.Value) *entity {
	e := f.entities[v]
	if e == nil {
		panic(fmt.Sprintf("the value %%%s is used at %s before it is defined", v.Name, f.loc))
	}
	return e
}

// value returns the one raised value that stands for v.
func (f *function) value(v *ir.Value) *ir.Value { return f.pack(f.get(v), f.types.of(v)) }

func (f *function) values(vs []*ir.Value) []*ir.Value {
	raised := make([]*ir.Value, len(vs))
	for i, v := range vs {
		raised[i] = f.value(v)
	}
	return raised
}

// indices returns integers of any kind as 64-bit ones.
func (f *function) indices(vs []*ir.Value) []*ir.Value {
	raised := f.values(vs)
	for i, v := range raised {
		raised[i] = f.cast(v, ir.Int64)
	}
	return raised
}

// segment returns what the first operand in group i stands for, or nil if there is none.
func (f *function) segment(op *ir.Op, i int) *entity {
	if group := mlir.Segment(op, i); len(group) > 0 {
		return f.get(group[0])
	}
	return nil
}

func (f *function) resultType(op *ir.Op) *firType { return f.types.of(op.Result()) }

// bind gives flang's values their raised ones.
func (f *function) bind(original []*ir.Value, raised ...*ir.Value) {
	for i, v := range original {
		f.entities[v] = f.unpack(raised[i], f.types.of(v))
	}
}

// inline raises a region's code in place, and returns the values that it yields.
func (f *function) inline(r *ir.Region) []*ir.Value {
	if len(r.Blocks) == 0 {
		return nil
	}
	loc := f.loc
	defer func() { f.loc = loc }()
	if len(r.Blocks) == 1 {
		return f.sequence(r.Entry().Ops)
	}
	// Reverse postorder puts each definition before its uses.
	order := r.Reachable()
	for _, b := range order[1:] {
		f.blocks[b] = f.region.AddBlock(b.Name)
		for _, arg := range b.Args {
			f.blocks[b].AddArg(f.types.of(arg).raised, "")
		}
	}
	after := f.region.AddBlock("end")
	for i, b := range order {
		if i > 0 {
			f.block = f.blocks[b]
			f.bind(b.Args, f.block.Args...)
		}
		if f.sequence(b.Ops); f.block != nil {
			f.jump(after)
		}
	}
	f.block = after
	return nil
}

func (f *function) sequence(ops []*ir.Op) []*ir.Value {
	for _, op := range ops {
		if yields[op.Name] {
			return op.Operands
		}
		f.raise(op)
	}
	return nil
}

func (f *function) raise(op *ir.Op) {
	if op.Loc.Known() {
		f.loc = op.Loc
	}
	if e := meaningOf(op)(f, op); e != nil {
		for _, result := range op.Results {
			f.entities[result] = e
		}
	}
}

// opaque keeps an operation that has no known meaning, with all that it and its regions use.
func (f *function) opaque(op *ir.Op) *entity {
	var used []*ir.Value
	for inner := range op.All() {
		if inner.Name == ir.Target {
			f.unit.problem(inner.Loc, "this region is inside "+op.Name+", which cannot be followed; please report this, with flang's version")
		}
		for _, v := range inner.Operands {
			if f.entities[v] != nil {
				used = append(used, f.value(v))
			}
		}
	}
	f.results(op, f.emit(op.Name, used...))
	if len(op.Successors) > 0 {
		f.dispatch(f.compute(op.Name, ir.Int64, used...), op)
	}
	return nil
}

// results gives raised a result for each of op's.
func (f *function) results(op, raised *ir.Op) {
	for _, v := range op.Results {
		raised.AddResult(f.types.of(v).raised)
	}
	f.bind(op.Results, raised.Results...)
}
