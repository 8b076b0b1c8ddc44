package flang

import "omplens/outline/ir"

// regionAssign is an assignment in WHERE or FORALL, a defined one, or one to a vector subscript.
func (f *function) regionAssign(op *ir.Op) *entity {
	from, to := f.operand(op.Regions[0]), f.operand(op.Regions[1])
	assign := f.assign
	if defined := op.Regions[2]; len(defined.Blocks) > 0 {
		assign = func(to, from *entity) { f.definedAssignment(defined, to, from) }
	}
	if f.position != nil {
		to, from = f.nth(to, f.position), f.nth(from, f.position)
	}
	assign(to, from)
	return nil
}

// operand is yielded for a part of a statement: the loops that it needs are not the statement's own.
func (f *function) operand(r *ir.Region) *entity {
	level := f.sharing
	f.sharing = 0
	e := f.yielded(r)
	f.sharing = level
	return e
}

func (f *function) definedAssignment(body *ir.Region, to, from *entity) {
	args := body.Entry().Args
	call := func(to, from *entity) {
		if t := f.types.of(args[0]); t.kind != pointerKind && t.inRegister() {
			from = &entity{value: f.number(from), typ: t}
		}
		f.entities[args[0]], f.entities[args[1]] = from, to
		f.inline(body)
	}
	if len(to.dims) == len(f.types.of(args[1]).element.extents) {
		call(to, from)
		return
	}
	f.forEach(to, func(position []*ir.Value) { call(f.nth(to, position), f.nth(from, position)) })
}

// where runs the whole construct for one element after another.
func (f *function) where(op *ir.Op) *entity {
	mask := f.operand(op.Regions[0])
	if f.position != nil {
		f.masked(op, mask)
		return nil
	}
	f.forEach(mask, func(position []*ir.Value) {
		f.position = position
		f.masked(op, mask)
		f.position = nil
	})
	return nil
}

// masked raises a WHERE or an ELSEWHERE, whose body ends with the next ELSEWHERE.
func (f *function) masked(op *ir.Op, mask *entity) {
	var elsewhere *ir.Op
	taken := func() []*ir.Value {
		for _, inner := range op.Regions[1].Entry().Ops {
			if inner.Name == "hlfir.elsewhere" {
				elsewhere = inner
			} else {
				f.sequence([]*ir.Op{inner})
			}
		}
		return nil
	}
	f.choose(f.cast(f.number(f.nth(mask, f.position)), ir.Bool), taken, func() []*ir.Value {
		switch {
		case elsewhere == nil:
		case len(elsewhere.Regions[0].Blocks) == 0:
			f.inline(elsewhere.Regions[1])
		default:
			f.masked(elsewhere, f.yielded(elsewhere.Regions[0]))
		}
		return nil
	})
}

func (f *function) forall(op *ir.Op) *entity {
	bound := func(i int) *ir.Value {
		if len(op.Regions[i].Blocks) == 0 {
			return f.index(1)
		}
		return f.cast(f.number(f.operand(op.Regions[i])), ir.Int64)
	}
	body := op.Regions[3]
	f.statementLoop(bound(0), bound(1), bound(2), func(i *ir.Value) {
		f.bind(body.Entry().Args, f.cast(i, f.types.of(body.Entry().Args[0]).raised))
		f.inline(body)
	})
	return nil
}

func (f *function) forallIndex(op *ir.Op) *entity {
	e := f.temporary(f.get(op.Operands[0]))
	e.value.Name = op.Text("name")
	return e
}

func (f *function) forallMask(op *ir.Op) *entity {
	f.when(f.number(f.yielded(op.Regions[0])), func() { f.inline(op.Regions[1]) })
	return nil
}
