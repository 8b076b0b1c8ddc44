package flang

import (
	"slices"

	"omplens/outline/ir"
)

// yielded raises a region that gives one entity.
func (f *function) yielded(r *ir.Region) *entity {
	ops := r.Entry().Ops
	if last := ops[len(ops)-1]; last.Name == "hlfir.elemental_addr" {
		f.sequence(ops[:len(ops)-1])
		return f.elemental(last)
	}
	return f.get(f.inline(r)[0])
}

// elemental builds no code. Its body is raised in the loop of whatever uses its elements.
func (f *function) elemental(op *ir.Op) *entity {
	body := op.Regions[0]
	t := f.types.of(body.Entry().Terminator().Operands[0])
	if t.kind == pointerKind || t.kind == boxKind {
		t = t.element
	}
	e := f.reshaped(&entity{typ: t}, f.segment(op, 0), f.segment(op, 2))
	e.element = func(position []*ir.Value) *entity {
		f.bind(body.Entry().Args, position...)
		return f.yielded(body)
	}
	return e
}

func (f *function) apply(op *ir.Op) *entity {
	array := f.get(op.Operands[0])
	e := f.nth(array, f.indices(op.Operands[1:1+len(array.dims)]))
	if t := f.resultType(op); t.inRegister() {
		return &entity{value: f.number(e), typ: t}
	}
	return e
}

// expression lets a variable stand for its value, whose lower bounds are 1.
func (f *function) expression(op *ir.Op) *entity {
	e := f.get(op.Operands[0])
	if len(e.dims) == 0 {
		return e
	}
	value := f.reshaped(e, nil, nil)
	value.element = func(position []*ir.Value) *entity { return f.nth(e, position) }
	return value
}

// associate puts a value in a temporary, so that it can be passed by reference.
func (f *function) associate(op *ir.Op) *entity {
	value := f.get(op.Operands[0]).clone()
	value.typ = f.types.of(op.Results[1]).element.scalar()
	e := f.temporary(value)
	f.entities[op.Results[0]], f.entities[op.Results[1]] = e, e
	f.bind(op.Results[2:], f.constant(0, ir.Bool))
	return nil
}

func (f *function) evaluateInMemory(op *ir.Op) *entity {
	e := f.like(f.reshaped(&entity{typ: f.resultType(op).scalar()}, f.segment(op, 0), f.segment(op, 1)), f.alloc)
	f.entities[op.Regions[0].Entry().Args[0]] = e
	f.inline(op.Regions[0])
	return e
}

func (f *function) shapeOf(op *ir.Op) *entity {
	shape := &entity{}
	for _, d := range f.get(op.Operands[0]).dims {
		shape.dims = append(shape.dims, dimension{extent: d.extent})
	}
	return shape
}

func (f *function) extentOf(op *ir.Op) *entity {
	return &entity{value: f.get(op.Operands[0]).dims[integer(op, "dim")].extent}
}

func (f *function) transpose(op *ir.Op) *entity {
	matrix := f.get(op.Operands[0])
	e := &entity{typ: matrix.typ, size: matrix.size, dims: f.reshaped(matrix, nil, nil).dims}
	slices.Reverse(e.dims)
	e.element = func(p []*ir.Value) *entity { return f.nth(matrix, []*ir.Value{p[1], p[0]}) }
	return e
}

// combines gives the meaning of an intrinsic that reads all of its arguments and
// writes nothing. Every element of its result is taken to depend on all that it reads.
func combines(operator string) meaning {
	return func(f *function, op *ir.Op) *entity {
		var digests, bounds []*ir.Value
		for _, v := range op.Operands {
			digests, bounds = append(digests, f.digest(operator, f.get(v))), append(bounds, f.get(v).bounds()...)
		}
		t := f.resultType(op)
		e := &entity{value: f.compute("intrinsic", t.scalar().raised, digests...), typ: t.scalar()}
		if !e.typ.inRegister() {
			e = f.filled(e.typ, f.cast(e.value, ir.Int64))
		}
		if t.kind != arrayKind {
			return e
		}
		array := &entity{typ: e.typ, size: e.size, element: func([]*ir.Value) *entity { return e }}
		for _, n := range t.extents {
			d := dimension{lower: f.index(1), extent: f.index(n)}
			if n == dynamic {
				d.extent = f.compute("size", ir.Int64, bounds...)
			}
			array.dims = append(array.dims, d)
		}
		return array
	}
}

// filled returns a temporary of type t whose bytes, and length if need be, depend on v.
func (f *function) filled(t *firType, v *ir.Value) *entity {
	e := f.like(&entity{typ: t, value: v}, f.alloc)
	f.emit(ir.Fill, e.value, v, f.bytes(e))
	return e
}

// digest reads all of e, and returns a number that depends on it.
func (f *function) digest(operator string, e *entity) *ir.Value {
	switch {
	case len(e.dims) > 0:
		total := f.like(&entity{typ: f.types.parse("i64")}, f.alloc)
		f.store(f.index(0), total.value, wordBytes)
		f.forEach(e, func(position []*ir.Value) {
			next := f.digest(operator, f.nth(e, position))
			f.store(f.compute(operator, ir.Int64, f.number(total), next), total.value, wordBytes)
		})
		return f.number(total)
	case !e.stored || e.typ.inRegister():
		return f.number(e)
	case e.typ.kind == boxKind:
		return f.digest(operator, f.read(e))
	case e.typ.kind == recordKind && e.size == nil:
		var parts []*ir.Value
		for _, m := range e.typ.layout().fields {
			if m.typ.kind != boxKind {
				parts = append(parts, f.digest(operator, f.member(e, m)))
			}
		}
		return f.compute("record", ir.Int64, parts...)
	}
	// A load has a constant size, so the bytes go through a copy.
	return f.load(f.read(e).value, "i8", 1)
}
