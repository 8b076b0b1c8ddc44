package flang

import (
	"maps"

	"omplens/outline/ir"
)

// forks gives the meaning of a teams or a parallel construct, whose name the raised form keeps.
func forks(level ir.Level) meaning {
	return func(f *function, op *ir.Op) *entity {
		raised := f.emit(op.Name)
		if clauseIs(op, "most", 1) || clauseIs(op, "if", 0) {
			raised.Set("alone", ir.Unit{})
		}
		outer := f.nest
		f.nest = loopNest{}
		f.within(raised, func() {
			shared := f.privatiseCounters(op)
			f.withClauses(op, level, func() { f.inline(op.Regions[0]) })
			maps.Copy(f.entities, shared)
		})
		f.nest = outer
		return nil
	}
}

func clauseIs(op *ir.Op, name string, want int64) bool {
	operands := clause(op, name)
	if len(operands) == 0 {
		return false
	}
	n, constant := literal(operands[0])
	return constant && n == want
}

func (f *function) single(op *ir.Op) *entity {
	f.when(f.chosen(ir.AcrossThreads, "single"), func() { f.task(op) })
	f.wait(op)
	return nil
}

func (f *function) master(op *ir.Op) *entity {
	f.when(f.chosen(ir.AcrossThreads, "master"), func() { f.inline(op.Regions[0]) })
	return nil
}

func (f *function) critical(op *ir.Op) *entity {
	f.emit(ir.Lock)
	f.inline(op.Regions[0])
	f.emit(ir.Unlock)
	return nil
}

func (f *function) atomicLoad(e *entity) *ir.Value {
	v := f.load(e.value, e.typ.raised, e.typ.size)
	v.Def.Set("atomic", ir.Unit{})
	return v
}

func (f *function) atomicStore(e *entity, v *ir.Value) {
	f.store(v, e.value, e.typ.size).Set("atomic", ir.Unit{})
}

func (f *function) atomicRead(op *ir.Op) *entity {
	f.assign(f.get(op.Operands[1]), &entity{value: f.atomicLoad(f.get(op.Operands[0]))})
	return nil
}

func (f *function) atomicWrite(op *ir.Op) *entity {
	f.atomicStore(f.get(op.Operands[0]), f.value(op.Operands[1]))
	return nil
}

func (f *function) atomicUpdate(op *ir.Op) *entity {
	e := f.get(op.Operands[0])
	f.bind(op.Regions[0].Entry().Args, f.atomicLoad(e))
	f.atomicStore(e, f.value(f.inline(op.Regions[0])[0]))
	return nil
}
