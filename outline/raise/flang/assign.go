package flang

import "omplens/outline/ir"

func (f *function) assignment(op *ir.Op) *entity {
	from, to := f.get(op.Operands[0]), f.get(op.Operands[1])
	if op.Has("realloc") {
		to = f.reallocated(to, from)
	}
	f.assign(to, from)
	return nil
}

// reallocated returns the data of an allocatable, after giving it the shape of from.
func (f *function) reallocated(allocatable, from *entity) *entity {
	old := f.read(allocatable)
	base, _, _ := allocatable.value.Base()
	// OpenMP forbids a kernel to reallocate what is mapped.
	mapped := f.module == f.unit.device && base.DefinedBy(ir.Alloc) == nil
	if mapped || len(old.dims) != len(from.dims) {
		return old
	}
	model := old.clone()
	unfit := f.compare("eq", old.value, f.constant(0, ir.Pointer))
	for i, d := range from.dims {
		model.dims[i] = d
		unfit = f.compute("|", ir.Bool, unfit, f.compare("ne", old.dims[i].extent, d.extent))
	}
	if old.size != nil && from.typ != nil {
		model.size = f.elementBytes(from)
	}
	f.when(unfit, func() { f.write(allocatable, f.like(model, f.malloc)) })
	return f.read(allocatable)
}

// assign is intrinsic assignment. An array is computed and stored in one loop,
// without the temporary that overlapping sides would need: the same elements
// are read and written.
func (f *function) assign(to, from *entity) {
	if len(to.dims) == 0 {
		f.assignScalar(to, from)
		return
	}
	if from.stored && len(from.dims) == 0 && from.typ.inRegister() {
		from = f.read(from)
	}
	f.forEach(to, func(position []*ir.Value) { f.assignScalar(f.nth(to, position), f.nth(from, position)) })
}

func (f *function) assignScalar(to, from *entity) {
	switch t := to.typ; {
	case t.inRegister():
		f.store(f.number(from), to.value, t.size)
	case t.kind == boxKind:
		f.write(to, from)
	case t.kind == recordKind && t.allocates():
		f.assignComponents(to, from)
	case t.kind == recordKind || t == from.typ && t.bytes() > 0:
		f.emit(ir.Copy, to.value, from.value, f.elementBytes(to))
	default:
		// Characters are cut or padded to fit.
		f.emit(ir.Fill, to.value, f.digest("text", from), f.elementBytes(to))
	}
}

// assignComponents gives each allocatable component its own copy of the data.
func (f *function) assignComponents(to, from *entity) {
	if f.copying[to.typ] {
		// A type that contains itself has no bound on its depth.
		f.call("_FortranAAssign", to.value, from.value)
		return
	}
	f.copying[to.typ] = true
	defer delete(f.copying, to.typ)
	for _, m := range to.typ.layout().fields {
		target, origin := f.member(to, m), f.member(from, m)
		switch {
		case !m.typ.allocates():
			f.emit(ir.Copy, target.value, origin.value, f.index(m.typ.bytes()))
		case m.typ.kind == boxKind:
			data := f.read(origin)
			f.assign(f.reallocated(target, data), data)
		default:
			f.assign(target, origin)
		}
	}
}

// forEach builds a loop nest over the positions in e's shape, in array element order.
func (f *function) forEach(e *entity, body func(position []*ir.Value)) {
	position := make([]*ir.Value, len(e.dims))
	var nest func(rank int)
	nest = func(rank int) {
		if rank == 0 {
			body(position)
			return
		}
		one := f.index(1)
		f.statementLoop(one, e.dims[rank-1].extent, one, func(i *ir.Value) {
			position[rank-1] = i
			nest(rank - 1)
		})
	}
	nest(len(e.dims))
}

// statementLoop builds a loop of an array statement. In a workshare construct
// the outermost one is divided.
func (f *function) statementLoop(first, last, step *ir.Value, body func(i *ir.Value)) {
	level := f.sharing
	if level == 0 {
		f.loop(first, last, step, body)
		return
	}
	f.sharing = 0
	f.share(level, f.trips(first, last, step), func(n *ir.Value) { body(f.add(first, f.mul(n, step))) })
}
